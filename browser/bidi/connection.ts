import { once } from "node:events";
import type * as Bidi from "webdriver-bidi-protocol";
import { WebSocket } from "ws";
import { messageOf, SnaprefError } from "../../base/index.ts";
import { GoneError } from "../driver/errors.ts";
import { connectionLost, couldNot, ProtocolSession } from "../driver/session.ts";

/** A picture of a long page comes in one message. */
const MOST_MESSAGE_BYTES = 512 * 1024 * 1024;
/** How Firefox says that the document, frame or tab that a call was for no longer exists. */
const GONE =
  /^no such (frame|node|element|handle|alert)|destroyed before query|discarded|DiscardedBrowsingContext|is no longer (active|open)|AbortError: Actor|InactiveActor|browsingContext is null|currentWindowGlobal is null/i;

type Commands = {
  [Method in keyof Bidi.Commands]: {
    paramsType: [Bidi.Commands[Method]["params"]];
    returnType: Bidi.Commands[Method]["returnType"];
  };
};
type Events = { [Event in Bidi.Event as Event["method"]]: [Event["params"]] };

/** The browser, a context or a tab. Each hears every event, and picks out its own. */
export type BidiSession = ProtocolSession<Commands, Events>;

/** A call that the browser refused. */
export class BidiError extends SnaprefError {
  /** The protocol's name for the error, and then the browser's words. */
  readonly reason: string;

  constructor(method: string, reason: string) {
    super("transport", couldNot(method, reason));
    this.reason = reason;
  }
}

export const isRefusal = (error: unknown, words: RegExp): error is BidiError =>
  error instanceof BidiError && words.test(error.reason);

function callError(method: string, refusal: unknown): SnaprefError {
  const reason = messageOf(refusal);
  return GONE.test(reason) ? new GoneError(couldNot(method, reason)) : new BidiError(method, reason);
}

/** Firefox takes one connection in its life, so whoever made this one must hold on to it. */
export class Connection {
  readonly root: BidiSession;
  readonly #socket: WebSocket;
  readonly #sessions = new Set<BidiSession>();
  readonly #waiting = new Map<number, { resolve: (result: unknown) => void; reject: (error: Error) => void }>();
  #lastId = 0;

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    this.root = this.newSession();
    socket.on("message", (data: Buffer) => this.#receive(JSON.parse(data.toString()) as Bidi.Message));
    socket.on("error", () => {}).on("close", () => this.#end());
  }

  static async open(endpoint: string): Promise<Connection> {
    const socket = new WebSocket(endpoint, { maxPayload: MOST_MESSAGE_BYTES, perMessageDeflate: false });
    await once(socket, "open").catch((error: unknown) => {
      throw new SnaprefError("transport", `cannot connect to Firefox: ${messageOf(error)}`);
    });
    return new Connection(socket);
  }

  newSession(): BidiSession {
    const session: BidiSession = new ProtocolSession((method, params) => this.#call(method, params), callError);
    this.#sessions.add(session);
    session.onEnd(() => this.#sessions.delete(session));
    if (this.#socket.readyState !== WebSocket.OPEN) session.end(connectionLost());
    return session;
  }

  close(): void {
    this.#end();
    this.#socket.terminate();
  }

  #call(method: string, params: object): Promise<unknown> {
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ id, method, params }));
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #receive(message: Bidi.Message): void {
    if (message.type === "event") {
      for (const session of Array.from(this.#sessions)) session.emit(message.method, message.params);
      return;
    }
    const waiting = this.#waiting.get(message.id ?? 0);
    this.#waiting.delete(message.id ?? 0);
    if (message.type === "success") waiting?.resolve(message.result);
    else waiting?.reject(new Error(`${message.error}: ${message.message}`));
  }

  #end(): void {
    const reason = connectionLost();
    for (const session of this.#sessions) session.end(reason);
    this.#waiting.clear();
  }
}
