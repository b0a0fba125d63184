import type * as Bidi from "webdriver-bidi-protocol";
import { Deadline, SnaprefError } from "../../../base/index.ts";
import type * as driver from "../../driver/browser.ts";
import type { Cookie } from "../../model/options.ts";
import type { BidiBrowser } from "../browser.ts";
import type { BidiSession } from "../connection.ts";
import { BidiTab } from "../tab/tab.ts";
import { channelOf, SANDBOX, worldPreload } from "../tab/world.ts";
import { watchConsole } from "./console.ts";
import { BidiCookies } from "./cookies.ts";
import { watchDownloads } from "./downloads.ts";
import { BidiEmulation } from "./emulation.ts";
import { BidiInterception } from "./interception.ts";
import { BidiNetwork } from "./network.ts";

const CLOSE_TIMEOUT_MS = 15_000;

/** A user context. Firefox keeps most settings for the whole of one, so they hold in a popup from its first request. */
export class BidiContext implements driver.ContextDriver {
  readonly browser: BidiBrowser;
  readonly id: string;
  readonly hasProxy: boolean;
  readonly session: BidiSession;
  /** As the protocol names it in a command. */
  readonly scope: { userContexts: [string] };
  /** These are set by `start`. */
  setup!: driver.ContextSetup;
  events!: driver.ContextEvents;
  emulation!: BidiEmulation;
  network!: BidiNetwork;
  #interception!: BidiInterception;
  readonly #cookies: BidiCookies;
  readonly #tabs = new Set<BidiTab>();
  /** Frames that have gone count too: a popup that only downloads closes at once. */
  readonly #tabsByFrame = new Map<string, BidiTab>();
  readonly #scripts = new Map<string, Promise<{ script: string }>>();
  #endDownloads: (() => Promise<void>) | undefined;

  constructor(browser: BidiBrowser, id: string, hasProxy: boolean) {
    this.browser = browser;
    this.id = id;
    this.hasProxy = hasProxy;
    this.session = browser.connection.newSession();
    this.scope = { userContexts: [id] };
    this.#cookies = new BidiCookies(this.session, id);
  }

  get tabs(): BidiTab[] {
    return [...this.#tabs];
  }

  tabOf(frameId: string): BidiTab | undefined {
    return this.#tabsByFrame.get(frameId);
  }

  owns(frameId: string | null | undefined): boolean {
    return this.browser.ownerOf(frameId) === this;
  }

  start(setup: driver.ContextSetup, events: driver.ContextEvents): Promise<unknown> {
    this.setup = setup;
    this.events = events;
    this.emulation = new BidiEmulation(this, setup.device);
    this.network = new BidiNetwork(this);
    this.#interception = new BidiInterception(this);
    this.browser.contexts.push(this);
    this.session.on("browsingContext.contextCreated", (created) => this.#adopt(created));
    watchConsole(this);
    const downloads = watchDownloads(this);
    this.#endDownloads = downloads.end;
    const preload = { functionDeclaration: worldPreload(setup), arguments: [channelOf(this.id)], sandbox: SANDBOX };
    return Promise.all([this.#putScript("", preload), downloads.ready, this.network.ready, this.emulation.start()]);
  }

  async newTab(): Promise<string> {
    const { context } = await this.session.send("browsingContext.create", { type: "tab", userContext: this.id });
    this.browser.front = this.tabOf(context);
    return context;
  }

  async titles(): Promise<Map<string, string>> {
    return new Map(await Promise.all(this.tabs.map(async (tab) => [tab.id, await tab.title()] as const)));
  }

  resize(viewport: driver.Viewport): Promise<unknown> {
    return this.emulation.resize(viewport);
  }

  emulate(changes: Partial<driver.EmulatedDevice>): Promise<unknown> {
    return this.emulation.change(changes);
  }

  grant(permission: string): Promise<boolean> {
    return this.emulation.grant(permission);
  }

  setOffline(offline: boolean): Promise<unknown> {
    const networkConditions = offline ? ({ type: "offline" } as const) : null;
    return this.session.send("emulation.setNetworkConditions", { networkConditions, ...this.scope });
  }

  intercept(scope: driver.InterceptScope): Promise<unknown> {
    return this.#interception.setScope(scope);
  }

  setStartScript(name: string, script: driver.StartScript | undefined): Promise<unknown> {
    // A user's script may declare globals, which inside a function would be its own.
    // As in Chromium, it passes over a new tab's empty page.
    const isNewTab = 'origin === "null" && ["", "about:blank"].includes(location.href)';
    const body = script?.onlyLater ? `if (!(${isNewTab})) (0, eval)(${JSON.stringify(script.source)})` : script?.source;
    const sandbox = script?.world === "isolated" ? SANDBOX : undefined;
    return this.#putScript(name, script && { functionDeclaration: `() => { ${body}\n}`, sandbox });
  }

  cookies(): Promise<Cookie[]> {
    return this.#cookies.all();
  }

  setCookies(cookies: Cookie[]): Promise<boolean> {
    return this.#cookies.set(cookies);
  }

  receiveCookie(url: string, cookie: Omit<Cookie, "domain"> & { domain?: string }): Promise<unknown> {
    return this.#cookies.receive(new URL(url), cookie);
  }

  async close(): Promise<void> {
    const { root, contexts } = this.browser;
    if (contexts.includes(this)) {
      contexts.splice(contexts.indexOf(this), 1);
      this.#interception.end();
      this.network.end();
    }
    for (const added of this.#scripts.values())
      added.then(
        (id) => root.post("script.removePreloadScript", id),
        () => {},
      );
    const closed = new SnaprefError("transport", "the browser context was closed");
    for (const session of [...this.tabs.map((tab) => tab.session), this.session]) session.end(closed);
    const remove = (): Promise<unknown> =>
      Promise.all([this.#endDownloads?.(), root.send("browser.removeUserContext", { userContext: this.id })]);
    // Its pages would take the focus from the next test's, so a browser that cannot end them is given up.
    await Deadline.run(CLOSE_TIMEOUT_MS, "closing the context", remove).catch(() => this.browser.disconnect());
  }

  forget(tab: BidiTab): void {
    this.#tabs.delete(tab);
    if (this.browser.front === tab) this.browser.front = undefined;
  }

  #adopt({ context: id, parent, userContext, originalOpener }: Bidi.BrowsingContext.Info): void {
    if (userContext !== this.id || this.tabOf(id)) return;
    const holder = parent ? this.tabOf(parent) : undefined;
    if (parent && holder) {
      this.#tabsByFrame.set(id, holder);
      holder.frames.add(id, parent);
    }
    if (parent) return;
    const tab = new BidiTab(this, id, originalOpener ? this.tabOf(originalOpener)?.id : undefined);
    this.browser.front = undefined;
    const events = this.events.tabOpened(tab);
    if (!events) {
      tab.session.end(new SnaprefError("transport", "the tab was closed"));
      return this.session.post("browsingContext.close", { context: id });
    }
    this.#tabs.add(tab);
    this.#tabsByFrame.set(id, tab);
    tab.start(events);
  }

  async #putScript(name: string, script: Bidi.Script.AddPreloadScriptParameters | undefined): Promise<void> {
    const old = this.#scripts.get(name);
    this.#scripts.delete(name);
    const adding = script && this.session.send("script.addPreloadScript", { ...script, ...this.scope });
    if (adding) this.#scripts.set(name, adding);
    await Promise.all([adding, old?.then((id) => this.session.send("script.removePreloadScript", id))]);
  }
}
