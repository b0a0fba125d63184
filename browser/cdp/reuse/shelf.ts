import type { KeptContext } from "./kept-context.ts";

/** Each holds a renderer. */
const MOST_WAITING = 4;

/** The wiped contexts of one browser, each waiting for a test. */
export class Shelf {
  readonly #waiting: KeptContext[] = [];
  readonly #dispose: (context: KeptContext) => void;

  constructor(dispose: (context: KeptContext) => void) {
    this.#dispose = dispose;
  }

  put(context: KeptContext): void {
    this.#waiting.push(context);
    for (const oldest of this.#waiting.splice(0, this.#waiting.length - MOST_WAITING)) this.#dispose(oldest);
  }

  take(kind: string): KeptContext | undefined {
    for (let at; (at = this.#waiting.findLastIndex((context) => context.kind === kind)) >= 0;) {
      const [context] = this.#waiting.splice(at, 1) as [KeptContext];
      if (context.isUntouched) return context;
      this.#dispose(context);
    }
    return undefined;
  }
}
