import { SnaprefError } from "../../base/errors.ts";
import { unlessGone, type CdpSession } from "../cdp/session.ts";
import type { BrowserContext } from "../model/context.ts";
import { exceptionText, injectedSource } from "../model/world.ts";

/** Kept under a symbol, where the page's own code does not come across it. */
const CLOCK = 'globalThis[Symbol.for("snapref.clock")]';

/** The time that a context's pages see, once a step has set it. Our isolated world keeps the real one. */
export class Clock {
  readonly #context: BrowserContext;
  readonly #scripts = new WeakMap<CdpSession, string>();
  #now: number | undefined;

  constructor(context: BrowserContext) {
    this.#context = context;
  }

  get now(): number | undefined {
    return this.#now;
  }

  async set(time: number): Promise<void> {
    this.#now = time;
    await this.#update(this.#startScript());
  }

  /** Moves the clock on, firing the timers that fall due. */
  async advance(ms: number): Promise<void> {
    if (this.#now === undefined) await this.set(Date.now());
    this.#now = (this.#now ?? 0) + ms;
    await this.#update(`${CLOCK}?.advance(${ms})`);
  }

  /** Makes each new document start at the present time. */
  async applyTo(session: CdpSession): Promise<void> {
    if (this.#now === undefined) return;
    const old = this.#scripts.get(session);
    if (old !== undefined) session.post("Page.removeScriptToEvaluateOnNewDocument", { identifier: old });
    // A popup keeps its first window object when it loads a page of the same origin, and then runs no start-up script.
    const request = { source: this.#startScript(), runImmediately: old === undefined };
    this.#scripts.set(session, (await session.send("Page.addScriptToEvaluateOnNewDocument", request)).identifier);
  }

  #startScript(): string {
    return `${injectedSource("clock")};${CLOCK}.set(${this.#now})`;
  }

  async #update(expression: string): Promise<void> {
    await this.#context.inEverySession((session, kind) => (kind === "worker" ? undefined : this.applyTo(session)));
    const frames = this.#context.pages.flatMap((page) => page.frames.all());
    const updates = frames.map(async ({ session, pageContextId: uniqueContextId }) => {
      if (uniqueContextId === undefined) return;
      const result = await session
        .send("Runtime.evaluate", { expression, uniqueContextId, awaitPromise: true })
        .catch(unlessGone);
      if (!result?.exceptionDetails) return;
      throw new SnaprefError(
        "product",
        `the page's clock could not be moved: ${this.#context.show(exceptionText(result.exceptionDetails), 500)}`,
      );
    });
    await this.#context.dialogs.unblocked(() => Promise.all(updates));
  }
}
