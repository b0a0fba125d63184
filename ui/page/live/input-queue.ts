import type { LiveInput } from "../../../runner/index.ts";

/** Sends input in order, one batch at a time. While a batch is unanswered, moves and turns of the wheel are merged. */
export class InputQueue {
  readonly #send: (events: LiveInput[]) => Promise<void>;
  #waiting: LiveInput[] = [];
  #isSending = false;

  /** `send` must not reject. */
  constructor(send: (events: LiveInput[]) => Promise<void>) {
    this.#send = send;
  }

  add(event: LiveInput): void {
    const last = this.#waiting.at(-1);
    if (event.type === "move" && last?.type === "move") this.#waiting.splice(-1, 1, event);
    else if (event.type === "wheel" && last?.type === "wheel")
      this.#waiting.splice(-1, 1, { ...event, by: { x: last.by.x + event.by.x, y: last.by.y + event.by.y } });
    else this.#waiting.push(event);
    if (!this.#isSending) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#isSending = true;
    while (this.#waiting.length > 0) await this.#send(this.#waiting.splice(0));
    this.#isSending = false;
  }
}
