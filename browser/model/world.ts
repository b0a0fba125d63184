import { readFileSync } from "node:fs";
import type { Protocol } from "devtools-protocol";
import { SnaprefError } from "../../base/errors.ts";
import { builtFile } from "../../base/package.ts";
import { isGone, unlessGone, type CdpSession } from "../cdp/session.ts";
import type { Frame } from "./frame.ts";
import { ENTRY_NAME, type NodeId, type NotReady, type PageApi } from "./page-api.ts";

export const DOCUMENT_GONE: NotReady = { notReady: "is in a page that has been left", gone: true };
const CALL = `function(method, json) { return globalThis.${ENTRY_NAME}?.call?.(null, method, json) }`;

const sources = new Map<string, string>();

/** A bundle of `browser/injected/`. */
export function injectedSource(name: "injected" | "clock" | "storage" | "framing"): string {
  const source = sources.get(name) ?? readFileSync(builtFile(`${name}.js`), "utf8");
  sources.set(name, source);
  return source;
}

export function exceptionText({ exception, text }: Protocol.Runtime.ExceptionDetails): string {
  return exception?.description ?? (exception?.value === undefined ? text : String(exception.value));
}

/** An element of one document. */
export interface ElementHandle {
  world: World;
  node: NodeId;
}

type Result<Method extends keyof PageApi> = Awaited<ReturnType<PageApi[Method]>>;

/** Our isolated world in one document. It ends with that document, and so does every element handle from it. */
export class World {
  readonly frame: Frame;
  readonly session: CdpSession;
  readonly contextId: number;
  /** Numeric ids start again in each process, so a call that waited out a navigation could reach the wrong document. */
  readonly id: string;
  readonly #linked = new Map<Frame, Promise<void>>();

  constructor(frame: Frame, session: CdpSession, context: Protocol.Runtime.ExecutionContextDescription) {
    this.frame = frame;
    this.session = session;
    this.contextId = context.id;
    this.id = context.uniqueId;
  }

  get isCurrent(): boolean {
    return this.frame.currentWorld === this;
  }

  async call<Method extends keyof PageApi>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<Result<Method> | NotReady> {
    const values = [{ value: method }, { value: toArguments(args) }];
    try {
      let json = await this.run(CALL, values);
      if (json.type === "undefined") {
        // A frame's first, empty document runs no start-up scripts.
        await this.run(`function() { ${injectedSource("injected")} }`);
        json = await this.run(CALL, values);
      }
      return JSON.parse(json.value as string) as Result<Method>;
    } catch (error) {
      if (isGone(error)) return DOCUMENT_GONE;
      throw error;
    }
  }

  /** Sends a call without waiting: it runs when the page can, after an open dialog too. */
  post<Method extends keyof PageApi>(method: Method, ...args: Parameters<PageApi[Method]>): void {
    const values = [{ value: method }, { value: toArguments(args) }];
    this.session.post("Runtime.callFunctionOn", {
      functionDeclaration: CALL,
      arguments: values,
      uniqueContextId: this.id,
    });
  }

  /** Calls a function, given as source, in this world. */
  async run(
    functionDeclaration: string,
    args: Protocol.Runtime.CallArgument[] = [],
  ): Promise<Protocol.Runtime.RemoteObject> {
    const { result, exceptionDetails } = await this.frame.page.context.dialogs.unblocked(() =>
      this.session.send("Runtime.callFunctionOn", {
        functionDeclaration,
        arguments: args,
        uniqueContextId: this.id,
        awaitPromise: true,
      }),
    );
    if (exceptionDetails)
      throw new SnaprefError("internal", `snapref's code in the page failed: ${exceptionText(exceptionDetails)}`);
    return result;
  }

  /** The protocol's reference to an element, for the calls that need one. */
  async objectId(node: NodeId): Promise<string | undefined> {
    return (
      await this.run(`function(node) { return ${ENTRY_NAME}.element(node) }`, [{ value: node }]).catch(unlessGone)
    )?.objectId;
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
    const [{ backendNodeId }] = await Promise.all([
      this.session.send("DOM.getFrameOwner", { frameId: child.id }),
      this.call("document"),
    ]);
    const { object } = await this.session.send("DOM.resolveNode", {
      backendNodeId,
      executionContextId: this.contextId,
    });
    if (!object.objectId) return;
    await this.run(`function(owner, id) { ${ENTRY_NAME}.linkFrame(owner, id) }`, [
      { objectId: object.objectId },
      { value: child.id },
    ]);
    this.session.post("Runtime.releaseObject", { objectId: object.objectId });
  }
}

/** JSON would turn a trailing undefined into null. */
function toArguments(args: unknown[]): string {
  return JSON.stringify(args.slice(0, args.findLastIndex((value) => value !== undefined) + 1));
}
