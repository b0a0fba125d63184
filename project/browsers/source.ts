import { Deadline, Signal, SnaprefError } from "../../base/index.ts";
import {
  Browser,
  browserAt,
  type BrowserContext,
  connectTo,
  type ContextOptions,
  type FilteringProxy,
  type HttpSettings,
  type LaunchOptions,
  type Onward,
  type OriginRules,
  readProxy,
} from "../../browser/index.ts";
import { type BrowserChoice, launchChosen, type LaunchedBrowser, portRefusal } from "./launch.ts";

/** A browser that takes longer than this to answer is frozen. */
export const ANSWER_TIMEOUT_MS = 30_000;
const TRIES = 4;

/** A connected browser, and how to let go of it. */
export interface BrowserLink {
  browser: Browser;
  /** Set when this process launched it. */
  launched?: LaunchedBrowser;
  close(): Promise<void>;
}

interface Held extends BrowserLink {
  /** It cannot be used any more. */
  isLost?: boolean;
  /** The latest check that it still answers. */
  checked?: Promise<unknown>;
  /** The options of the newest context that was opened in it. */
  options?: ContextOptions;
}

export interface SourceOptions extends Pick<LaunchOptions, "profileDir" | "extensions" | "proxiedOnly" | "args"> {
  /** Origin rules for the whole browser. A profile's own context can be put behind a proxy only when it is launched. */
  origins?: OriginRules;
  /** Its `proxy` is for the profile's own context too. */
  http?: HttpSettings;
  /** It runs tests, so it may be a Firefox, which has an open port. */
  isForTests?: boolean;
}

/** Where a session gets its browser contexts. The browser starts when it is first needed, and again if it has been lost. */
export class BrowserSource {
  readonly #connect: () => Promise<BrowserLink>;
  readonly #proxies = new Map<string, Promise<FilteringProxy>>();
  #held: Promise<Held> | undefined;
  #closed = false;
  readonly #closing = new Signal();

  constructor(connect: () => Promise<BrowserLink>) {
    this.#connect = connect;
  }

  /** Connects to the chosen browser, or launches it on a pipe, so that no other program can reach it. */
  static of(choice: BrowserChoice, { origins, http, isForTests, ...options }: SourceOptions = {}): BrowserSource {
    if (choice.browser === "firefox" && !isForTests) throw portRefusal();
    const source: BrowserSource = new BrowserSource(async () => {
      if (choice.connect !== undefined) return linkTo(choice.connect);
      const unwanted = source.#closing.next();
      const proxy = await source.proxyFor(origins, http);
      const proxied = proxy && { proxiedOnly: true, args: proxy.launchArgs };
      const launched = await launchChosen(choice, { unwanted, ...options, ...proxied });
      for (const warning of launched.warnings) process.emitWarning(warning, "SnaprefWarning");
      return linkToLaunched(launched).catch(async (error: unknown) => {
        await launched.close();
        throw error;
      });
    });
    return source;
  }

  link(): Promise<BrowserLink> {
    return this.#usable();
  }

  /** A session that has not yet touched a dead browser simply gets the next one. */
  async newContext(options: ContextOptions): Promise<BrowserContext> {
    for (let tries = 1; ; tries++) {
      const held = await this.#usable();
      try {
        held.options = options;
        return await held.browser.newContext(options, ANSWER_TIMEOUT_MS);
      } catch (thrown) {
        const { errorClass } = SnaprefError.from(thrown);
        if (errorClass === "timeout") held.isLost = true;
        if (tries === TRIES || (errorClass !== "transport" && !held.isLost)) throw thrown;
      }
    }
  }

  /** Our proxy, if one is needed to enforce `rules` or to lead to the user's. Contexts that need the same share one. */
  async proxyFor(rules: OriginRules | undefined, http: HttpSettings = {}): Promise<FilteringProxy | undefined> {
    if (!rules && http.proxy === undefined) return undefined;
    const onward =
      http.proxy === undefined ? {} : { proxy: readProxy(http.proxy), ignoresCertificates: http.ignore_https_errors };
    const key = JSON.stringify([rules, onward]);
    const proxy = this.#proxies.get(key) ?? lazyProxy(rules ?? {}, onward);
    this.#proxies.set(key, proxy);
    proxy.catch(() => this.#proxies.delete(key));
    return proxy;
  }

  /** For after a failure that a frozen or broken browser may have caused. It is not used again until it has shown a page. */
  async doubt(patienceMs: number = ANSWER_TIMEOUT_MS): Promise<void> {
    const held = await this.#held?.catch(() => undefined);
    if (!held) return;
    const { browser, options, checked: earlier } = held;
    const ask = async (deadline: Deadline): Promise<unknown> => {
      await earlier;
      return options ? tryPage(browser, options, deadline) : browser.ping();
    };
    held.checked = Deadline.run(patienceMs, "waiting for the browser", ask).catch(() => (held.isLost = true));
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#closing.notify();
    await Promise.allSettled([this.#held?.then((held) => held.close())]);
    await Promise.allSettled([...this.#proxies.values()].map(async (proxy) => (await proxy).close()));
  }

  async #usable(): Promise<Held> {
    if (this.#closed) throw new SnaprefError("usage", "the browser has been closed");
    const awaited = (this.#held ??= this.#replace());
    try {
      const held = await awaited;
      await held.checked;
      if (!held.isLost) return held;
      if (this.#held === awaited && !this.#closed) this.#held = this.#replace(held);
    } catch (error) {
      if (this.#held === awaited) this.#held = undefined;
      throw error;
    }
    return this.#usable();
  }

  async #replace(old?: Held): Promise<Held> {
    await old?.close();
    const held: Held = await this.#connect();
    void held.browser.closed.then(() => (held.isLost = true));
    return held;
  }
}

async function lazyProxy(rules: OriginRules, onward: Onward): Promise<FilteringProxy> {
  const { startProxy } = await import("../../browser/index.ts");
  return startProxy(rules, undefined, onward);
}

/** Closing the link ends the browser. */
export async function linkToLaunched(launched: LaunchedBrowser): Promise<BrowserLink> {
  return { browser: await connectTo(launched), launched, close: () => launched.close() };
}

/** A browser that is already running. Closing the link leaves it running. */
export async function linkTo(endpoint: string): Promise<BrowserLink> {
  const browser = await browserAt(endpoint);
  return { browser, close: async () => browser.disconnect() };
}

/** If Chrome loses the process that starts its renderers, it still answers, but every new page crashes. */
async function tryPage(browser: Browser, options: ContextOptions, deadline: Deadline): Promise<void> {
  const { redactor, limits, downloadFolder } = options;
  browser.spares?.discard();
  const context = await browser.newContext({ redactor, limits, downloadFolder }, deadline.remainingMs);
  try {
    await deadline.race((await context.page(deadline)).ping());
  } finally {
    await context.close();
  }
}
