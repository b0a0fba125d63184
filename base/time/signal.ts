import type { Deadline } from "./deadline.ts";

/** Lets waiters sleep until some state has changed, and look again. */
export class Signal {
  #waiters: (() => void)[] = [];

  notify(): void {
    if (this.#waiters.length > 0) for (const wake of this.#waiters.splice(0)) wake();
  }

  next(): Promise<void> {
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  /** The first value of `check` that is not undefined or false. */
  async until<T>(deadline: Deadline, check: () => T | undefined | false): Promise<T> {
    for (;;) {
      const value = check();
      if (value !== undefined && value !== false) return value;
      await deadline.race(this.next());
    }
  }
}
