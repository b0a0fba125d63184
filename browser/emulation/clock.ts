import { SnaprefError } from "../../base/index.ts";
import { unlessGone } from "../driver/errors.ts";
import type { BrowserContext } from "../model/context.ts";
import { injectedSource } from "../model/world.ts";

/** Kept under a symbol, where the page's own code does not come across it. */
const CLOCK = 'globalThis[Symbol.for("snapref.clock")]';

/** The time that a context's pages see, once a step has set it. Our isolated world keeps the real one. */
export class Clock {
  readonly #context: BrowserContext;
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

  #startScript(): string {
    return `${injectedSource("clock")};${CLOCK}.set(${this.#now})`;
  }

  async #update(expression: string): Promise<void> {
    const { driver, dialogs, pages } = this.#context;
    await dialogs.race(driver.setStartScript("clock", { source: this.#startScript(), world: "page" }));
    const frames = pages.flatMap((page) => page.frames.all());
    const updates = frames.map((frame) => frame.driver.runInPage(expression).catch(unlessGone));
    const thrown = (await dialogs.race(Promise.all(updates))).find(Boolean);
    if (thrown)
      throw new SnaprefError("product", `the page's clock could not be moved: ${this.#context.show(thrown.text, 500)}`);
  }
}
