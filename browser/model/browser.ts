import { Deadline, SnaprefError } from "../../base/index.ts";
import type { BrowserDriver, SpareContexts } from "../driver/browser.ts";
import { type BrowserName, unsupported } from "../driver/abilities.ts";
import type { RawProtocol } from "../driver/tab.ts";
import { BrowserContext } from "./context.ts";
import type { ContextOptions } from "./options.ts";

const START_TIMEOUT_MS = 60_000;

/** A connected browser. */
export class Browser {
  readonly driver: BrowserDriver;
  readonly name: BrowserName;
  /** It may be on another machine, which does not share our files. */
  readonly remote: boolean;
  readonly userAgent: string;
  /** Resolves when the connection ends. */
  readonly closed: Promise<SnaprefError>;

  constructor(driver: BrowserDriver) {
    this.driver = driver;
    this.name = driver.name;
    this.remote = driver.remote;
    this.userAgent = driver.userAgent;
    this.closed = driver.closed;
  }

  get spares(): SpareContexts | undefined {
    return this.driver.spares;
  }

  /** @deprecated The browser's raw DevTools session, which only Chrome has. */
  get connection(): { root: RawProtocol } {
    if (!this.driver.protocol) throw unsupported("rawProtocol");
    return { root: this.driver.protocol };
  }

  /** A context that shares no cookies, storage or cache with any other. */
  newContext(options: ContextOptions, timeoutMs: number = START_TIMEOUT_MS): Promise<BrowserContext> {
    return Deadline.run(timeoutMs, "opening a browser context", async (deadline) => {
      if (this.remote && options.http?.proxy !== undefined) {
        throw new SnaprefError("usage", "http.proxy cannot be used in a browser that --connect names", {
          hint: "let snapref launch the browser, or start that one with --proxy-server and remove http.proxy",
        });
      }
      const needs = { proxy: options.proxy, ignoresCertificates: options.http?.ignore_https_errors ?? false };
      const driver = await ((options.isReusable && this.driver.reusableContext?.(needs)) ||
        this.driver.newContext(needs));
      try {
        return await deadline.race(new BrowserContext(this, driver, options).start(deadline));
      } catch (error) {
        void driver.close();
        throw error;
      }
    });
  }

  /** The context of the profile on disk. A proxy for it is a launch flag, not an option. */
  defaultContext(options: ContextOptions): Promise<BrowserContext> {
    const context = new BrowserContext(this, this.driver.profileContext(), options);
    return Deadline.run(START_TIMEOUT_MS, "opening the profile", (deadline) => context.start(deadline));
  }

  /** Resolves when the browser has answered a question. */
  async ping(): Promise<void> {
    await this.driver.ping();
  }

  /** Ends the connection, and with it every context that was opened through it. */
  disconnect(): void {
    this.driver.disconnect();
  }
}
