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
  readonly #numericId: number;

  constructor(session: CdpSession, context: Protocol.Runtime.ExecutionContextDescription) {
    this.session = session;
    this.id = context.uniqueId;
    this.#numericId = context.id;
  }

  async call(source: string, args: unknown[], objectId?: string): Promise<Outcome<string | undefined>> {
    const { result, exceptionDetails } = await this.#run(source, args, objectId);
    return exceptionDetails ? { thrown: thrownBy(exceptionDetails) } : { value: result.value as string | undefined };
  }

  async element(source: string, args: unknown[]): Promise<ElementDriver | undefined> {
    const { result, exceptionDetails } = await this.#run(source, args);
    return exceptionDetails ? undefined : this.#hold(result);
  }

  async frameElement(frameId: string): Promise<ElementDriver | undefined> {
    return this.resolve((await this.session.send("DOM.getFrameOwner", { frameId })).backendNodeId);
  }

  async resolve(backendNodeId: number): Promise<ElementDriver | undefined> {
    const { object } = await this.session.send("DOM.resolveNode", {
      backendNodeId,
      executionContextId: this.#numericId,
    });
    return this.#hold(object);
  }

  #run(source: string, args: unknown[], objectId?: string): Promise<Protocol.Runtime.CallFunctionOnResponse> {
    return this.session.send("Runtime.callFunctionOn", {
      functionDeclaration: source,
      arguments: [...(objectId ? [{ objectId }] : []), ...args.map((value) => ({ value }))],
      uniqueContextId: this.id,
      awaitPromise: true,
    });
  }

  /** A node that is resolved with no context belongs to its document's own world. */
  async #callInPage(functionDeclaration: string, ownId: string): Promise<void> {
    const { node } = await this.session.send("DOM.describeNode", { objectId: ownId });
    const { objectId } = (await this.session.send("DOM.resolveNode", { backendNodeId: node.backendNodeId })).object;
    await this.session.send("Runtime.callFunctionOn", { functionDeclaration, objectId });
    if (objectId) this.session.post("Runtime.releaseObject", { objectId });
  }

  #hold({ objectId }: Protocol.Runtime.RemoteObject): ElementDriver | undefined {
    if (!objectId) return undefined;
    return {
      call: (source, args) => this.call(source, args, objectId),
      callInPage: (source) => this.#callInPage(source, objectId),
      setFiles: (files) => this.session.send("DOM.setFileInputFiles", { objectId, files }),
      release: () => this.session.post("Runtime.releaseObject", { objectId }),
    };
  }
}
