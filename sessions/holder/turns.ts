import { type Deadline, Queue } from "../../base/index.ts";

/** Runs a session's operations one at a time, in the order they came. */
export class Turns {
  readonly #between: () => Promise<void>;
  readonly #queue = new Queue();

  /** `between` runs after each operation has its result, and before the next begins. */
  constructor(between: () => Promise<void>) {
    this.#between = between;
  }

  /** Resolves once every operation taken so far has ended. */
  get idle(): Promise<unknown> {
    return this.#queue.idle;
  }

  /** An operation whose `parent` has ended by its turn does not run. */
  take<T>(parent: Deadline, work: () => Promise<T>): Promise<T> {
    const turn = this.#queue.inTurn(() => {
      parent.throwIfEnded();
      return work();
    });
    this.#queue.inTurn(this.#between).catch(() => {});
    return turn;
  }
}
