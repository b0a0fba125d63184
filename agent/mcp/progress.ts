// Tells a client that a long call is still going. Many clients give up on a call that is silent for a minute.
import { cut } from "../../base/index.ts";

const QUIETEST_MS = 5000;
/** With this many notices since the last finished item, the count is halfway to the next. */
const HALFWAY_NOTICES = 20;

export type SendProgress = (notice: { progress: number; total?: number; message: string }) => void;

export class Progress {
  #send: SendProgress | undefined;
  readonly #heartbeat: NodeJS.Timeout | undefined;
  #message = "working";
  #done = 0;
  #total: number | undefined;
  #noticesSince = 0;

  /** With no `send`, the client has not asked for progress. */
  constructor(send?: SendProgress) {
    this.#send = send;
    this.#heartbeat = send && setInterval(() => this.tell(this.#message), QUIETEST_MS);
  }

  /** `message` is already masked. The protocol wants a greater count each time, so fractions fill the gaps. */
  tell(message: string, counts?: { done: number; total: number }): void {
    if (!this.#send) return;
    if (counts && counts.done > this.#done) [this.#done, this.#noticesSince] = [counts.done, 0];
    else this.#noticesSince += 1;
    this.#total = counts?.total ?? this.#total;
    this.#message = message;
    const progress = this.#done + this.#noticesSince / (this.#noticesSince + HALFWAY_NOTICES);
    const total = this.#total !== undefined && progress <= this.#total ? { total: this.#total } : {};
    this.#heartbeat?.refresh();
    this.#send({ progress, ...total, message: cut(message, 200) });
  }

  end(): void {
    clearInterval(this.#heartbeat);
    this.#send = undefined;
  }
}
