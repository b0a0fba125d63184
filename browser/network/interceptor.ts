import { STATUS_CODES } from "node:http";
import type { Protocol } from "devtools-protocol";
import type { CdpSession } from "../cdp/session.ts";
import type { BrowserContext } from "../model/context.ts";
import type { Refusal } from "./origins.ts";
import { urlGlob } from "./url-glob.ts";

export interface Mock {
  /** A URL glob. */
  url: string;
  method?: string;
  status: number;
  headers: Record<string, string>;
  body: Buffer;
  delayMs?: number;
  abort?: boolean;
  times?: number;
}

interface ActiveMock extends Mock {
  matches(url: string): boolean;
  used: number;
}

type Paused = Protocol.Fetch.RequestPausedEvent;

const headerOf = ({ request }: Paused, name: string): string | undefined =>
  Object.entries(request.headers).find(([key]) => key.toLowerCase() === name)?.[1];

/** A mock stands in for a server that the page may call, so it answers cross-origin requests as one. */
function corsHeaders(paused: Paused): Record<string, string> {
  const origin = headerOf(paused, "origin");
  return origin ? { "access-control-allow-origin": origin, "access-control-allow-credentials": "true" } : {};
}

/** Mocks, being offline, and the rule on which documents a tab may load. Requests are paused only while one needs it. */
export class Interceptor {
  readonly #context: BrowserContext;
  readonly #listening = new WeakSet<CdpSession>();
  readonly #timers = new Set<NodeJS.Timeout>();
  #mocks: ActiveMock[] = [];
  #offline = false;
  /** Why the newest refused document was refused. */
  lastRefusal: Refusal | undefined;

  constructor(context: BrowserContext) {
    this.#context = context;
  }

  get isMocking(): boolean {
    return this.#mocks.length > 0;
  }

  get offline(): boolean {
    return this.#offline;
  }

  /** Puts a mock in force, ahead of older ones. Returns a function that takes it away. */
  async add(mock: Mock): Promise<() => Promise<void>> {
    const active = { ...mock, matches: urlGlob(mock.url), used: 0 };
    this.#mocks.unshift(active);
    if (this.#mocks.length === 1) await this.#context.inEverySession((session) => this.#intercept(session));
    return async () => {
      this.#mocks = this.#mocks.filter((other) => other !== active);
      if (this.#mocks.length === 0) await this.#context.inEverySession((session) => this.#intercept(session));
    };
  }

  async setOffline(offline: boolean): Promise<void> {
    this.#offline = offline;
    await this.#context.inEverySession((session) => this.#emulateConnection(session));
  }

  applyTo(session: CdpSession): Promise<unknown> {
    const needed = this.#mocks.length > 0 || this.#context.options.refuseDocument;
    return Promise.all([needed && this.#intercept(session), this.#offline && this.#emulateConnection(session)]);
  }

  unusedMocks(): string[] {
    return this.#mocks
      .filter(({ used }) => used === 0)
      .map(({ method, url }) => [method, this.#context.showUrl(url)].filter(Boolean).join(" "))
      .reverse();
  }

  dispose(): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }

  /** Deprecated, but the two calls that succeed it are experimental, and missing from older browsers. */
  #emulateConnection(session: CdpSession): Promise<unknown> {
    return session.send("Network.emulateNetworkConditions", {
      offline: this.#offline,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput: -1,
    });
  }

  #intercept(session: CdpSession): Promise<unknown> {
    if (!this.#listening.has(session)) session.on("Fetch.requestPaused", (paused) => this.#decide(session, paused));
    this.#listening.add(session);
    const mocking = this.#mocks.length > 0;
    const documents = this.#context.options.refuseDocument && [{ resourceType: "Document" as const }];
    const patterns = mocking ? [{ urlPattern: "*" }] : documents;
    // What the cache answers is never paused.
    const cache = session.send("Network.setCacheDisabled", { cacheDisabled: mocking });
    return Promise.all([cache, patterns ? session.send("Fetch.enable", { patterns }) : session.send("Fetch.disable")]);
  }

  #decide(session: CdpSession, paused: Paused): void {
    const { requestId, request, resourceType, frameId } = paused;
    const isTab = resourceType === "Document" && this.#context.pages.some((page) => page.targetId === frameId);
    const refusal = isTab ? this.#context.options.refuseDocument?.(request.url) : undefined;
    if (refusal !== undefined) {
      this.lastRefusal = refusal;
      return session.post("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
    }
    const asksFor = request.method === "OPTIONS" ? headerOf(paused, "access-control-request-method") : undefined;
    const mock = this.#mocks.find(
      (candidate) =>
        candidate.used < (candidate.times ?? Infinity) &&
        (candidate.method ?? asksFor ?? request.method).toUpperCase() === (asksFor ?? request.method).toUpperCase() &&
        candidate.matches(request.url),
    );
    if (!mock) return session.post("Fetch.continueRequest", { requestId });
    if (asksFor) {
      const allowed = {
        "access-control-allow-methods": asksFor,
        "access-control-allow-headers": headerOf(paused, "access-control-request-headers") ?? "",
      };
      return this.#fulfil(session, paused, { ...mock, status: 204, headers: allowed, body: Buffer.alloc(0) });
    }
    mock.used++;
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      const logged = this.#context.requests.find(paused.networkId);
      if (logged) logged.mocked = true;
      if (mock.abort) session.post("Fetch.failRequest", { requestId, errorReason: "Failed" });
      else this.#fulfil(session, paused, mock);
    }, mock.delayMs ?? 0);
    this.#timers.add(timer);
  }

  #fulfil(session: CdpSession, paused: Paused, { status, headers, body }: Mock): void {
    session.post("Fetch.fulfillRequest", {
      requestId: paused.requestId,
      responseCode: status,
      // Chrome refuses a status that it has no phrase for.
      responsePhrase: STATUS_CODES[status] ?? "Mocked",
      responseHeaders: Object.entries({ ...corsHeaders(paused), ...headers }).map(([name, value]) => ({ name, value })),
      body: body.toString("base64"),
    });
  }
}
