import { cut, type Deadline, limitError, Signal, type SnaprefError } from "../../base/index.ts";
import type { TestClipboard } from "../clipboard/clipboard-api.ts";
import type { ContextDriver, ContextEvents, ContextSetup } from "../driver/browser.ts";
import type { TabDriver, TabEvents } from "../driver/tab.ts";
import { Clock } from "../emulation/clock.ts";
import { Emulator } from "../emulation/emulation.ts";
import { ConsoleLog } from "../evidence/console-log.ts";
import { type ConsoleEntry, LONGEST_SHOWN_URL, type PageEvidence } from "../evidence/evidence.ts";
import { Downloads } from "../network/downloads.ts";
import { credentialsFor } from "../network/http-access.ts";
import { Interceptor } from "../network/interceptor.ts";
import { RequestLog } from "../network/request-log.ts";
import type { Camera } from "../pictures/camera.ts";
import { evidencePicture } from "../pictures/screenshot.ts";
import type { RecordingReport } from "../recording/recording-api.ts";
import { readStorage, restoreStorage } from "../storage/storage.ts";
import { Refs } from "../targets/refs.ts";
import { WORK_SCRIPT_URL } from "../work/work-api.ts";
import type { Browser } from "./browser.ts";
import { Dialogs, unlessDialog } from "./dialogs.ts";
import type { Frame } from "./frame.ts";
import type { ContextOptions, StorageState } from "./options.ts";
import { REPORT_NAME } from "./page-api.ts";
import { Page } from "./page.ts";
import { injectedSource, worldScript } from "./world.ts";

type PageHook = (page: Page) => Promise<unknown> | void;

/** A hook that fails must not break the tab. */
const callHook = (hook: PageHook, page: Page): void => void new Promise((done) => done(hook(page))).catch(() => {});

/** One user's browser: its tabs, and all that is in force in them from their first request. */
export class BrowserContext {
  readonly browser: Browser;
  readonly driver: ContextDriver;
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
  readonly clipboard: TestClipboard;
  /** Open tabs, oldest first. */
  readonly pages: Page[] = [];
  /** The http(s) origins whose documents were loaded. */
  readonly origins: Set<string> = new Set();
  /** The stored cookies that the browser did not keep, each by its name and domain. */
  readonly droppedCookies: string[] = [];
  /** Set once something has been recorded. */
  camera: Camera | undefined;
  /** Set while a person's steps are being recorded. */
  onRecorded: ((report: RecordingReport, frame: Frame) => void) | undefined;
  readonly #pageHooks: PageHook[] = [];
  #current: Page | undefined;
  #opening: Promise<Page> | undefined;
  #refusedPages = 0;
  #initScripts = 0;

  constructor(browser: Browser, driver: ContextDriver, options: ContextOptions) {
    this.browser = browser;
    this.driver = driver;
    this.options = options;
    this.dialogs = new Dialogs(options.redactor, this.changes);
    this.console = new ConsoleLog();
    this.requests = new RequestLog(this);
    this.interceptor = new Interceptor(this);
    this.emulator = new Emulator(this);
    this.clock = new Clock(this);
    this.clipboard = options.clipboard ?? { parts: [] };
    this.downloads = new Downloads(this);
  }

  async start(deadline: Deadline): Promise<this> {
    const { requests, downloads, interceptor, emulator } = this;
    const setup: ContextSetup = {
      device: emulator.device,
      downloadFolder: downloads.folder,
      worldScript: worldScript(this.options),
      reportName: REPORT_NAME,
      ignoresCertificates: this.options.http?.ignore_https_errors ?? false,
      hasCredentials: this.options.http?.auth !== undefined,
    };
    const events: ContextEvents = {
      tabOpened: (tab) => this.#adopt(tab),
      logged: (message) => this.console.add(message),
      downloadChanged: (download) => downloads.changed(download),
      credentialsFor: (url) => credentialsFor(this.options.http, url),
      credentialsRefused: (url) =>
        interceptor.warn(`${new URL(url).origin} refused the username and password of http.auth`),
      network: requests,
      requestPaused: (request) => interceptor.decide(request),
    };
    await Promise.all([this.driver.start(setup, events), interceptor.update(), emulator.start()]);
    if (this.options.storage) await restoreStorage(this, this.options.storage, deadline);
    const source = `${injectedSource("work")}\n//# sourceURL=${WORK_SCRIPT_URL}`;
    await this.driver.setStartScript("clipboard", { source: injectedSource("clipboard"), world: "page" });
    if (this.options.followsWork) await this.driver.setStartScript("work", { source, world: "page" });
    return this;
  }

