// Serves an open Session under a name, from whichever process or thread has it.
import type net from "node:net";
import { Deadline, formatDuration, SnaprefError } from "../../base/index.ts";
import { type Claim, claimName } from "../store/claim.ts";
import { IdleLease } from "./lease.ts";
import { type CallerLine, OPERATIONS, type HeldSession } from "../operations/operations.ts";
import { INTERRUPT, PROTOCOL_VERSION, type Reply, type Request, toFailure } from "../client/protocol.ts";
import type { SessionInfo } from "../store/record.ts";
import { onMessage, sendMessage } from "../store/socket.ts";
import { Turns } from "./turns.ts";

/** How long interrupted operations get to send their last reply. */
const LAST_REPLY_MS = 2000;

export interface ServeOptions extends Omit<HeldSession, "name"> {
  /** A name, or one that was claimed before the session existed. */
  name: string | Claim;
  about: Pick<
    SessionInfo,
    "profile_dir" | "runtime_kind" | "runtime_version" | "headful" | "origins" | "served" | "warnings"
  >;
  /** Without it, the session is served until it is closed. */
  idleTimeoutMs?: number;
  /** Runs after each operation has replied, and before the next begins. */
  afterOperation?(): Promise<void>;
  /** Runs before the name is given up. Serving never closes the Session itself. */
  onClose?(): Promise<void>;
}

export interface ServedSession {
  info: SessionInfo;
  /** Resolves once serving has ended: by `snapref close`, by the idle lease, or by `close`. */
  closed: Promise<void>;
  readonly isClosing: boolean;
  close(): Promise<void>;
}

export async function serveSession(options: ServeOptions): Promise<ServedSession> {
  const claim = typeof options.name === "string" ? await claimName(options.name) : options.name;
  return new SessionServer(claim, options);
}

class SessionServer implements ServedSession {
  readonly info: SessionInfo;
  readonly closed: Promise<void>;
  readonly #claim: Claim;
  readonly #options: ServeOptions;
  readonly #lease: IdleLease;
  readonly #life = new Deadline(Infinity);
  readonly #turns = new Turns(async () => (this.#life.reason ? undefined : this.#options.afterOperation?.()));

  constructor(claim: Claim, options: ServeOptions) {
    const { idleTimeoutMs } = options;
    this.#claim = claim;
    this.#options = options;
    this.info = {
      name: claim.name,
      pid: process.pid,
      ...options.about,
      lifecycle_policy: idleTimeoutMs === undefined ? "keep-alive" : "idle-timeout",
      idle_timeout: idleTimeoutMs === undefined ? null : formatDuration(idleTimeoutMs),
      opened_at: new Date().toISOString(),
    };
    claim.update({ state: "open", info: this.info });
    claim.server.on("connection", (socket) => this.#accept(socket));
    this.#lease = new IdleLease(idleTimeoutMs ?? Infinity, () => void this.close());
    this.closed = new Promise((resolve) => this.#life.onEnd(resolve)).then(() => this.#windDown());
  }

  get isClosing(): boolean {
    return this.#life.reason !== undefined;
  }

  close(): Promise<void> {
    this.#life.abort(new SnaprefError("transport", `the session "${this.#claim.name}" was closed`));
    return this.closed;
  }

  async #windDown(): Promise<void> {
    this.#lease.end();
    try {
      this.#claim.update({ state: "closing" });
    } catch {
      // A full disk must not keep a session open.
    }
    await new Deadline(Infinity).atMost(LAST_REPLY_MS, this.#turns.idle);
    try {
      await this.#options.onClose?.();
    } finally {
      this.#claim.release();
    }
  }

  #accept(socket: net.Socket): void {
    const parent = this.#life.child(Infinity);
    const send = (reply: Reply): void => sendMessage(socket, reply);
    socket.on("error", () => {});
    const interrupt = (): void => parent.abort(new SnaprefError("timeout", "the caller was interrupted"));
    socket.on("close", interrupt);
    onMessage(socket, (message) => {
      if (message === INTERRUPT) return interrupt();
      this.#answer(message as Request, {
        parent,
        onStep: (step) => send({ step }),
        inTurn: (work) => this.#turns.take(parent, work),
      })
        .then((result) => send({ result }))
        .catch((thrown: unknown) => send(toFailure(thrown)))
        .finally(() => socket.end());
    });
  }

  async #answer({ version, operation, request }: Request, line: CallerLine): Promise<unknown> {
    // Whatever its version, a client can close the session.
    if (operation === "close") return this.close().then(() => null);
    if (version !== PROTOCOL_VERSION || !Object.hasOwn(OPERATIONS, operation)) {
      throw new SnaprefError("usage", `the session "${this.#claim.name}" was opened by another version of snapref`, {
        hint: "close it and open it again; its profile is kept",
      });
    }
    const held = { ...this.#options, name: this.#claim.name };
    try {
      return await this.#lease.during<unknown>(() => OPERATIONS[operation](request as never, held, line));
    } finally {
      this.#claim.markUsed();
    }
  }
}
