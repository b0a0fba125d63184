import type { Protocol } from "devtools-protocol";
import { Deadline, SnaprefError } from "../../../base/index.ts";
import type {
  ContextDriver,
  ContextEvents,
  ContextSetup,
  EmulatedDevice,
  InterceptScope,
  Reuse,
  StartScript,
  Viewport,
} from "../../driver/browser.ts";
import type { CoverageWatcher } from "../../driver/coverage.ts";
import { isGone, unlessGone } from "../../driver/errors.ts";
import type { Cookie } from "../../model/options.ts";
import type { CdpBrowser } from "../browser.ts";
import { Footprint, RAW_PROTOCOL, type Target } from "../reuse/footprint.ts";
import type { KeptContext } from "../reuse/kept-context.ts";
import { SMALL_WINDOW, usualSizeScript } from "../reuse/small-window.ts";
import { type CdpSession, refusedWith } from "../session.ts";
import { CdpTab } from "../tab/tab.ts";
import type { Size } from "../tab/window.ts";
import { WORLD_NAME } from "../tab/world.ts";
import { watchConsole } from "./console.ts";
import { CdpCoverage } from "./coverage.ts";
import { type DownloadWatch, watchDownloads } from "./downloads.ts";
import { CdpEmulation } from "./emulation.ts";
import { interceptIn, watchPaused } from "./interception.ts";
import { setOfflineIn, watchRequests } from "./network.ts";
import type { UnusedContext } from "./spares.ts";

const CLOSE_TIMEOUT_MS = 5000;

export type TargetKind = "page" | "iframe" | "worker";

/** The protocol takes no expiry for a session cookie. */
const expiryOf = ({ expires }: { expires: number }): number | undefined => (expires > 0 ? expires : undefined);

/** False if the browser refuses the call in these words. */
async function isAccepted(call: Promise<unknown>, refusal: RegExp): Promise<boolean> {
  return (await call.then(() => true, refusedWith(refusal))) ?? false;
}

/** Chrome keeps nearly every setting per target, so this repeats each in all the tabs, frames and workers of a context. */
export class CdpContext implements ContextDriver {
  readonly browser: CdpBrowser;
  /** These three are set by `start`, and no target is adopted before that. */
  setup!: ContextSetup;
  emulation!: CdpEmulation;
  #events!: ContextEvents;
  interceptScope: InterceptScope = "none";
  /** Undefined for the profile's own context. */
  readonly id: string | undefined;
  readonly #root: CdpSession;
  readonly #sessions = new Map<CdpSession, TargetKind>();
  readonly #tabs = new Set<CdpTab>();
  /** Tabs that have closed count too: a popup that only downloads closes at once. */
  readonly #tabIds = new Set<string>();
  readonly #scripts = new Map<string, StartScript>();
  readonly #scriptIds = new WeakMap<CdpSession, Map<string, Promise<{ identifier: string }>>>();
  #spareTab: Target | undefined;
  #offline = false;
  #coverage: CdpCoverage | undefined;
  #downloads: DownloadWatch | undefined;
  readonly reuse: Reuse | undefined;
  /** Only a context that may be kept has one. */
  readonly footprint: Footprint | undefined;
  #isKept = false;
  /** Set if its tabs may begin in a small window. */
  readonly #usualWindow: Size | undefined;

  constructor(browser: CdpBrowser, { id, tab }: Partial<UnusedContext>, kept?: KeptContext) {
    this.browser = browser;
    this.#root = browser.root;
    this.id = id;
    this.#spareTab = tab;
    if (!kept) return;
    this.#usualWindow = kept.usualWindow;
    if (kept.usualWindow) this.#scripts.set("usual window", usualSizeScript(kept.usualWindow));
    const footprint = (this.footprint = new Footprint());
    this.reuse = { wasKept: kept.tests > 0, keep: () => this.#keep(kept, footprint) };
  }

  start(setup: ContextSetup, events: ContextEvents): Promise<unknown> {
    this.setup = setup;
    this.emulation = new CdpEmulation(this.browser, setup.device, this.#usualWindow);
    this.#events = events;
    this.browser.contexts.set(this.id, this);
    const owns = (frameId: string): boolean =>
      this.#tabIds.has(frameId) || [...this.#tabs].some(({ frames }) => frames.get(frameId));
    this.#downloads = watchDownloads(this.#root, { id: this.id, folder: setup.downloadFolder, owns }, events);
    return this.#root.send("Browser.setDownloadBehavior", {
      behavior: "allowAndName",
      browserContextId: this.id,
      downloadPath: setup.downloadFolder,
      eventsEnabled: true,
    });
  }