  /** @deprecated Only raw protocol commands need it. */
  get id(): string | undefined {
    return this.driver.id;
  }

  /** Set when the browser is gone. */
  get broken(): SnaprefError | undefined {
    return this.browser.driver.ended;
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
    const page = this.#current ?? (await deadline.race(this.#opening ?? this.newPage(deadline)));
    // A tab behind a dialog stays where it is, and the step says what is wrong with one that has ended.
    if (page.driver.comeToFront && !this.dialogs.current)
      await deadline.race(page.driver.comeToFront().catch(() => {}));
    return page;
  }

  /** Opens a tab and makes it the current one. */
  async newPage(deadline: Deadline): Promise<Page> {
    const { limits } = this.options;
    if (this.pages.length >= limits.maxPages)
      throw limitError("maxPages", limits, `this would be tab ${this.pages.length + 1}`);
    deadline.waitingFor("a new tab");
    const id = await deadline.race(this.driver.newTab());
    const page = await this.changes.until(deadline, () => {
      if (this.broken) throw this.broken;
      return this.pages.find((open) => open.id === id);
    });
    await deadline.race(page.prepared);
    if (page.ended) throw page.ended;
    this.#makeCurrent(page);
    return page;
  }

  /** The title of each tab, even of one that is busy or shows a dialog. */
  async titles(): Promise<Map<Page, string>> {
    const titles = await this.driver.titles();
    return new Map(this.pages.map((page) => [page, titles.get(page.id) ?? ""]));
  }

  select(page: Page): void {
    this.#makeCurrent(page);
    page.driver.activate();
  }

  /** When the current tab closes, its opener takes over, as in a browser. */
  forget(page: Page): void {
    if (this.pages.includes(page)) this.pages.splice(this.pages.indexOf(page), 1);
    if (this.#current === page)
      this.#makeCurrent(this.pages.find((open) => open.id === page.openerId) ?? this.pages.at(-1));
  }

  #makeCurrent(page: Page | undefined): void {
    this.#current = page;
    this.camera?.follow(page);
  }

  #adopt(tab: TabDriver): TabEvents | undefined {
    if (this.pages.length >= this.options.limits.maxPages) {
      this.#refusedPages++;
      return undefined;
    }
    const page = new Page(this, tab);
    this.pages.push(page);
    this.changes.notify();
    for (const hook of this.#pageHooks) callHook(hook, page);
    return page.listeners();
  }

  /** Calls `hook` for each open tab, and for each later one before it runs any script. */
  onPage(hook: PageHook): void {
    this.#pageHooks.push(hook);
    for (const page of this.pages) callHook(hook, page);
  }

  /** Runs `source` in every later document, before the page's own scripts. */
  async addInitScript(source: string): Promise<void> {
    const script = { source, world: "page", onlyLater: true } as const;
    await this.dialogs.race(this.driver.setStartScript(`init ${this.#initScripts++}`, script));
  }

  noteOrigin(origin: string): void {
    if (/^https?:/.test(origin)) this.origins.add(origin);
  }

  /** Page text for a message: masked, then cut. */
  show(text: string, max = 120): string {
    return cut(this.options.redactor.text(text), max);
  }

  showUrl(url: string): string {
    return cut(this.options.redactor.url(url), LONGEST_SHOWN_URL);
  }

  evidence(): PageEvidence {
    const [console, requests] = [this.console.evidence(this), this.requests.evidence()];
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
      ...this.interceptor.warnings(),
      ...this.droppedCookies.map(
        (cookie) => `the browser did not keep the stored cookie ${cookie}; check its sameSite, secure and domain`,
      ),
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

  /** Ends its tabs and wipes it for a later test. Gives the reason if it cannot be kept. `close` must follow. */
  async keep(): Promise<string | undefined> {
    const { reuse } = this.driver;
    if (!reuse) return "only a Headless Shell that snapref has launched can wipe one";
    if (this.dialogs.current) return "a dialog was still open";
    this.camera?.discard();
    return reuse.keep();
  }

  async close(): Promise<void> {
    this.camera?.discard();
    await this.driver.close();
    this.interceptor.dispose();
  }
}
