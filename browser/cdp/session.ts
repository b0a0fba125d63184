import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { messageOf, SnaprefError } from "../../base/index.ts";
import { GoneError } from "../driver/errors.ts";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
type Listener = (params: never) => void;

/** How Chrome says that the document, frame or target a call was for no longer exists. */
const GONE =
  /cannot find (default execution )?context|uniqueContextId not found|context was destroyed|navigated or closed|no frame (for|with)|frame with the given|no (target|session) with given id|session with given id not found|not attached to an active page|promise was collected|does not belong to the document|no node with given id/i;

const couldNot = (method: string, reason: string): string => `the browser could not do ${method}: ${reason}`;

/** A call that the browser refused. */
export class CdpError extends SnaprefError {
  readonly reason: string;

  constructor(method: string, reason: string) {
    super("transport", couldNot(method, reason));
    this.reason = reason;
  }
}

export function callError(method: string, reason: string, gone: boolean = GONE.test(reason)): SnaprefError {
  return gone ? new GoneError(couldNot(method, reason)) : new CdpError(method, reason);
}

/** For `.catch`, when a refusal in these words is expected. */
export function refusedWith(words: RegExp): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof CdpError && words.test(error.reason))) throw error;
    return undefined;
  };
}

/** Makes Chrome hand over each new target of these types, paused. */
export function autoAttach(session: CdpSession, types: string[]): Promise<unknown> {
  const filter = types.map((type) => ({ type }));
  return session.send("Target.setAutoAttach", {
    autoAttach: true,
    waitForDebuggerOnStart: true,
    flatten: true,
    filter,
  });
}

/** Calls to, and events from, one target: the browser, a tab, an out-of-process frame or a worker. */
export class CdpSession {
  readonly #post: (method: string, params: object) => Promise<unknown>;
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #pending = new Set<(error: SnaprefError) => void>();
  readonly #endListeners: ((reason: SnaprefError) => void)[] = [];
  #ended: SnaprefError | undefined;

  constructor(post: (method: string, params: object) => Promise<unknown>) {
    this.#post = post;
  }

  /** Why it takes no more calls, once it does not. */
  get ended(): SnaprefError | undefined {
    return this.#ended;
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...params: Commands[Method]["paramsType"]
  ): Promise<Commands[Method]["returnType"]> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#pending.add(reject);
      void this.#post(method, params[0] ?? {})
        .then(
          (result) => resolve(result as Commands[Method]["returnType"]),
          (error: unknown) => reject(error instanceof SnaprefError ? error : callError(method, messageOf(error))),
        )
        .finally(() => this.#pending.delete(reject));
    });
  }

  /** Sends a call whose outcome changes nothing for the caller, such as tidying up. */
  post<Method extends keyof Commands>(method: Method, ...params: Commands[Method]["paramsType"]): void {
    this.send(method, ...params).catch(() => {});
  }

  /** Returns a function that removes the listener. */
  on<Event extends keyof Events>(event: Event, listener: (...params: Events[Event]) => void): () => void {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener as unknown as Listener));
    return () => listeners.delete(listener as unknown as Listener);
  }

  onEnd(listener: (reason: SnaprefError) => void): void {
    if (this.#ended) listener(this.#ended);
    else this.#endListeners.push(listener);
  }

  emit(event: string, params: unknown): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(params as never);
  }

  /** Chrome never answers the calls of a target that has crashed or closed, so they are rejected here. */
  end(reason: SnaprefError): void {
    if (this.#ended) return;
    this.#ended = reason;
    for (const reject of this.#pending) reject(reason);
    for (const listener of this.#endListeners.splice(0)) listener(reason);
    this.#pending.clear();
    this.#listeners.clear();
  }
}
