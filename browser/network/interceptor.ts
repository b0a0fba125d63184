import type { PausedRequest } from "../driver/network.ts";
import type { BrowserContext } from "../model/context.ts";
import type { Refusal } from "./origins.ts";
import { headerOf } from "./request-log.ts";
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

/** A mock stands in for a server that the page may call, so it answers cross-origin requests as one. */
function corsHeaders(paused: PausedRequest): Record<string, string> {
  const origin = headerOf(paused, "origin");
  return origin ? { "access-control-allow-origin": origin, "access-control-allow-credentials": "true" } : {};
}

/** Mocks, being offline, and the rule on which documents a tab may load. Requests are paused only while one needs it. */
export class Interceptor {
  readonly #context: BrowserContext;
  readonly #timers = new Set<NodeJS.Timeout>();
  #mocks: ActiveMock[] = [];
  #offline = false;
  /** Why the newest refused document was refused. */
  lastRefusal: Refusal | undefined;
  /** The method and URL of each request whose answer a mock is holding back on purpose. */
  readonly delayed: string[] = [];

  constructor(context: BrowserContext) {
    this.#context = context;
  }

  get offline(): boolean {
    return this.#offline;
  }

  /** Puts a mock in force, ahead of older ones. Returns a function that takes it away. */
  async add(mock: Mock): Promise<() => Promise<void>> {
    const active = { ...mock, matches: urlGlob(mock.url), used: 0 };
    this.#mocks.unshift(active);
    if (this.#mocks.length === 1) await this.#context.dialogs.race(this.update());
    return async () => {
      this.#mocks = this.#mocks.filter((other) => other !== active);
      if (this.#mocks.length === 0) await this.#context.dialogs.race(this.update());
    };
  }

  async setOffline(offline: boolean): Promise<void> {
    this.#offline = offline;
    await this.#context.dialogs.race(this.#context.driver.setOffline(offline));
  }

  /** Has the browser pause the requests that need a decision from now on. */
  update(): Promise<unknown> {
    const { driver, options } = this.#context;
    return driver.intercept(this.#mocks.length > 0 ? "all" : options.refuseDocument ? "documents" : "none");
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

  decide(request: PausedRequest): void {
    const isTab = request.type === "Document" && this.#context.pages.some(({ id }) => id === request.frameId);
    const refusal = isTab ? this.#context.options.refuseDocument?.(request.url) : undefined;
    if (refusal !== undefined) {
      this.lastRefusal = refusal;
      return request.fail("blocked");
    }
    const asksFor = request.method === "OPTIONS" ? headerOf(request, "access-control-request-method") : undefined;
    const mock = this.#mocks.find(
      (candidate) =>
        candidate.used < (candidate.times ?? Infinity) &&
        (candidate.method ?? asksFor ?? request.method).toUpperCase() === (asksFor ?? request.method).toUpperCase() &&
        candidate.matches(request.url),
    );
    if (!mock) return request.proceed();
    if (asksFor) {
      const allowed = {
        "access-control-allow-methods": asksFor,
        "access-control-allow-headers": headerOf(request, "access-control-request-headers") ?? "",
      };
      return request.answer({ status: 204, headers: { ...corsHeaders(request), ...allowed }, body: Buffer.alloc(0) });
    }
    mock.used++;
    const key = `${request.method} ${request.url}`;
    if (mock.delayMs) this.delayed.push(key);
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      if (mock.delayMs) this.delayed.splice(this.delayed.indexOf(key), 1);
      const logged = this.#context.requests.find(request.id);
      if (logged) logged.mocked = true;
      if (mock.abort) request.fail("other");
      else request.answer({ ...mock, headers: { ...corsHeaders(request), ...mock.headers } });
    }, mock.delayMs ?? 0);
    this.#timers.add(timer);
  }
}
