// Follows what a test touches in its context, to know what must be wiped, and whether that is enough.
import type { Protocol } from "devtools-protocol";
import { Signal } from "../../../base/index.ts";
import type { TargetKind } from "../context/context.ts";
import type { CdpSession } from "../session.ts";

/** Wiping more than this costs as much as a new context. */
const MOST_STORAGE_KEYS = 40;

/** The browser remembers what these headers ask for, and has no command to forget it. */
const REMEMBERED_HEADER =
  /^(accept-ch|critical-ch|nel|report-to|reporting-endpoints|set-login|use-as-dictionary|secure-session-.*|sec-private-state-token|attribution-reporting-.*|observe-browsing-topics)$/i;

/** Requests of these types end with their page. Any other may be answered later, and set a cookie then. */
const ENDS_WITH_PAGE = /^(Document|Stylesheet|Script|Font|Media|TextTrack|Manifest|XHR|EventSource|Preflight)$/;

const BINDING = "snaprefOutlivesPage";

/** The protocol does not say which fetches are `keepalive`, and shows a `fetchLater` only once its page has gone. */
const WATCH_FETCHES = `{
  const tell = globalThis.${BINDING};
  delete globalThis.${BINDING};
  const Address = URL;
  const addressOf = (asked) => {
    try { return new Address(asked.url ?? asked, document.baseURI).href; } catch { return ""; }
  };
  for (const name of tell ? ["fetch", "fetchLater"] : [])
    if (globalThis[name]) globalThis[name] = new Proxy(globalThis[name], {
      apply(call, self, given) {
        if (name === "fetchLater") tell(name);
        else if (given[1]?.keepalive || given[0]?.keepalive) tell(addressOf(given[0]));
        return Reflect.apply(call, self, given);
      },
    });
}`;

const pathOf = (url: string): string => URL.parse(url)?.pathname ?? "";

export interface Target {
  session: CdpSession;
  info: Protocol.Target.TargetInfo;
}

export const RAW_PROTOCOL = "a verb used the browser's own protocol";

export class Footprint {
  /** Why the context cannot be proved clean. It completes "the context was not kept, because". */
  doubt: string | undefined;
  hadWorkers = false;
  hadDedicatedWorkers = false;
  /** Fires when a request has been answered. */
  readonly changes: Signal = new Signal();
  /** The origin of each document, and its site. */
  readonly #sites = new Map<string, string>();
  readonly #topSites = new Set<string>();
  #hasFrames = false;
  /** A popup or a blob page has the site of whatever made it. */
  #mayBeAnyTop = false;
  #tabs = 0;
  /** The requests that have no answer yet. For a page's own `fetch`, the path that it first asked for. */
  readonly #unanswered = new Map<string, string | undefined>();
  /** The paths that were fetched with `keepalive`. An empty one stands for any. */
  readonly #keptAlive = new Set<string>();
  /** The tabs, and the workers that can outlive them. */
  readonly #targets = new Set<Target>();

  distrust(why: string): void {
    this.doubt ??= why;
  }

  /** Whether a request that may outlive its page has no answer yet. */
  get awaitsAnswer(): boolean {
    return [...this.#unanswered.values()].some(
      (path) => path === undefined || this.#keptAlive.has(path) || this.#keptAlive.has(""),
    );
  }

