import type * as Bidi from "webdriver-bidi-protocol";
import { messageOf } from "../../../base/index.ts";
import { notInFirefox } from "../../driver/abilities.ts";
import type { ContextSetup } from "../../driver/browser.ts";
import { GoneError } from "../../driver/errors.ts";
import type { ElementDriver, Outcome, Thrown, WorldDriver } from "../../driver/tab.ts";
import { isRefusal } from "../connection.ts";
import type { BidiFrame } from "./frames.ts";

export const SANDBOX = "snapref";
/** An element is named by its id alone. */
export const SHALLOW: Bidi.Script.SerializationOptions = { maxDomDepth: 0, maxObjectDepth: 0 };

/** What a document tells the driver itself. Anything else is for the tab's `reported`. */
export const DRAG_BEGAN = "drag";
export const NAVIGATION_ASKED = "navigation ";

export const channelOf = (channel: string): Bidi.Script.ChannelValue => ({ type: "channel", value: { channel } });

/** BiDi has no event for a native drag, nor for a navigation that a page has asked for and that has not begun. */
const listening = ({ reportName }: ContextSetup): string => `if (!globalThis.${reportName}) {
  globalThis.${reportName} = tell;
  addEventListener("dragstart", (event) => event.isTrusted && !event.defaultPrevented && tell("${DRAG_BEGAN}"));
  window.navigation?.addEventListener("navigate", ({ destination, downloadRequest }) => {
    if (!destination.sameDocument && downloadRequest === null) tell("${NAVIGATION_ASKED}" + destination.url);
  });
}`;

export const worldPreload = (setup: ContextSetup): string => `(tell) => { ${listening(setup)}\n${setup.worldScript}\n}`;

export function thrownBy({ text }: Bidi.Script.ExceptionDetails): Thrown {
  return { name: /^\w*Error(?=:)/.exec(text)?.[0], text };
}

/** For `.catch`. Firefox cannot report a rejection whose stack it does not know, and refuses the call in its place. */
export function asException(error: unknown): Bidi.Script.EvaluateResult {
  const [, text] = /Missing stack, unable to build exceptionDetails for exception: (.*)/s.exec(messageOf(error)) ?? [];
  if (text === undefined) throw error;
  return { type: "exception", exceptionDetails: { text } } as Bidi.Script.EvaluateResult;
}

let lastId = 0;

/**
 * Our sandbox in one document. A call is addressed to the frame, which is twice as fast as by realm. So the first call
 * marks the document, and each later one checks the mark, lest it run in the document that came next.
 */
export class BidiWorld implements WorldDriver {
  readonly id: string = `world-${++lastId}`;
  readonly #frame: BidiFrame;
  #isMarked = false;

  constructor(frame: BidiFrame) {
    this.#frame = frame;
  }

  async call(
    source: string,
    args: unknown[],
    element?: Bidi.Script.SharedReference,
  ): Promise<Outcome<string | undefined>> {
    const answer = await this.#run(source, args, element);
    if (answer.type === "exception") return { thrown: thrownBy(answer.exceptionDetails) };
    return { value: answer.result.type === "string" ? answer.result.value : undefined };
  }

  async element(source: string, args: unknown[]): Promise<ElementDriver | undefined> {
    const answer = await this.#run(source, args);
    return answer.type === "success" && answer.result.type === "node" ? this.hold(answer.result.sharedId) : undefined;
  }

  async frameElement(frameId: string): Promise<ElementDriver | undefined> {
    const { nodes } = await this.#frame.session
      .send("browsingContext.locateNodes", {
        context: this.#frame.id,
        locator: { type: "context", value: { context: frameId } },
        serializationOptions: SHALLOW,
      })
      .catch(() => {
        throw new GoneError("the frame has been removed");
      });
    return this.hold(nodes[0]?.sharedId);
  }

  hold(sharedId: string | undefined): ElementDriver | undefined {
    if (!sharedId) return undefined;
    const [{ session, id: context }, element] = [this.#frame, { sharedId }];
    return {
      call: (source, args) => this.call(source, args, element),
      callInPage: (functionDeclaration) =>
        session.send("script.callFunction", {
          functionDeclaration,
          this: element,
          target: { context },
          awaitPromise: false,
        }),
      setFiles: (files) =>
        session.send("input.setFiles", { context, element, files }).catch((error: unknown) => {
          throw isRefusal(error, /NS_ERROR_FILE_IS_DIRECTORY/) ? notInFirefox("uploading a folder") : error;
        }),
      // Firefox holds a node weakly.
      release() {},
    };
  }

  async #run(
    source: string,
    args: unknown[],
    element?: Bidi.Script.SharedReference,
  ): Promise<Bidi.Script.EvaluateResult> {
    const frame = this.#frame;
    const { setup, id: channel } = frame.tab.context;
    const mark = `globalThis["${this.id}"]`;
    // A frame's first, empty document may have run no start scripts.
    const entry = this.#isMarked ? `if (!${mark}) return false;` : `${mark} = true; ${listening(setup)}`;
    const answer = await frame.session
      .send("script.callFunction", {
        functionDeclaration: `(json, tell, ...own) => { ${entry} return (${source})(...own, ...JSON.parse(json)) }`,
        arguments: [
          { type: "string", value: JSON.stringify(args) },
          this.#isMarked ? { type: "null" } : channelOf(channel),
          ...(element ? [element] : []),
        ],
        target: { context: frame.id, sandbox: SANDBOX },
        awaitPromise: true,
        serializationOptions: SHALLOW,
      })
      .catch(asException);
    this.#isMarked = true;
    if (answer.type === "exception" || answer.result.type !== "boolean") return answer;
    if (frame.world === this) frame.renewWorld();
    throw new GoneError("the page has been left");
  }
}
