import { messageOf, textOf } from "../../base/index.ts";
import { requireAbility } from "../driver/abilities.ts";
import type { InterceptScope } from "../driver/browser.ts";
import type { WholeAnswer, PausedAnswer, PausedRequest } from "../driver/network.ts";
import type { BrowserContext } from "../model/context.ts";
import { headerOf, isRedirect, lowerCased, withHeaders, withoutTransport } from "./headers.ts";
import { accessHeaders, headersFor, sendsAnything } from "./http-access.ts";
import { type Mock, Mocks, preflightMethod } from "./mocks.ts";
import type { Refusal } from "./origins.ts";

const NOTHING = Buffer.alloc(0);
const MOST_WARNINGS = 10;

/** A mock stands in for a server that the page may call, so it answers cross-origin requests as one. */
function corsHeaders(paused: PausedRequest): Record<string, string> {
  const origin = headerOf(paused, "origin");
  return origin ? { "access-control-allow-origin": origin, "access-control-allow-credentials": "true" } : {};
}

/**
 * Mocks, added headers, being offline, and the rule on which documents a tab may load. Requests are paused only while
 * one of these needs it.
 */
export class Interceptor {
  readonly #context: BrowserContext;
  readonly #timers = new Set<NodeJS.Timeout>();
  readonly #mocks = new Mocks();
  /** By request id, the mock that is to see the answer at the end of a redirect. */
  readonly #redirected = new Map<string | undefined, Mock>();
  readonly #warnings = new Set<string>();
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

  /** Those in force, newest first. */
  get mocks(): readonly Mock[] {
    return this.#mocks.all;
  }

  /** Puts a mock in force, ahead of older ones. Returns a function that takes it away without a trace. */
  async add(mock: Mock): Promise<() => Promise<void>> {
    if (mock.change) requireAbility(this.#context.browser.name, "changedAnswers");
    const active = this.#mocks.add(mock);
    if (this.mocks.length === 1) await this.#context.dialogs.race(this.update());
    return () => this.remove([active], { forget: true });
  }

  async remove(mocks: readonly Mock[], options?: { forget: boolean }): Promise<void> {
    this.#mocks.remove(mocks, options);
    // The browser lets every paused request go when it stops pausing, also those that a delay is holding.
    if (this.mocks.length === 0 && this.#timers.size === 0) await this.#context.dialogs.race(this.update());
  }

  async setOffline(offline: boolean): Promise<void> {
    this.#offline = offline;
    await this.#context.dialogs.race(this.#context.driver.setOffline(offline));
  }

  /** Has the browser pause the requests that need a decision from now on. */
  update(): Promise<unknown> {
    return this.#context.driver.intercept(this.#scope());
  }

  #scope(): InterceptScope {
    const { http, refuseDocument } = this.#context.options;
    if (this.mocks.length > 0) return "all";
    if (sendsAnything(http)) return "sent";
    return refuseDocument ? "documents" : "none";
  }

  describe({ method, url, match }: Mock): string {
    const part =
      match !== undefined && `with ${this.#context.show(textOf(this.#context.options.redactor.value(match)))}`;
    return [method, this.#context.showUrl(url), part].filter(Boolean).join(" ");
  }

  unusedMocks(): string[] {
    return this.#mocks.unused.map((mock) => this.describe(mock));
  }

  warnings(): string[] {
    return [...this.unusedMocks().map((mock) => `the mock for ${mock} never matched a request`), ...this.#warnings];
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
    const asksFor = preflightMethod(request);
    if (asksFor) return this.#preflight(request, asksFor);
    const following = this.#redirected.get(request.id);
    this.#redirected.delete(request.id);
    if (following) return this.#send(request, following);
    const { mock, replayed } = this.#mocks.take(request) ?? {};
    if (!mock) return this.#send(request);
    const key = `${request.method} ${request.url}`;
    if (mock.delayMs) this.delayed.push(key);
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      if (mock.delayMs) this.delayed.splice(this.delayed.indexOf(key), 1);
      if (mock.pass) this.#send(request, mock);
      else this.#answer(request, mock, replayed);
    }, mock.delayMs ?? 0);
    this.#timers.add(timer);
  }

  #preflight(request: PausedRequest, method: string): void {
    if (!this.#mocks.answersPreflight(request.url, method)) return this.#send(request);
    const allowed = {
      "access-control-allow-methods": method,
      "access-control-allow-headers": headerOf(request, "access-control-request-headers") ?? "",
    };
    request.answer({ status: 204, headers: { ...corsHeaders(request), ...allowed }, body: NOTHING });
  }

  #answer(request: PausedRequest, mock: Mock, replayed: WholeAnswer | undefined): void {
    const isLacking = mock.replay && !replayed;
    if (isLacking) {
      const what = `${this.#shown(request)}${request.body ? " with the body that was sent" : ""}`;
      this.warn(`${mock.source} has no answer to ${what}, so it failed: record it again with --update-baselines`);
    }
    const { status = 200, headers, body = NOTHING } = replayed ?? mock;
    const fails = mock.abort || isLacking;
    this.#context.requests.noteMocked(request.id, fails ? undefined : body);
    if (fails) return request.fail("other");
    request.answer({ status, headers: { ...corsHeaders(request), ...headers }, body });
  }

  /** Each hop of a redirect comes here by itself, so added headers never follow one to another origin. */
  #send(request: PausedRequest, mock?: Mock): void {
    const { http } = this.#context.options;
    const own = lowerCased(request.headers);
    // Chrome does not always ask for credentials on behalf of what another site embeds.
    const isUnasked = http?.auth !== undefined && own.authorization === undefined && this.#isEmbedded(request);
    const added = (isUnasked ? accessHeaders : headersFor)(http, request.url);
    request.proceed({
      headers: Object.keys(added).length > 0 ? withHeaders(own, added) : undefined,
      onAnswer: mock?.change && ((paused) => void this.#change(paused, request, mock)),
    });
  }

  /** Whether a document of another origin stands between the request and its tab. */
  #isEmbedded({ frameId, type, url }: PausedRequest): boolean {
    const own = this.#context.pages.flatMap(({ frames }) => frames.all()).find(({ id }) => id === frameId);
    const origin = `${new URL(url).origin}/`;
    for (let frame = type === "Document" ? own?.parent : own; frame; frame = frame.parent)
      if (/^https?:/.test(frame.url) && !frame.url.startsWith(origin)) return true;
    return false;
  }

  async #change(paused: PausedAnswer, request: PausedRequest, mock: Mock): Promise<void> {
    // A stream has no end to wait for.
    if (headerOf(paused, "content-type")?.startsWith("text/event-stream")) return paused.proceed();
    if (isRedirect(paused)) this.#redirected.set(request.id, mock);
    const body = isRedirect(paused) ? NOTHING : await paused.read();
    let changed: WholeAnswer | undefined;
    try {
      changed =
        body && mock.change?.({ status: paused.status, headers: withoutTransport(paused.headers), body }, request);
    } catch (error) {
      this.warn(
        `the mock for ${this.describe(mock)} left the answer to ${this.#shown(request)} as it was: ${messageOf(error)}`,
      );
    }
    if (!changed) return paused.proceed();
    this.#context.requests.noteMocked(request.id, changed.body);
    request.answer(changed);
  }

  #shown({ method, url }: PausedRequest): string {
    return `${method} ${this.#context.showUrl(url)}`;
  }

  warn(text: string): void {
    if (this.#warnings.size < MOST_WARNINGS) this.#warnings.add(text);
  }
}
