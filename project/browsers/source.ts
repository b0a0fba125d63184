import { SnaprefError } from "../../base/errors.ts";
import { browserAt, browserOnPipe } from "../../browser/connect.ts";
import type { LaunchOptions } from "../../browser/launch/launch.ts";
import type { Browser } from "../../browser/model/browser.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import type { ContextOptions } from "../../browser/model/options.ts";
import { type BrowserChoice, launchChosen } from "./launch.ts";

type Flags = Pick<LaunchOptions, "proxiedOnly" | "args">;

interface Link {
  browser: Browser;
  close(): Promise<void>;
}

/** A browser that is launched on a pipe, or connected to, when first needed, and again if it has been lost. */
export class LazyBrowser {
  readonly #choice: BrowserChoice;
  readonly #flags: Flags;
  #link: Promise<Link> | undefined;
  #closed = false;

  /** `flags` are added to those of a browser that is launched. */
  constructor(choice: BrowserChoice = {}, flags: Flags = {}) {
    this.#choice = choice;
    this.#flags = flags;
  }

  async get(): Promise<Browser> {
    if (this.#closed) throw new SnaprefError("usage", "the browser has been closed");
    return (await (this.#link ??= this.#open())).browser;
  }

  async newContext(options: ContextOptions): Promise<BrowserContext> {
    return (await this.get()).newContext(options);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await (await this.#link?.catch(() => undefined))?.close();
  }

  async #open(): Promise<Link> {
    const { connect } = this.#choice;
    try {
      const link = await (connect === undefined ? this.#launch() : borrow(connect));
      void link.browser.closed.then(() => {
        if (!this.#closed) this.#link = undefined;
        return link.close();
      });
      return link;
    } catch (error) {
      this.#link = undefined;
      throw error;
    }
  }

  async #launch(): Promise<Link> {
    const chrome = await launchChosen(this.#choice, { transport: "pipe", ...this.#flags });
    return attach(browserOnPipe(chrome), () => chrome.close());
  }
}

async function borrow(endpoint: string): Promise<Link> {
  const browser = await browserAt(endpoint, { remote: true });
  return { browser, close: async () => browser.disconnect() };
}

async function attach(attaching: Promise<Browser>, close: Link["close"]): Promise<Link> {
  try {
    return { browser: await attaching, close };
  } catch (error) {
    await close();
    throw error;
  }
}
