/** Runs work one piece at a time, in the order that it came. A failure does not hold up what follows. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  /** Resolves once all the work that has come so far has ended. */
  get idle(): Promise<unknown> {
    return this.#last;
  }

  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.#last.then(work);
    this.#last = turn.catch(() => {});
    return turn;
  }
}
