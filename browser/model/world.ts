import { readFileSync } from "node:fs";
import { builtFile, SnaprefError } from "../../base/index.ts";
import { isGone, unlessGone } from "../driver/errors.ts";
import type { ElementDriver, Outcome, WorldDriver } from "../driver/tab.ts";
import type { Sighting } from "../targets/sighting-api.ts";
import type { Frame } from "./frame.ts";
import type { ContextOptions } from "./options.ts";
import {
  type CallOf,
  type ElementCall,
  type ElementMethod,
  ENTRY_NAME,
  type NodeId,
  type NotReady,
  type PageApi,
  START_METHODS,
} from "./page-api.ts";

export const DOCUMENT_GONE: NotReady = { notReady: "is in a page that has been left", gone: true };
const FROM_THE_START: ReadonlySet<string> = new Set(START_METHODS);

/** The source of a function that runs `script` and then makes a call. */
const callAfter = (script: string): string =>
  `function(method, json) { ${script}; return globalThis.${ENTRY_NAME}?.call?.(null, method, json) }`;

const sources = new Map<string, string>();

/** A bundle of `browser/injected/`. */
export function injectedSource(
  name:
    "injected" | "injected-later" | "clipboard" | "clock" | "work" | "storage" | "framing" | "recording" | "history",
): string {
  const source = sources.get(name) ?? readFileSync(builtFile(`${name}.js`), "utf8");
  sources.set(name, source);
  return source;
}

/** What runs in our isolated world as a document starts. */
export function worldScript({ testIdAttribute, finishesAnimations }: ContextOptions): string {
  const setting = testIdAttribute ? `;${ENTRY_NAME}.useTestIdAttribute(${JSON.stringify(testIdAttribute)})` : "";
  return injectedSource("injected") + setting + (finishesAnimations ? `;${ENTRY_NAME}.finishAnimationsAtOnce()` : "");
}

/** The value of a call to our own code, which must not throw. */
export function ownResult<T>(outcome: Outcome<T>): T {
  if (outcome.thrown) throw new SnaprefError("internal", `snapref's code in the page failed: ${outcome.thrown.text}`);
  return outcome.value;
}

/** An element of one document. */
export interface ElementHandle {
  world: World;
  node: NodeId;
  /** How it looked when it was found, if that was asked for. */
  sighting?: Sighting;
  /** The call that was made as it was found. */
  answered?: { call: ElementCall; answer: unknown };
}

/** The same for every handle of one element. */
export const keyOf = ({ world, node }: ElementHandle): string => `${world.id}/${node}`;

type Result<Method extends keyof PageApi> = Awaited<ReturnType<PageApi[Method]>>;
export type AnswerOf<Method extends ElementMethod> = Exclude<Result<Method>, NotReady>;

/** Makes a call about an element. The one that was made as it was found, with these very arguments, is not made again. */
export async function callOn<Method extends ElementMethod>(
  element: ElementHandle,
  call: CallOf<Method>,
): Promise<AnswerOf<Method> | NotReady> {
  const { world, node, answered } = element;
  const [method, ...args] = call;
  element.answered = undefined;
  if (answered?.call.length === call.length && answered.call.every((part, index) => part === call[index]))
    return answered.answer as AnswerOf<Method>;
  return world.call(method, ...([node, ...args] as unknown[] as Parameters<PageApi[Method]>)) as Promise<
    AnswerOf<Method>
  >;
}

/** Our isolated world in one document. It ends with that document, and so does every element handle from it. */
export class World {
  readonly frame: Frame;
  readonly id: string;
  readonly driver: WorldDriver;
  /** How many calls have been made to it. */
  calls = 0;
  readonly #linked = new Map<Frame, Promise<void>>();
  #hasLaterScript = false;

  constructor(frame: Frame, driver: WorldDriver) {
    this.frame = frame;
    this.id = driver.id;
    this.driver = driver;
  }

  get isCurrent(): boolean {
    return this.frame.currentWorld === this;
  }

  async call<Method extends keyof PageApi>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<Result<Method> | NotReady> {
    const text = toArguments(args);
    try {
      const send = async (): Promise<string | undefined> =>
        ownResult(await this.frame.page.context.dialogs.unblocked(() => this.#send(method, text)));
      let json = await send();
      if (json === undefined) {
        // A frame's first, empty document runs no start-up scripts.
        await this.run(`function() { ${worldScript(this.frame.page.context.options)} }`);
        this.#hasLaterScript = false;
        json = await send();
      }
      return JSON.parse(String(json)) as Result<Method>;
    } catch (error) {
      if (isGone(error)) return DOCUMENT_GONE;
      throw error;
    }
  }

  /** Sends a call without waiting: it runs when the page can, after an open dialog too. */
  post<Method extends keyof PageApi>(method: Method, ...args: Parameters<PageApi[Method]>): void {
    this.#send(method, toArguments(args)).catch(() => {});
  }

  /** The script goes with the first call that needs it, so that calls keep their order. */
  #send(method: keyof PageApi, json: string): Promise<Outcome<string | undefined>> {
    this.calls++;
    const needsScript = !this.#hasLaterScript && !FROM_THE_START.has(method);
    this.#hasLaterScript ||= needsScript;
    const script = needsScript
      ? `if (globalThis.${ENTRY_NAME}?.call) (() => { ${injectedSource("injected-later")} })()`
      : "";
    return this.driver.call(callAfter(script), [method, json]);
  }

  /** Calls a function, given as source, in this world. It returns a text or nothing. */
  async run(source: string, ...args: unknown[]): Promise<string | undefined> {
    this.calls++;
    return ownResult(await this.frame.page.context.dialogs.unblocked(() => this.driver.call(source, args)));
  }

  /** The browser's hold on an element, for the calls that need one. */
  element(node: NodeId): Promise<ElementDriver | undefined> {
    const source = `function(node) { return ${ENTRY_NAME}.element(node) }`;
    this.calls++;
    return this.frame.page.context.dialogs.unblocked(() => this.driver.element(source, [node])).catch(unlessGone);
  }

  /** Tells the document which of its elements holds each child frame. */
  async linkChildFrames(): Promise<void> {
    const links = [...this.frame.children].map((child) => {
      const link =
        this.#linked.get(child) ??
        this.#link(child).catch((error: unknown) => {
          this.#linked.delete(child);
          unlessGone(error);
        });
      this.#linked.set(child, link);
      return link;
    });
    await this.frame.page.context.dialogs.unblocked(() => Promise.all(links));
  }

  async #link(child: Frame): Promise<void> {
    // The second call makes sure that our script is in the document.
    const [owner] = await Promise.all([this.driver.frameElement(child.id), this.call("document")]);
    if (!owner) return;
    ownResult(await owner.call(`function(owner, id) { ${ENTRY_NAME}.linkFrame(owner, id) }`, [child.id]));
    owner.release();
  }
}

/** JSON would turn a trailing undefined into null. */
function toArguments(args: unknown[]): string {
  return JSON.stringify(args.slice(0, args.findLastIndex((value) => value !== undefined) + 1));
}
