import type { SnaprefError } from "../../base/index.ts";
import { notInFirefox } from "../driver/abilities.ts";
import type { BrowserDriver, ContextDriver, ContextNeeds } from "../driver/browser.ts";
import { type BidiSession, Connection } from "./connection.ts";
import { BidiContext } from "./context/context.ts";
import { FAILURE_NAMES } from "./context/network.ts";
import { OwnWindow } from "./own-window.ts";
import type { BidiTab } from "./tab/tab.ts";

const TOOLBARS_PX = 100;
const EVENTS = ["browsingContext", "input.fileDialogOpened", "log", "network", "script.message"];

/** Firefox, over WebDriver BiDi. Only its front tab gets the focus, so it must run one test at a time. */
export class BidiBrowser implements BrowserDriver {
  readonly name = "firefox";
  readonly connection: Connection;
  readonly root: BidiSession;
  readonly userAgent: string;
  readonly remote: boolean = false;
  readonly requestLagMs: number = 100;
  readonly failureNames: BrowserDriver["failureNames"] = FAILURE_NAMES;
  readonly closed: Promise<SnaprefError>;
  readonly ownWindow: OwnWindow;
  /** Those that have been started, oldest first. */
  readonly contexts: BidiContext[] = [];
  /** The tab that was last brought to the front, unless another has opened since. */
  front: BidiTab | undefined;
  #window = { width: 0, height: 0 };

  private constructor(connection: Connection, userAgent: string) {
    const root = (this.root = connection.root);
    this.connection = connection;
    this.userAgent = userAgent;
    this.closed = new Promise((resolve) => root.onEnd(resolve));
    this.ownWindow = new OwnWindow(root);
    // A request that is paused just as its context ends has no one else to let it go.
    root.on("network.beforeRequestSent", ({ isBlocked, context, request: { request } }) => {
      if (isBlocked && !this.ownerOf(context)) root.post("network.continueRequest", { request });
    });
    root.on("network.authRequired", ({ isBlocked, context, request: { request } }) => {
      if (isBlocked && !this.ownerOf(context)) root.post("network.continueWithAuth", { request, action: "cancel" });
    });
  }

  static async at(endpoint: string): Promise<BidiBrowser> {
    const connection = await Connection.open(endpoint);
    const { root } = connection;
    try {
      const { capabilities } = await root.send("session.new", {
        capabilities: { alwaysMatch: { unhandledPromptBehavior: { default: "ignore", file: "dismiss" } } },
      });
      await root.send("session.subscribe", { events: EVENTS as [string] });
      // Otherwise a server that asks who is there leaves the navigation waiting for a person.
      await root.send("network.addIntercept", { phases: ["authRequired"] });
      return new BidiBrowser(connection, capabilities.userAgent);
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  get ended(): SnaprefError | undefined {
    return this.root.ended;
  }

  /** What comes from no frame, as a worker's request does, goes to the context whose tab is in front. */
  ownerOf(frameId: string | null | undefined): BidiContext | undefined {
    if (frameId) return this.contexts.find((context) => context.tabOf(frameId));
    return this.contexts.find((context) => context === this.front?.context) ?? this.contexts.at(-1);
  }

  async newContext({ proxy, ignoresCertificates }: ContextNeeds): Promise<ContextDriver> {
    const host = proxy && new URL(proxy).host;
    const { userContext } = await this.root.send("browser.createUserContext", {
      acceptInsecureCerts: ignoresCertificates,
      proxy: host ? { proxyType: "manual", httpProxy: host, sslProxy: host } : undefined,
    });
    return new BidiContext(this, userContext, Boolean(host));
  }

  /** What lies outside the window is not drawn, and another site's frame there takes itself to be out of view. */
  async makeRoomFor(viewport: { width: number; height: number }): Promise<void> {
    const [width, height] = [viewport.width, viewport.height + TOOLBARS_PX];
    if (width <= this.#window.width && height <= this.#window.height) return;
    const size = (this.#window = {
      width: Math.max(width, this.#window.width),
      height: Math.max(height, this.#window.height),
    });
    const { clientWindows } = await this.root.send("browser.getClientWindows", {});
    const resize = ({ clientWindow }: { clientWindow: string }): Promise<unknown> =>
      this.root.send("browser.setClientWindowState", { clientWindow, state: "normal", ...size });
    await Promise.all(clientWindows.map(resize));
  }

  profileContext(): ContextDriver {
    throw notInFirefox("a profile that is kept");
  }

  ping(): Promise<unknown> {
    return this.root.send("session.status", {});
  }

  disconnect(): void {
    this.connection.close();
  }
}
