import type { Protocol } from "devtools-protocol";
import type { SnaprefError } from "../../base/index.ts";
import type { BrowserDriver, ContextDriver, ContextNeeds } from "../driver/browser.ts";
import type { RawProtocol } from "../driver/tab.ts";
import type { Connection } from "./connection.ts";
import { CdpContext } from "./context/context.ts";
import { FAILURE_NAMES } from "./context/network.ts";
import { Spares } from "./context/spares.ts";
import { KeptContext } from "./reuse/kept-context.ts";
import { Shelf } from "./reuse/shelf.ts";
import { autoAttach, type CdpSession } from "./session.ts";

/** Chrome, over the DevTools protocol. It hands each new tab and worker to its context, paused, before any script runs. */
export class CdpBrowser implements BrowserDriver {
  readonly name = "chromium";
  readonly connection: Connection;
  readonly root: CdpSession;
  readonly remote: boolean;
  readonly userAgent: string;
  readonly failureNames: BrowserDriver["failureNames"] = FAILURE_NAMES;
  /** The full browser calls its product Chrome even when it is headless. */
  readonly isHeadlessShell: boolean;
  readonly closed: Promise<SnaprefError>;
  /** The contexts that have been started. The profile's own has no id. */
  readonly contexts: Map<string | undefined, Pick<CdpContext, "adopt">> = new Map();
  readonly shelf: Shelf = new Shelf(({ id }) => this.dropContext(id));
  /** A user's verb has had the browser's own protocol, with which it may have changed any context in any way. */
  wasHandedOut = false;
  readonly spares: Spares = new Spares(this);

  private constructor(connection: Connection, remote: boolean, version: Protocol.Browser.GetVersionResponse) {
    this.connection = connection;
    this.root = connection.root;
    this.remote = remote;
    this.userAgent = version.userAgent;
    this.isHeadlessShell = version.product.startsWith("HeadlessChrome/");
    this.closed = new Promise((resolve) => this.root.onEnd(resolve));
    this.root.on("Target.attachedToTarget", (event) => this.#adopt(event));
  }

  static async attach(connection: Connection, remote: boolean): Promise<CdpBrowser> {
    const browser = new CdpBrowser(connection, remote, await connection.root.send("Browser.getVersion"));
    await autoAttach(connection.root, ["page", "service_worker", "shared_worker"]);
    return browser;
  }

  get protocol(): RawProtocol {
    this.wasHandedOut = true;
    return this.root as unknown as RawProtocol;
  }

  get ended(): SnaprefError | undefined {
    return this.root.ended;
  }

  async newContext({ proxy }: { proxy?: string }): Promise<ContextDriver> {
    return new CdpContext(this, await this.spares.take(proxy));
  }

  async reusableContext({ proxy, ignoresCertificates }: ContextNeeds): Promise<ContextDriver> {
    // The full browser remembers more than can be wiped, such as the answers to its prompts.
    if (!this.isHeadlessShell || this.remote) return this.newContext({ proxy });
    // Idle connections stay open, also those that were made past a bad certificate.
    const kind = JSON.stringify([proxy, ignoresCertificates]);
    const waiting = this.wasHandedOut ? undefined : this.shelf.take(kind);
    if (waiting) return new CdpContext(this, { id: waiting.id }, waiting);
    const unused = await this.spares.take(proxy);
    return new CdpContext(this, unused, new KeptContext(this, unused.id, kind));
  }

  /** For a context that no test has. */
  dropContext(id: string): void {
    this.root.post("Target.disposeBrowserContext", { browserContextId: id });
    this.contexts.delete(id);
  }

  profileContext(): ContextDriver {
    return new CdpContext(this, {});
  }

  ping(): Promise<unknown> {
    return this.root.send("Browser.getVersion");
  }

  disconnect(): void {
    this.connection.close();
  }

  #adopt({ sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const session = this.connection.session(sessionId);
    if (!session) return;
    const context = this.contexts.get(targetInfo.browserContextId) ?? this.contexts.get(undefined);
    const ours =
      targetInfo.type === "page" ? !targetInfo.url.startsWith("devtools:") : /^(https?|blob):/.test(targetInfo.url);
    if (context && ours) return context.adopt(session, targetInfo);
    // Another client's tab, or an extension's worker, goes on without us.
    void session
      .send("Runtime.runIfWaitingForDebugger")
      .catch(() => {})
      .then(() => this.root.post("Target.detachFromTarget", { sessionId }));
  }
}
