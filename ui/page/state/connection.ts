import { type ErrorData, SnaprefError } from "../../../base/index.ts";
import {
  type CommandName,
  type RequestOf,
  type ResultOf,
  SOCKET_PATH,
  type ToPage,
  type ToServer,
} from "../../protocol.ts";
import { Observable } from "./observable.ts";

const RETRY_MS = 2000;
const GONE: ErrorData = { class: "transport", message: "snapref ui has stopped" };

export type News = Exclude<ToPage, { type: "answer" }>;
export type Arguments<Name extends CommandName> = RequestOf<Name> extends undefined ? [] : [RequestOf<Name>];
type Answer = { result?: unknown; error?: ErrorData };

/** The socket to the server. Once lost it is tried again and again, since only a tunnel may have dropped. */
export class Connection {
  readonly state = new Observable<"opening" | "open" | "lost">("opening");
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #socket?: WebSocket;
  #lastId = 0;

  open(onNews: (news: News) => void): void {
    const socket = new WebSocket(new URL(SOCKET_PATH, location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    socket.addEventListener("open", () => (this.state.value = "open"));
    socket.addEventListener("message", ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as ToPage;
      if (message.type === "answer") this.#waiting.get(message.id)?.(message);
      else onNews(message);
    });
    socket.addEventListener("close", () => {
      this.state.value = "lost";
      for (const settle of this.#waiting.values()) settle({ error: GONE });
      setTimeout(() => this.open(onNews), RETRY_MS);
    });
  }

  /** Rejects with the server's error if the command is refused. */
  async ask<Name extends CommandName>(command: Name, ...[request]: Arguments<Name>): Promise<ResultOf<Name>> {
    const id = (this.#lastId += 1);
    const { result, error } = await new Promise<Answer>((settle) => {
      if (this.state.value !== "open") return settle({ error: GONE });
      this.#waiting.set(id, settle);
      this.#socket?.send(JSON.stringify({ id, command, request } satisfies ToServer));
    });
    this.#waiting.delete(id);
    if (error) throw new SnaprefError(error.class, error.message, error);
    return (result ?? undefined) as ResultOf<Name>;
  }
}