  async newTab(): Promise<string> {
    const spare = this.#spareTab;
    this.#spareTab = undefined;
    if (spare && !spare.session.ended) {
      this.adopt(spare.session, spare.info);
      return spare.info.targetId;
    }
    const size = this.#usualWindow && this.emulation.stubsNewTabs && SMALL_WINDOW;
    const blank = { url: "about:blank", browserContextId: this.id, ...size };
    return (await this.#root.send("Target.createTarget", blank)).targetId;
  }

  async titles(): Promise<Map<string, string>> {
    const { targetInfos } = await this.#root.send("Target.getTargets");
    return new Map(targetInfos.map(({ targetId, title }) => [targetId, title]));
  }

  resize(viewport: Viewport): Promise<unknown> {
    return this.emulation.resize(viewport, (work) => this.#inEverySession(work, ["page"]));
  }

  emulate(changes: Partial<EmulatedDevice>): Promise<unknown> {
    Object.assign(this.emulation.device, changes);
    return this.#inEverySession((session, kind) => this.emulation.applyChangeable(session, kind));
  }

  grant(name: string): Promise<boolean> {
    const granting = this.#root.send("Browser.setPermission", {
      permission: { name },
      setting: "granted",
      browserContextId: this.id,
    });
    return isAccepted(granting, /permission/i);
  }

  setOffline(offline: boolean): Promise<unknown> {
    this.#offline = offline;
    return this.#inEverySession((session) => setOfflineIn(session, offline));
  }

  intercept(scope: InterceptScope): Promise<unknown> {
    this.interceptScope = scope;
    return this.#inEverySession((session) => interceptIn(session, scope, this.setup.hasCredentials));
  }

  setStartScript(name: string, script: StartScript | undefined): Promise<unknown> {
    if (script) this.#scripts.set(name, script);
    else this.#scripts.delete(name);
    return this.#inEverySession((session) => this.#putScript(session, name, script?.onlyLater), ["page", "iframe"]);
  }

