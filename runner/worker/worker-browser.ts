import { messageOf, SnaprefError } from "../../base/errors.ts";
import { Deadline } from "../../base/time/deadline.ts";
import { browserAt } from "../../browser/connect.ts";
import type { Browser } from "../../browser/model/browser.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import type { ContextOptions } from "../../browser/model/options.ts";
import type { BrowserAddress } from "../pool/protocol.ts";

/** A browser that takes longer than this to answer is frozen. */
const ANSWER_TIMEOUT_MS = 30_000;
const TRIES = 4;

type Broken = { endpoint: string; reason: string };

interface Link {
  browser: Browser;
  address: BrowserAddress;
  /** Why it cannot be used any more. */
  lost?: string;
  /** The latest check that it still answers. */
  checked?: Promise<unknown>;
  /** The options of the newest context that was opened in it. */
  options?: ContextOptions;
}

/** A browser that has lost the process that it forks renderers from still answers, but each new page crashes. */
async function tryPage(browser: Browser, options: ContextOptions, deadline: Deadline): Promise<void> {
  const { redactor, limits, downloadFolder } = options;
  const context = await browser.newContext({ redactor, limits, downloadFolder }, deadline.remainingMs);
  try {
    const page = await context.page(deadline);
    await deadline.race(page.ping());
  } finally {
    await context.close();
  }
}

/** A worker's connection to its browser. A playbook that has not yet touched a dead browser simply gets the next one. */
export class WorkerBrowser {
  readonly #ask: (broken?: Broken) => Promise<BrowserAddress>;
  #link: Promise<Link> | undefined;

  constructor(ask: (broken?: Broken) => Promise<BrowserAddress>) {
    this.#ask = ask;
  }

  async connected(): Promise<Link> {
    const awaited = (this.#link ??= this.#connect());
    try {
      const link = await awaited;
      await link.checked;
      if (!link.lost) return link;
      // A remote browser cannot be replaced, but its connection can.
      const broken = link.address.remote ? undefined : { endpoint: link.address.endpoint, reason: link.lost };
      if (this.#link === awaited) this.#link = this.#connect(broken);
    } catch (error) {
      if (this.#link === awaited) this.#link = undefined;
      throw error;
    }
    return this.connected();
  }

  /** After a failure, which a frozen or broken browser may have caused: no playbook begins in it until it has shown a page. */
  async doubt(patienceMs: number = ANSWER_TIMEOUT_MS): Promise<void> {
    const link = await this.#link?.catch(() => undefined);
    if (!link) return;
    const { browser, options } = link;
    const earlier = link.checked;
    const ask = async (deadline: Deadline): Promise<unknown> => {
      await earlier;
      return options ? tryPage(browser, options, deadline) : browser.ping();
    };
    link.checked = Deadline.run(patienceMs, "waiting for the browser", ask).catch((error: unknown) => {
      link.lost = messageOf(error);
    });
  }

  async openContext(options: ContextOptions): Promise<BrowserContext> {
    for (let tries = 1; ; tries++) {
      const link = await this.connected();
      try {
        link.options = options;
        return await link.browser.newContext(options, ANSWER_TIMEOUT_MS);
      } catch (thrown) {
        const { errorClass, message } = SnaprefError.from(thrown);
        if (errorClass === "timeout") link.lost = message;
        if (tries === TRIES || (errorClass !== "transport" && !link.lost)) throw thrown;
      }
    }
  }

  async #connect(broken?: Broken): Promise<Link> {
    for (let tries = 1; ; tries++) {
      const address = await this.#ask(broken);
      try {
        const browser = await Deadline.run(ANSWER_TIMEOUT_MS, "connecting to the browser", async () =>
          browserAt(address.endpoint, { remote: address.remote }),
        );
        const link: Link = { browser, address };
        void browser.closed.then(() => (link.lost = "its connection closed"));
        return link;
      } catch (thrown) {
        if (tries === TRIES) throw thrown;
        broken = { endpoint: address.endpoint, reason: messageOf(thrown) };
      }
    }
  }
}
