import type { Protocol } from "devtools-protocol";
import { Deadline } from "../../base/time/deadline.ts";
import type { SnaprefError } from "../../base/errors.ts";
import type { Connection } from "../cdp/connection.ts";
import { BrowserContext } from "./context.ts";
import type { ContextOptions } from "./options.ts";

const START_TIMEOUT_MS = 60_000;
const TARGET_TYPES = ["page", "service_worker", "shared_worker"];

/** A connected browser. It hands each new tab and worker to its context, paused, before any of their scripts run. */
export class Browser {
  readonly connection: Connection;
  /** It may be on another machine, which does not share our files. */
  readonly remote: boolean;
  readonly userAgent: string;
  /** The full browser calls its product Chrome even when it is headless. */
  readonly isHeadlessShell: boolean;
  /** Resolves when the connection ends. */
  readonly closed: Promise<SnaprefError>;
  readonly #contexts = new Map<string, BrowserContext>();
  #default: BrowserContext | undefined;

  private constructor(connection: Connection, remote: boolean, version: Protocol.Browser.GetVersionResponse) {
    this.connection = connection;
    this.userAgent = version.userAgent;
    this.isHeadlessShell = version.product.startsWith("HeadlessChrome/");
    this.remote = remote;
    this.closed = new Promise((resolve) => connection.root.onEnd(resolve));
    connection.root.on("Target.attachedToTarget", (event) => this.#adopt(event));
  }

  static attach(connection: Connection, { remote = false }: { remote?: boolean } = {}): Promise<Browser> {
    return Deadline.run(START_TIMEOUT_MS, "connecting to the browser", async () => {
      const browser = new Browser(connection, remote, await connection.root.send("Browser.getVersion"));
      const filter = TARGET_TYPES.map((type) => ({ type }));
      await connection.root.send("Target.setAutoAttach", {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter,
      });
      return browser;
    });
  }

  /** A fresh context that shares no cookies, storage or cache with any other. */
  newContext(options: ContextOptions, timeoutMs = START_TIMEOUT_MS): Promise<BrowserContext> {
    return Deadline.run(timeoutMs, "opening a browser context", async (deadline) => {
      const { browserContextId: id } = await this.connection.root.send("Target.createBrowserContext", {
        disposeOnDetach: true,
        ...(options.proxy && { proxyServer: options.proxy, proxyBypassList: "<-loopback>" }),
      });
      const context = new BrowserContext(this, id, options, () => this.#contexts.delete(id));
      this.#contexts.set(id, context);
      try {
        return await deadline.race(context.start(deadline));
      } catch (error) {
        void context.close();
        throw error;
      }
    });
  }

  /** The context of the profile on disk. A proxy for it is a launch flag, not an option. */
  defaultContext(options: ContextOptions): Promise<BrowserContext> {
    const context = new BrowserContext(this, undefined, options, () => (this.#default = undefined));
    this.#default = context;
    return Deadline.run(START_TIMEOUT_MS, "opening the profile", (deadline) => context.start(deadline));
  }

  /** Resolves when the browser has answered a question. */
  async ping(): Promise<void> {
    await this.connection.root.send("Browser.getVersion");
  }

  /** Ends the connection, and with it every context that was opened through it. */
  disconnect(): void {
    this.connection.close();
  }

  #adopt({ sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const session = this.connection.session(sessionId);
    if (!session) return;
    const context = this.#contexts.get(targetInfo.browserContextId ?? "") ?? this.#default;
    const ours =
      targetInfo.type === "page" ? !targetInfo.url.startsWith("devtools:") : /^(https?|blob):/.test(targetInfo.url);
    if (context && ours) return context.adopt(session, targetInfo);
    // Another client's tab, or an extension's worker: let it go on without us.
    void session
      .send("Runtime.runIfWaitingForDebugger")
      .catch(() => {})
      .then(() => this.connection.root.post("Target.detachFromTarget", { sessionId }));
  }
}
