import { SnaprefError } from "../../base/index.ts";
import { unlessGone } from "../driver/errors.ts";
import type { BrowserContext } from "../model/context.ts";
import { injectedSource } from "../model/world.ts";

/** Kept under a symbol, where the page's own code does not come across it. */
const CLOCK = 'globalThis[Symbol.for("snapref.clock")]';

/** The time that a context's pages see, once a step has set it. Our isolated world keeps the real one. */
export class Clock {
  readonly #context: BrowserContext;
  /** The page's time at the real time `#since`, or for good while that is undefined. */
  #time: number | undefined;
  #since: number | undefined;

  constructor(context: BrowserContext) {
    this.#context = context;
  }

  get now(): number | undefined {
    return this.#time === undefined || this.#since === undefined ? this.#time : this.#time + Date.now() - this.#since;
  }

  /** From `time` on it stands still, or with `running` goes at the speed of real time. */
  async set(time: number, running = false): Promise<void> {
    this.#time = time;
    this.#since = running ? Date.now() : undefined;
    await this.#update(this.#startScript());
  }

  /** Moves the clock on, firing the timers that fall due. */
  async advance(ms: number): Promise<void> {
    if (this.#time === undefined) await this.set(Date.now());
    this.#time = (this.#time ?? 0) + ms;
    await this.#update(`${CLOCK}?.advance(${ms})`);
  }

  #startScript(): string {
    return `${injectedSource("clock")};${CLOCK}.set(${this.#time}, ${this.#since})`;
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
