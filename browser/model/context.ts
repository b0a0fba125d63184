import type { Protocol } from "devtools-protocol";
import { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { limitError } from "../../base/limits.ts";
import { Signal } from "../../base/time/signal.ts";
import { cut } from "../../base/text.ts";
import type { Browser } from "./browser.ts";
import { unlessGone, type CdpSession } from "../cdp/session.ts";
import { Clock } from "../emulation/clock.ts";
import { ConsoleLog } from "../evidence/console-log.ts";
import { Dialogs, unlessDialog } from "./dialogs.ts";
import { Downloads } from "../network/downloads.ts";
import { Emulator } from "../emulation/emulation.ts";
import type { ConsoleEntry, PageEvidence } from "../evidence/evidence.ts";
import { Interceptor } from "../network/interceptor.ts";
import { RequestLog } from "../network/request-log.ts";
import type { ContextOptions, StorageState } from "./options.ts";
import { Page } from "./page.ts";
import type { Camera } from "../pictures/camera.ts";
import { evidencePicture } from "../pictures/screenshot.ts";
import { readStorage, restoreStorage } from "../storage/storage.ts";
import { Refs } from "../targets/refs.ts";

const CLOSE_TIMEOUT_MS = 5000;

export type TargetKind = "page" | "iframe" | "worker";
type SessionHook = (session: CdpSession, kind: TargetKind) => Promise<unknown> | void;

/** One user's browser: its tabs, and all that is in force in them from their first request. */
export class BrowserContext {
  readonly browser: Browser;
  /** Undefined for the profile's own context. */
  readonly id: string | undefined;
  readonly options: ContextOptions;
  /** Fires when tabs, frames, dialogs, requests or downloads change. */
  readonly changes: Signal = new Signal();
  readonly refs: Refs = new Refs();
  readonly dialogs: Dialogs;
  readonly console: ConsoleLog;
  readonly requests: RequestLog;
  readonly interceptor: Interceptor;
  readonly downloads: Downloads;
  readonly emulator: Emulator;
  readonly clock: Clock;
  /** Open tabs, oldest first. */
  readonly pages: Page[] = [];
  /** The http(s) origins whose documents were loaded. */
  readonly origins: Set<string> = new Set();
  /** Set once something has been recorded. */
  camera: Camera | undefined;
  readonly #sessions = new Map<CdpSession, TargetKind>();
  readonly #sessionHooks: SessionHook[] = [];
  readonly #pageHooks: ((page: Page) => Promise<unknown> | void)[] = [];
  readonly #onClose: () => void;
  #current: Page | undefined;
  #opening: Promise<Page> | undefined;
  #refusedPages = 0;

  constructor(browser: Browser, id: string | undefined, options: ContextOptions, onClose: () => void) {
    this.browser = browser;
    this.id = id;
    this.options = options;
    this.#onClose = onClose;
    this.dialogs = new Dialogs(options.redactor, this.changes);
    this.console = new ConsoleLog();
    this.requests = new RequestLog(this.changes, options.proxyFailure);
    this.interceptor = new Interceptor(this);
    this.emulator = new Emulator(this);
    this.clock = new Clock(this);
    this.downloads = new Downloads(this);
  }

  async start(deadline: Deadline): Promise<this> {
    await Promise.all([this.downloads.enable(), this.emulator.start()]);
    if (this.options.storage) await restoreStorage(this, this.options.storage, deadline);
    return this;
  }

  /** Set when the browser is gone. */
  get broken(): SnaprefError | undefined {
    return this.browser.connection.root.ended;
  }

  get pageErrors(): ConsoleEntry[] {
    return this.console.exceptions;
  }

  /** The current tab, if one is open. */
  get currentPage(): Page | undefined {
    return this.#current;
  }

  /** The current tab, opened if there is none. */
  async page(deadline: Deadline): Promise<Page> {
    if (this.broken) throw this.broken;
    if (!this.#current) this.#opening ??= this.newPage(deadline).finally(() => (this.#opening = undefined));
    return this.#current ?? (await deadline.race(this.#opening ?? this.newPage(deadline)));
  }

  /** Opens a tab and makes it the current one. */
  async newPage(deadline: Deadline): Promise<Page> {
    const { limits } = this.options;
    if (this.pages.length >= limits.maxPages)
      throw limitError("maxPages", limits, `this would be tab ${this.pages.length + 1}`);
    deadline.waitingFor("a new tab");
    const { targetId } = await deadline.race(
      this.browser.connection.root.send("Target.createTarget", { url: "about:blank", browserContextId: this.id }),
    );
    const page = await this.changes.until(deadline, () => {
      if (this.broken) throw this.broken;
      return this.pages.find((open) => open.targetId === targetId);
    });
    await deadline.race(page.prepared);
    if (page.ended) throw page.ended;
    this.#makeCurrent(page);
    return page;
  }

  /** The title of each tab, even of one that is busy or shows a dialog. */
  async titles(): Promise<Map<Page, string>> {
    const { targetInfos } = await this.browser.connection.root.send("Target.getTargets");
    const titleOf = (page: Page): string => targetInfos.find(({ targetId }) => targetId === page.targetId)?.title ?? "";
    return new Map(this.pages.map((page) => [page, titleOf(page)]));
  }

  select(page: Page): void {
    this.#makeCurrent(page);
    page.session.post("Page.bringToFront");
  }

  /** When the current tab closes, its opener takes over, as in a browser. */
  forget(page: Page): void {
    if (this.pages.includes(page)) this.pages.splice(this.pages.indexOf(page), 1);
    if (this.#current === page)
      this.#makeCurrent(this.pages.find((open) => open.targetId === page.openerId) ?? this.pages.at(-1));
  }

  #makeCurrent(page: Page | undefined): void {
    this.#current = page;
    this.camera?.follow(page);
  }

  /** Takes over a new tab or worker. */
  adopt(session: CdpSession, target: Protocol.Target.TargetInfo): void {
    if (target.type !== "page") {
      // A worker lacks some domains and may end at any moment; the page is tested all the same.
      this.setUp(session, "worker", undefined, () => []).catch(() => {});
    } else if (this.pages.length < this.options.limits.maxPages) {
      this.pages.push(new Page(this, session, target));
      this.changes.notify();
    } else {
      this.#refusedPages++;
      session.post("Runtime.runIfWaitingForDebugger");
      this.browser.connection.root.post("Target.closeTarget", { targetId: target.targetId });
    }
  }

  /** Puts everything in force in a paused target, then lets it run. A paused target answers late, so all is sent at once. */
  async setUp(
    session: CdpSession,
    kind: TargetKind,
    page: Page | undefined,
    own: () => (Promise<unknown> | undefined)[],
  ): Promise<void> {
    this.#sessions.set(session, kind);
    session.onEnd(() => this.#sessions.delete(session));
    if (page) this.dialogs.watch(session, page);
    await Promise.all([
      // First, so that a new tab's empty document has its context before our start-up script is added, and is spared it.
      this.console.watch(session),
      ...own(),
      this.requests.watch(session, kind === "worker"),
      this.interceptor.applyTo(session),
      this.emulator.applyTo(session, kind),
      kind === "worker" ? undefined : this.clock.applyTo(session),
      ...this.#sessionHooks.map(async (hook) => hook(session, kind)),
      ...(page ? this.#pageHooks.map(async (hook) => hook(page)) : []),
      session.send("Runtime.runIfWaitingForDebugger"),
    ]);
  }

  /** Runs `work` in every live target. */
  async inEverySession(work: (session: CdpSession, kind: TargetKind) => Promise<unknown> | undefined): Promise<void> {
    const all = [...this.#sessions].map(async ([session, kind]) =>
      work(session, kind)?.catch((error: unknown) => (kind === "worker" ? undefined : unlessGone(error))),
    );
    await this.dialogs.unblocked(() => Promise.all(all));
  }

  /** Calls `hook` for each target, before it runs any script. What it sends before its first `await` is in force by then. */
  onSession(hook: SessionHook): void {
    this.#sessionHooks.push(hook);
    for (const [session, kind] of this.#sessions) void Promise.resolve(hook(session, kind)).catch(() => {});
  }

  onPage(hook: (page: Page) => Promise<unknown> | void): void {
    this.#pageHooks.push(hook);
    for (const page of this.pages) void Promise.resolve(hook(page)).catch(() => {});
  }

  noteOrigin(origin: string): void {
    if (/^https?:/.test(origin)) this.origins.add(origin);
  }

  /** Page text for a message: masked, then cut. */
  show(text: string, max = 120): string {
    return cut(this.options.redactor.text(text), max);
  }

  showUrl(url: string): string {
    return cut(this.options.redactor.url(url), 500);
  }

  evidence(): PageEvidence {
    const [console, requests] = [this.console.evidence(this), this.requests.evidence(this)];
    return {
      url: this.showUrl(this.#current?.url ?? "about:blank"),
      console: console.entries,
      requests: requests.entries,
      dropped: { console: console.dropped, requests: requests.dropped },
    };
  }

  warnings(): string[] {
    const { limits } = this.options;
    const refused = `${this.#refusedPages} popups were closed at once, over the limit maxPages of ${limits.maxPages}`;
    return [
      ...this.interceptor.unusedMocks().map((mock) => `the mock for ${mock} never matched a request`),
      ...(this.#refusedPages > 0 ? [refused] : []),
    ];
  }

  /** Makes sure that events the current tab has already raised have arrived. */
  async settle(deadline: Deadline): Promise<void> {
    const page = this.#current;
    if (page && !page.ended && !page.main.pending) await deadline.race(page.main.call("document")).catch(unlessDialog);
  }

  /** The viewport as a PNG with secrets masked, if the tab can still be pictured. */
  picture(deadline: Deadline): Promise<Buffer | undefined> {
    return this.#current ? evidencePicture(this.#current, deadline) : Promise.resolve(undefined);
  }

  storageState(deadline: Deadline): Promise<StorageState> {
    return readStorage(this, deadline);
  }

  async close(): Promise<void> {
    this.camera?.discard();
    const { root } = this.browser.connection;
    const dispose = (): Promise<unknown> =>
      this.id === undefined
        ? Promise.all(this.pages.map(({ targetId }) => root.send("Target.closeTarget", { targetId })))
        : root.send("Target.disposeBrowserContext", { browserContextId: this.id });
    // Its pages would go on running beside later tests, so it is asked twice. Failing that, it ends with the connection.
    await Deadline.run(CLOSE_TIMEOUT_MS, "closing the context", dispose).catch(() => void dispose().catch(() => {}));
    this.#onClose();
    this.downloads.dispose();
    this.interceptor.dispose();
    const closed = new SnaprefError("transport", "the browser context was closed");
    for (const session of this.#sessions.keys()) session.end(closed);
  }
}
