import { randomUUID } from "node:crypto";
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { SnaprefError } from "../../base/index.ts";
import type { FromTest, TestCommand, TestNews, ToTest } from "./messages.ts";

const hasEnded = (): SnaprefError => new SnaprefError("usage", "the test has ended, and its page is closed");

/** The main thread's end of the channel to one attempt. A job names it in `live`, whichever thread then runs it. */
export class LiveLine {
  readonly name: string = `snapref-live-${randomUUID()}`;
  readonly #channel = new BroadcastChannel(this.name);
  readonly #waiting = new Map<number, { resolve: (result: unknown) => void; reject: (error: SnaprefError) => void }>();
  readonly #onNews: (news: TestNews) => void;
  #lastId = 0;
  #isClosed = false;

  constructor(onNews: (news: TestNews) => void) {
    this.#onNews = onNews;
    this.#channel.onmessage = ({ data }) => this.#receive(data as FromTest);
  }

  /** Call only once the test has sent news. Before that, nobody listens. */
  ask(command: TestCommand, request?: unknown): Promise<unknown> {
    if (this.#isClosed) return Promise.reject(hasEnded());
    const id = ++this.#lastId;
    this.#channel.postMessage({ id, command, request } satisfies ToTest);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Reads what is still on its way, since a job's result comes by another channel. */
  close(): void {
    const port = this.#channel as unknown as MessagePort;
    for (let last; (last = receiveMessageOnPort(port));) this.#receive(last.message as FromTest);
    this.#isClosed = true;
    this.#channel.close();
    for (const { reject } of this.#waiting.values()) reject(hasEnded());
  }

  #receive(message: FromTest): void {
    if (message.type !== "answer") return this.#onNews(message);
    const waiting = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    if (message.error) waiting?.reject(SnaprefError.fromData(message.error));
    else waiting?.resolve(message.result);
  }
}