  /**
   * Chrome keeps a frame's storage apart for each site that embeds it, and for a frame within another site's frame. This
   * gives every key that the origins could have had, in Chrome's own notation.
   */
  storageKeys(): string[] {
    const tops = this.#mayBeAnyTop ? new Set(this.#sites.values()) : this.#topSites;
    const keys = [...this.#sites].flatMap(([origin, site]) => [
      `${origin}/`,
      ...[...(this.#hasFrames ? tops : [])].map((top) => (top === site ? `${origin}/^31` : `${origin}/^0${top}`)),
    ]);
    if (keys.length <= MOST_STORAGE_KEYS) return keys;
    this.distrust("it showed pages of too many origins");
    return [];
  }

  noteTarget(target: Target): void {
    const { session, info } = target;
    this.hadDedicatedWorkers ||= info.type === "worker";
    if (info.type === "worker") return;
    this.#targets.add(target);
    session.onEnd(() => {
      // The requests that a page sends as it is closed are not told of.
      if (this.#targets.delete(target) && info.type === "page") this.distrust("a tab closed or crashed before the end");
    });
  }

  /** The caller ends them. */
  handOverTargets(): Target[] {
    const targets = [...this.#targets];
    this.#targets.clear();
    return targets;
  }

  /** Call while the target is paused. */
  follow(session: CdpSession, kind: TargetKind): Promise<unknown> {
    if (kind === "iframe") this.distrust("a frame ran in a process of its own");
    this.#followRequests(session, kind);
    this.hadWorkers ||= kind === "worker";
    if (kind === "worker") return Promise.resolve();
    if (kind === "page" && ++this.#tabs > 1) this.#mayBeAnyTop = true;
    session.on("Page.frameNavigated", ({ frame }) => this.#noteDocument(frame));
    session.on("Runtime.bindingCalled", ({ name, payload }) => {
      if (name !== BINDING) return;
      if (payload === "fetchLater") this.distrust("a page called fetchLater");
      else this.#keptAlive.add(pathOf(payload));
    });
    return Promise.all([
      session.send("Runtime.addBinding", { name: BINDING }),
      session.send("Page.addScriptToEvaluateOnNewDocument", { source: WATCH_FETCHES, runImmediately: true }),
    ]);
  }

  #noteDocument({ url, domainAndRegistry, parentId, unreachableUrl }: Protocol.Page.Frame): void {
    this.#hasFrames ||= parentId !== undefined;
    this.#mayBeAnyTop ||= parentId === undefined && url.startsWith("blob:");
    // These have no storage, or that of a document which was noted before them.
    if (unreachableUrl !== undefined || /^(about|data|blob):/.test(url)) return;
    if (!/^https?:/.test(url)) return this.distrust("it showed a page that is not served over HTTP");
    const { origin, protocol, hostname } = new URL(url);
    const site = `${protocol}//${domainAndRegistry || hostname}`;
    this.#sites.set(origin, site);
    if (parentId === undefined) this.#topSites.add(site);
  }

  #followRequests(session: CdpSession, kind: TargetKind): void {
    const answered = (requestId: string): void => {
      if (this.#unanswered.delete(requestId)) this.changes.notify();
    };
    session.on("Network.requestWillBeSent", ({ requestId, request, type, redirectResponse }) => {
      this.#noteAddress(request.url);
      this.#noteHeaders(redirectResponse?.headers ?? {});
      if (!/^https?:/.test(request.url) || ENDS_WITH_PAGE.test(type ?? "") || this.#unanswered.has(requestId)) return;
      const isOwnFetch = type === "Fetch" && kind !== "worker";
      this.#unanswered.set(requestId, isOwnFetch && !redirectResponse ? pathOf(request.url) : undefined);
    });
    session.on("Fetch.authRequired", () => this.distrust("a server asked for a username and a password"));
    session.on("Network.webSocketCreated", ({ url }) => this.#noteAddress(url));
    session.on("Network.responseReceived", ({ requestId, response }) => {
      this.#noteHeaders(response.headers);
      answered(requestId);
    });
    // This comes also when the page has been left.
    session.on("Network.responseReceivedExtraInfo", ({ requestId, headers, statusCode }) => {
      this.#noteHeaders(headers);
      if (statusCode < 300 || statusCode >= 400) answered(requestId);
    });
    // What is called cancelled may only have lost its page.
    session.on("Network.loadingFailed", ({ requestId, canceled }) => canceled || answered(requestId));
  }

  #noteAddress(url: string): void {
    if (/^\w+:\/\/[^/?#]*@/.test(url)) this.distrust("an address held a username or a password");
  }

  #noteHeaders(headers: Protocol.Network.Headers): void {
    const name = Object.keys(headers).find((each) => REMEMBERED_HEADER.test(each));
    if (name) this.distrust(`the browser remembers the header ${name.toLowerCase()}`);
  }
}
