// What the drivers' protocols have in common.
import { SnaprefError } from "../../base/index.ts";

type Listener = (params: never) => void;
type Post = (method: string, params: object) => Promise<unknown>;
type ErrorOf = (method: string, refusal: unknown) => SnaprefError;

export const couldNot = (method: string, reason: string): string => `the browser could not do ${method}: ${reason}`;

export const connectionLost = (): SnaprefError =>
  new SnaprefError("transport", "the browser crashed or its connection was lost");

/** Calls to, and events from, one part of a browser, until that part ends. */
export class ProtocolSession<
  Commands extends Record<keyof Commands, { paramsType: unknown[]; returnType: unknown }>,
  Events extends Record<keyof Events, unknown[]>,
> {
  readonly #post: Post;
  readonly #errorOf: ErrorOf;
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #pending = new Set<(error: SnaprefError) => void>();
  readonly #endListeners: ((reason: SnaprefError) => void)[] = [];
  #ended: SnaprefError | undefined;

  /** `errorOf` gives the error for a call that the browser refused. */
  constructor(post: Post, errorOf: ErrorOf) {
    this.#post = post;
    this.#errorOf = errorOf;
  }

  /** Why it takes no more calls, once it does not. */
  get ended(): SnaprefError | undefined {
    return this.#ended;
  }

  send<Method extends keyof Commands & string>(
    method: Method,
    ...params: Commands[Method]["paramsType"]
  ): Promise<Commands[Method]["returnType"]> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#pending.add(reject);
      this.#post(method, (params[0] as object | undefined) ?? {}).then(
        (result) => {
          this.#pending.delete(reject);
          resolve(result as Commands[Method]["returnType"]);
        },
        (error: unknown) => {
          this.#pending.delete(reject);
          reject(error instanceof SnaprefError ? error : this.#errorOf(method, error));
        },
      );
    });
  }

  /** Sends a call whose outcome changes nothing for the caller, such as tidying up. */
  post<Method extends keyof Commands & string>(method: Method, ...params: Commands[Method]["paramsType"]): void {
    this.send(method, ...params).catch(() => {});
  }

  /** Returns a function that removes the listener. */
  on<Event extends keyof Events & string>(event: Event, listener: (...params: Events[Event]) => void): () => void {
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

  /** A browser never answers the calls of a part that has crashed or closed, so they are rejected here. */
  end(reason: SnaprefError): void {
    if (this.#ended) return;
    this.#ended = reason;
    for (const reject of this.#pending) reject(reason);
    for (const listener of this.#endListeners.splice(0)) listener(reason);
    this.#pending.clear();
    this.#listeners.clear();
  }
}
