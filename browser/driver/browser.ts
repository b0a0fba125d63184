// What a driver must do for a browser and its contexts. Members marked `?` are abilities that a browser may lack.
// A driver sets no time limits on what it is asked: the caller has a deadline, and knows about open dialogs.
import type { SnaprefError } from "../../base/index.ts";
import type { ConsoleEntry } from "../evidence/evidence.ts";
import type { Cookie, Emulation } from "../model/options.ts";
import type { BrowserName } from "./abilities.ts";
import type { CoverageWatcher } from "./coverage.ts";
import type { Credentials, FailureKind, NetworkEvents, PausedRequest } from "./network.ts";
import type { RawProtocol, TabDriver, TabEvents } from "./tab.ts";

export interface BrowserDriver {
  readonly name: BrowserName;
  readonly userAgent: string;
  /** It may be on another machine, which does not share our files. */
  readonly remote: boolean;
  /** For a browser that follows requests outside the page: how far its events may be from what the page has seen. */
  readonly requestLagMs?: number;
  /** What this browser calls a network failure, for those that our proxy meets in its place. */
  readonly failureNames: Partial<Record<FailureKind, string>>;
  /** Why the connection has ended, once it has. `closed` resolves with the same error. */
  readonly ended: SnaprefError | undefined;
  readonly closed: Promise<SnaprefError>;
  newContext(needs: ContextNeeds): Promise<ContextDriver>;
  /** As `newContext`, but it may be one that an earlier test had, with nothing of that test left but compiled code. */
  reusableContext?(needs: ContextNeeds): Promise<ContextDriver>;
  readonly spares?: SpareContexts;
  /** The context of the profile on disk. Its cookies can be used without starting it. */
  profileContext(): ContextDriver;
  /** The browser's own protocol, which only users' verbs use. */
  readonly protocol?: RawProtocol;
  ping(): Promise<unknown>;
  disconnect(): void;
}

/** Contexts that are made ahead of need, and then handed out in place of new ones. */
export interface SpareContexts {
  /** Only the first order counts, and only before any context has been asked for: later the CPU has no time to spare. */
  order(count: number): void;
  /** Ends those that are left, so that the next context shows whether the browser can still make one. */
  discard(): void;
}

export interface ContextNeeds extends Pick<ContextSetup, "ignoresCertificates"> {
  /** It carries all of the context's traffic, loopback included. */
  proxy?: string;
}

/** How a context goes from one test to the next. */
export interface Reuse {
  /** An earlier test had it. */
  readonly wasKept: boolean;
  /**
   * Call before `close`. It ends the tabs and wipes the context for a later test. If it cannot prove that nothing is
   * left, it says why, and `close` ends the context as usual. It never rejects.
   */
  keep(): Promise<string | undefined>;
}

/** Whatever is set here holds in every tab, frame and worker, also in later ones, from their first request. */
export interface ContextDriver {
  /** What the browser calls it. The profile's own context may have no id. */
  readonly id: string | undefined;
  /** Only a `reusableContext` may have it. */
  readonly reuse?: Reuse;
  start(setup: ContextSetup, events: ContextEvents): Promise<unknown>;
  /** Opens an empty tab and gives its id. The tab itself arrives through `tabOpened`. */
  newTab(): Promise<string>;
  /** By tab id. A tab that is busy or shows a dialog must not hold up the answer. */
  titles(): Promise<Map<string, string>>;
  resize(viewport: Viewport): Promise<unknown>;
  /** Changes what open and later documents believe. */
  emulate(changes: Partial<EmulatedDevice>): Promise<unknown>;
  /** False if the browser has no permission of that name. */
  grant(permission: string): Promise<boolean>;
  setOffline(offline: boolean): Promise<unknown>;
  /** Which requests wait for `requestPaused`. With `all`, the cache answers none; with `sent`, it may. */
  intercept(scope: InterceptScope): Promise<unknown>;
  /** Adds, replaces or removes a script that runs first in each new document. A new name may run in open ones too. */
  setStartScript(name: string, script: StartScript | undefined): Promise<unknown>;
  /** A cookie may carry further fields of the driver's own, which `setCookies` takes back. */
  cookies(): Promise<Cookie[]>;
  /** False if the browser refuses any as malformed. It may also drop a cookie without a word. */
  setCookies(cookies: Cookie[]): Promise<boolean>;
  /** Stores a cookie as if `url` had sent it. One that the browser would refuse from a server is dropped. */
  receiveCookie(url: string, cookie: Omit<Cookie, "domain"> & { domain?: string }): Promise<unknown>;
  /** Returns a function that hands `watcher` the counts since it was last called. */
  startCoverage?(watcher: CoverageWatcher): () => Promise<unknown>;
  /** Ends its tabs, and deletes the downloads that were not moved away. It never rejects. */
  close(): Promise<void>;
}

export type InterceptScope = "none" | "documents" | "sent" | "all";

export interface Viewport {
  width: number;
  height: number;
  mobile: boolean;
}

export interface EmulatedDevice
  extends
    Viewport,
    Pick<
      Emulation,
      "touch" | "locale" | "timezone" | "geolocation" | "color_scheme" | "reduced_motion" | "forced_colors" | "media"
    > {
  device_scale_factor: number;
  /** Undefined keeps the browser's own. */
  userAgent: string | undefined;
  /** Comes with `userAgent`. */
  system?: DeviceSystem;
}

/** What a phone or a tablet says of itself in client hints. */
export interface DeviceSystem {
  platform: string;
  version: string;
  model: string;
}

export interface ContextSetup {
  device: EmulatedDevice;
  /** An absolute path. */
  downloadFolder: string;
  /** Runs in our isolated world at the start of every document, before any other start script. */
  worldScript: string;
  /** The name of a global function in that world, whose one text argument arrives as a tab's `reported` event. */
  reportName: string;
  ignoresCertificates: boolean;
  /** Whether `credentialsFor` is asked, which it is only about requests that are intercepted. */
  hasCredentials: boolean;
}

export interface StartScript {
  source: string;
  world: "page" | "isolated";
  /** It must not run in the documents that are open now. */
  onlyLater?: boolean;
}

export interface ContextEvents {
  /** Comes before any other event of the tab. Without listeners in return, the driver closes the tab. */
  tabOpened(tab: TabDriver): TabEvents | undefined;
  logged(message: ConsoleMessage): void;
  /** Comes when a download begins, and after each change of its fields. */
  downloadChanged(download: Download): void;
  requestPaused(request: PausedRequest): void;
  /** A server has asked who is there. */
  credentialsFor(url: string): Credentials | undefined;
  credentialsRefused(url: string): void;
  network: NetworkEvents;
}

export interface ConsoleMessage extends Omit<ConsoleEntry, "text"> {
  /** Each argument as text. */
  values: string[];
  /** The first argument is a string, whose `%s` and the like have not been filled. */
  hasFormat?: boolean;
}

export interface Download {
  /** The name that the site suggests. */
  readonly name: string;
  readonly frameId: string;
  readonly state: "running" | "completed" | "cancelled";
  /** The file is known to have at least this size. */
  readonly bytes: number;
  /** Where the browser has put it, once it is completed. */
  readonly file: string;
  cancel(): void;
}
