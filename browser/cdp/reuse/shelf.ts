import type { KeptContext } from "./kept-context.ts";

/** Each holds a renderer. */
const MOST_WAITING = 4;

/** The wiped contexts of one browser, each waiting for a test. */
export class Shelf {
  readonly #waiting: KeptContext[] = [];
  /** New ones, which may still be starting. Undefined for one that could not be made. */
  readonly #ordered: { kind: string; context: Promise<KeptContext | undefined> }[] = [];
  readonly #dispose: (context: KeptContext) => void;

  constructor(dispose: (context: KeptContext) => void) {
    this.#dispose = dispose;
  }

  put(context: KeptContext): void {
    this.#waiting.push(context);
    for (const oldest of this.#waiting.splice(0, this.#waiting.length - MOST_WAITING)) this.#dispose(oldest);
  }

  order(kind: string, context: Promise<KeptContext>): void {
    this.#ordered.push({ kind, context: context.catch(() => undefined) });
  }

  /** One that has served a test comes before a new one, because it has compiled code. */
  async take(kind: string): Promise<KeptContext | undefined> {
    const isOfKind = (each: { kind: string }): boolean => each.kind === kind;
    for (;;) {
      const [used, ordered] = [this.#waiting.findLastIndex(isOfKind), this.#ordered.findIndex(isOfKind)];
      if (used < 0 && ordered < 0) return undefined;
      const context = used < 0 ? await this.#ordered.splice(ordered, 1)[0]?.context : this.#waiting.splice(used, 1)[0];
      if (context?.isUntouched) return context;
      if (context) this.#dispose(context);
    }
  }
}
