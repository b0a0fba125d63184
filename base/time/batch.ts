/** Gathers items, and hands them over together at most `ms` after the first. Its timer keeps no process alive. */
export class Batch<Item> {
  readonly #ms: number;
  readonly #handOver: (items: Item[]) => void;
  readonly #items: Item[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(ms: number, handOver: (items: Item[]) => void) {
    this.#ms = ms;
    this.#handOver = handOver;
  }

  add(item: Item): void {
    this.#items.push(item);
    this.#timer ??= setTimeout(() => this.flush(), this.#ms).unref();
  }

  /** Hands over now, if anything is waiting. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#items.length > 0) this.#handOver(this.#items.splice(0));
  }
}
