import { connectionLost } from "../driver/session.ts";
import { callError, CdpSession } from "./session.ts";

export interface CdpEvent {
  method: string;
  params?: unknown;
  sessionId?: string;
}

/** A way to reach a browser: a WebSocket or its pipe. */
export interface Transport {
  /** Rejects with a `callError` when the browser refuses. */
  call(method: string, params: object, sessionId: string | undefined): Promise<unknown>;
  listen(listener: { event(event: CdpEvent): void; closed(): void }): void;
  close(): void;
}

/** One connection to a browser, and the sessions of its targets. */
export class Connection {
  readonly root: CdpSession;
  readonly #transport: Transport;
  readonly #sessions = new Map<string, { session: CdpSession; parent: string | undefined }>();

  constructor(transport: Transport) {
    this.#transport = transport;
    this.root = new CdpSession((method, params) => transport.call(method, params, undefined));
    transport.listen({ event: (event) => this.#dispatch(event), closed: () => this.#end() });
  }

  /** The session of a `Target.attachedToTarget` event. */
  session(id: string): CdpSession | undefined {
    return this.#sessions.get(id)?.session;
  }

  close(): void {
    this.#end();
    this.#transport.close();
  }

  #dispatch({ method, params, sessionId }: CdpEvent): void {
    if (method === "Target.attachedToTarget") {
      const { sessionId: id } = params as { sessionId: string };
      const session = new CdpSession((name, values) => this.#transport.call(name, values, id));
      this.#sessions.set(id, { session, parent: sessionId });
    } else if (method === "Target.detachedFromTarget") this.#detach((params as { sessionId: string }).sessionId);
    (sessionId ? this.session(sessionId) : this.root)?.emit(method, params);
  }

  /** Chrome does not always announce the end of a closed tab's frames and workers. */
  #detach(id: string): void {
    const session = this.session(id);
    this.#sessions.delete(id);
    for (const [child, { parent }] of this.#sessions) if (parent === id) this.#detach(child);
    session?.end(callError("the call", "its tab or frame was closed", true));
  }

  #end(): void {
    const reason = connectionLost();
    this.root.end(reason);
    for (const { session } of this.#sessions.values()) session.end(reason);
    this.#sessions.clear();
  }
}
