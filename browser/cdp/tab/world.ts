import type { Protocol } from "devtools-protocol";
import type { ElementDriver, Outcome, Thrown, WorldDriver } from "../../driver/tab.ts";
import type { CdpSession } from "../session.ts";

export const WORLD_NAME = "snapref";

export function thrownBy({ exception, text }: Protocol.Runtime.ExceptionDetails): Thrown {
  return {
    name: exception?.className,
    text: exception?.description ?? (exception?.value === undefined ? text : String(exception.value)),
  };
}

export class CdpWorld implements WorldDriver {
  readonly session: CdpSession;
  /** Numeric ids start again in each process, so a call that waited out a navigation could reach the wrong document. */
  readonly id: string;
  readonly numericId: number;

  constructor(session: CdpSession, context: Protocol.Runtime.ExecutionContextDescription) {
    this.session = session;
    this.id = context.uniqueId;
    this.numericId = context.id;
  }

  async call(source: string, args: unknown[], objectId?: string): Promise<Outcome<string | undefined>> {
    const { result, exceptionDetails } = await this.#run(source, args, objectId);
    return exceptionDetails ? { thrown: thrownBy(exceptionDetails) } : { value: result.value as string | undefined };
  }

  async element(source: string, args: unknown[]): Promise<ElementDriver | undefined> {
    const { result, exceptionDetails } = await this.#run(source, args);
    return exceptionDetails ? undefined : this.#hold(result);
  }

  async filePath(source: string, args: unknown[]): Promise<string | undefined> {
    const { objectId } = (await this.#run(source, args)).result;
    return (objectId && (await this.session.send("DOM.getFileInfo", { objectId })).path) || undefined;
  }

  async frameElement(frameId: string): Promise<ElementDriver | undefined> {
    return this.resolve((await this.session.send("DOM.getFrameOwner", { frameId })).backendNodeId);
  }

  async resolve(backendNodeId: number): Promise<ElementDriver | undefined> {
    const { object } = await this.session.send("DOM.resolveNode", {
      backendNodeId,
      executionContextId: this.numericId,
    });
    return this.#hold(object);
  }

  #run(source: string, args: unknown[], objectId?: string): Promise<Protocol.Runtime.CallFunctionOnResponse> {
    // Chrome compiles a script for each value among the arguments, so they are written into the one that it compiles anyway.
    const call = objectId
      ? { functionDeclaration: source, arguments: [{ objectId }, ...args.map((value) => ({ value }))] }
      : {
          functionDeclaration: `(${source}).bind(undefined, ${args.map((value) => JSON.stringify(value) ?? "undefined").join()})`,
        };
    return this.session.send("Runtime.callFunctionOn", {
      ...call,
      uniqueContextId: this.id,
      awaitPromise: true,
    });
  }

  /** A node that is resolved with no context belongs to its document's own world. */
  async #inPage<T>(ownId: string, use: (objectId: string) => Promise<T>): Promise<T> {
    const { node } = await this.session.send("DOM.describeNode", { objectId: ownId });
    const { objectId = "" } = (await this.session.send("DOM.resolveNode", { backendNodeId: node.backendNodeId }))
      .object;
    return use(objectId).finally(() => this.session.post("Runtime.releaseObject", { objectId }));
  }

  #hold({ objectId }: Protocol.Runtime.RemoteObject): ElementDriver | undefined {
    if (!objectId) return undefined;
    return {
      call: (source, args) => this.call(source, args, objectId),
      callInPage: (functionDeclaration) =>
        this.#inPage(objectId, (id) =>
          this.session.send("Runtime.callFunctionOn", { functionDeclaration, objectId: id }),
        ),
      listenerTypes: () =>
        this.#inPage(objectId, async (id) => {
          const { listeners } = await this.session.send("DOMDebugger.getEventListeners", { objectId: id });
          return listeners.map(({ type }) => type);
        }),
      setFiles: (files) => this.session.send("DOM.setFileInputFiles", { objectId, files }),
      release: () => this.session.post("Runtime.releaseObject", { objectId }),
    };
  }
}