  async cookies(): Promise<Cookie[]> {
    return (await this.#root.send("Storage.getCookies", { browserContextId: this.id })).cookies;
  }

  setCookies(cookies: (Protocol.Network.CookieParam & { expires: number })[]): Promise<boolean> {
    const setting = this.#root.send("Storage.setCookies", {
      cookies: cookies.map((cookie) => ({ ...cookie, expires: expiryOf(cookie) })),
      browserContextId: this.id,
    });
    return isAccepted(setting, /invalid|cookie/i);
  }

  receiveCookie(url: string, cookie: Omit<Cookie, "domain">): Promise<unknown> {
    return this.setCookies([{ ...cookie, url }]);
  }

  startCoverage(watcher: CoverageWatcher): () => Promise<unknown> {
    this.footprint?.distrust("its scripts were compiled for coverage");
    const coverage = (this.#coverage = new CdpCoverage(watcher));
    for (const [session, kind] of this.#sessions) void coverage.watch(session, kind);
    return () => coverage.take();
  }

  async #keep(kept: KeptContext, footprint: Footprint): Promise<string | undefined> {
    if (this.browser.wasHandedOut) footprint.distrust(RAW_PROTOCOL);
    if (this.#downloads?.isRunning()) footprint.distrust("a download was still running");
    if (this.#spareTab) this.#root.post("Target.closeTarget", { targetId: this.#spareTab.info.targetId });
    const doubt = await kept.wipe(footprint, (tab) => this.emulation.releaseProcess(tab));
    this.#isKept = doubt === undefined;
    if (this.#isKept) this.browser.shelf.put(kept);
    return doubt;
  }

  async close(): Promise<void> {
    if (!this.#isKept) await this.#dispose();
    this.#downloads?.end();
    const closed = new SnaprefError("transport", "the browser context was closed");
    for (const session of this.#sessions.keys()) session.end(closed);
  }

  async #dispose(): Promise<void> {
    const dispose = (): Promise<unknown> =>
      this.id === undefined
        ? Promise.all([...this.#tabs].map(({ id }) => this.#root.send("Target.closeTarget", { targetId: id })))
        : this.#root.send("Target.disposeBrowserContext", { browserContextId: this.id });
    // Its pages would go on running beside later tests, so it is asked twice. Failing that, it ends with the connection.
    await Deadline.run(CLOSE_TIMEOUT_MS, "closing the context", dispose).catch(() => void dispose().catch(() => {}));
    this.browser.contexts.delete(this.id);
  }

  /** Takes over a new tab or worker, which is paused. */
  adopt(session: CdpSession, target: Protocol.Target.TargetInfo): void {
    this.footprint?.noteTarget({ session, info: target });
    // A worker lacks some domains and may end at any moment; the page is tested all the same.
    if (target.type !== "page") return void this.prepare(session, "worker", () => []).catch(() => {});
    const tab = new CdpTab(this, session, target);
    const opener = [...this.#tabs].find(({ id }) => id === target.openerId);
    if (opener) this.emulation.sizePopup(session, opener.popupFeatures.splice(0));
    const events = this.#events.tabOpened(tab);
    if (events) {
      this.#tabs.add(tab);
      this.#tabIds.add(tab.id);
      session.onEnd((reason) => isGone(reason) && this.forget(tab));
      tab.start(target, events);
    } else {
      this.footprint?.distrust("it opened too many tabs");
      session.post("Runtime.runIfWaitingForDebugger");
      this.#root.post("Target.closeTarget", { targetId: tab.id });
    }
  }

  /** For a tab that is about to close. Another in its process may have relied on its locale and time zone. */
  async handOverProcess(closing: CdpSession): Promise<void> {
    await this.emulation.releaseProcess(closing);
    await this.#inEverySession(async (tab) => tab !== closing && this.emulation.claimProcess(tab), ["page"]);
  }

  forget(tab: CdpTab): void {
    this.#tabs.delete(tab);
  }

  /** Puts everything in force in a paused target, then lets it run. A paused target answers late, so all is sent at once. */
  async prepare(session: CdpSession, kind: TargetKind, own: () => unknown[]): Promise<void> {
    this.#sessions.set(session, kind);
    session.onEnd(() => this.#sessions.delete(session));
    watchPaused(session, this.#events);
    await Promise.all([
      // This goes first, so that a new tab's empty document exists before our script is added, and does not run it.
      watchConsole(session, this.#events),
      ...own(),
      watchRequests(session, kind === "worker", this.#events),
      this.interceptScope !== "none" && interceptIn(session, this.interceptScope, this.setup.hasCredentials),
      this.setup.ignoresCertificates &&
        kind !== "worker" &&
        session.send("Security.setIgnoreCertificateErrors", { ignore: true }),
      this.#offline && setOfflineIn(session, true),
      this.emulation.applyTo(session, kind),
      ...(kind === "worker" ? [] : [...this.#scripts.keys()].map((name) => this.#putScript(session, name))),
      this.#coverage?.watch(session, kind),
      this.footprint?.follow(session, kind),
      session.send("Runtime.runIfWaitingForDebugger"),
    ]);
  }

  #inEverySession(
    work: (session: CdpSession, kind: TargetKind) => Promise<unknown>,
    kinds?: TargetKind[],
  ): Promise<unknown> {
    const chosen = [...this.#sessions].filter(([, kind]) => kinds?.includes(kind) ?? true);
    return Promise.all(
      chosen.map(([session, kind]) => work(session, kind).catch(kind === "worker" ? () => {} : unlessGone)),
    );
  }

  async #putScript(session: CdpSession, name: string, onlyLater = false): Promise<void> {
    const ids = this.#scriptIds.get(session) ?? new Map<string, Promise<{ identifier: string }>>();
    const [old, script] = [ids.get(name), this.#scripts.get(name)];
    this.#scriptIds.set(session, ids);
    ids.delete(name);
    old?.then((id) => session.post("Page.removeScriptToEvaluateOnNewDocument", id)).catch(() => {});
    if (!script) return;
    const adding = session.send("Page.addScriptToEvaluateOnNewDocument", {
      source: script.source,
      // A popup keeps its first window object when it loads a page of the same origin, and then runs no start script.
      ...(script.world === "page" ? { runImmediately: !old && !onlyLater } : { worldName: WORLD_NAME }),
    });
    ids.set(name, adding);
    await adding;
  }
}
