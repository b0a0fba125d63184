import { Deadline } from "../../base/index.ts";

/** Calls `onExpiry` once nothing has been going on for `idleMs`. `Infinity` never expires. */
export class IdleLease {
  readonly #idleMs: number;
  readonly #onExpiry: () => void;
  #running = 0;
  #idle: Deadline | undefined;
  #hasEnded = false;

  constructor(idleMs: number, onExpiry: () => void) {
    this.#idleMs = idleMs;
    this.#onExpiry = onExpiry;
    this.#renew();
  }

  /** The idle timer does not run during `work`, and starts from zero after it. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#running += 1;
    this.#idle?.dispose();
    try {
      return await work();
    } finally {
      this.#running -= 1;
      if (this.#running === 0 && !this.#hasEnded) this.#renew();
    }
  }

  end(): void {
    this.#hasEnded = true;
    this.#idle?.dispose();
  }

  #renew(): void {
    this.#idle = new Deadline(this.#idleMs, "the session");
    this.#idle.onEnd(this.#onExpiry);
  }
}
