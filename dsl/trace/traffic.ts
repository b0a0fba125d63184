// The requests, console entries and cookies of an attempt's users, not yet masked.
import {
  Answers,
  type BrowserContext,
  type ConsoleEntry,
  type Cookie,
  type LoggedRequest,
  STEP_REQUEST,
} from "../../browser/index.ts";

export const MOST_ENTRIES = 5000;
/** Of a request's or an answer's body. */
export const LONGEST_BODY = 256 * 1024;
/** This much more is read, so that a secret that the cut would divide is whole when it is masked. */
export const BODY_MARGIN = 32 * 1024;
const SETS_COOKIES = new Set(["Document", "Fetch", "XHR", STEP_REQUEST]);

/** The newest entries, and the context of each. */
export class Newest<Entry> {
  readonly entries: Map<Entry, BrowserContext> = new Map();
  dropped = 0;

  add(entry: Entry, context: BrowserContext): void {
    this.entries.set(entry, context);
    if (this.entries.size <= MOST_ENTRIES) return;
    this.entries.delete(this.entries.keys().next().value as Entry);
    this.dropped++;
  }
}

export class Traffic {
  readonly requests: Newest<LoggedRequest> = new Newest();
  readonly console: Newest<{ entry: ConsoleEntry; time: number }> = new Newest();
  readonly answers: Answers;
  /** Every cookie that was seen, by its value. One that is gone by the end may still show in an earlier page. */
  readonly cookies: Map<string, Cookie> = new Map();
  readonly #contexts = new Set<BrowserContext>();
  readonly #mayHaveNewCookies = new Set<BrowserContext>();
  #readingCookies: Promise<unknown> = Promise.resolve();

  constructor(limits: { assetBytes: number; bodyBytes: number }) {
    this.answers = new Answers({ ...limits, longestBody: LONGEST_BODY + BODY_MARGIN });
  }

  watch(context: BrowserContext): void {
    if (this.#contexts.has(context)) return;
    this.#contexts.add(context);
    context.console.onEntry((entry) => this.console.add({ entry, time: performance.now() }, context));
    context.requests.onFinished((request) => {
      this.requests.add(request, context);
      this.answers.keep(request, context);
      if (SETS_COOKIES.has(request.type)) this.#mayHaveNewCookies.add(context);
    });
  }

  /** Starts reading the cookies that answers may have set since the last call. */
  noteCookies(): void {
    const reading = [...this.#mayHaveNewCookies].map(async ({ driver }) => {
      for (const cookie of await driver.cookies()) this.cookies.set(cookie.value, cookie);
    });
    this.#mayHaveNewCookies.clear();
    if (reading.length > 0) this.#readingCookies = Promise.allSettled([this.#readingCookies, ...reading]);
  }

  /** Takes in the requests that are still open, and waits for what is still being read. */
  async finish(): Promise<void> {
    for (const context of this.#contexts) {
      this.#mayHaveNewCookies.add(context);
      for (const request of context.requests.entries)
        if (request.finishedAt === undefined) this.requests.add(request, context);
    }
    this.noteCookies();
    await Promise.all([this.#readingCookies, this.answers.allRead()]);
  }
}
