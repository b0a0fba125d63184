import { EnvironmentError } from "../../base/index.ts";
import { type BrowserChoice, type Config, launchChosen, type LaunchedBrowser } from "../../project/index.ts";
import type { BrowserAddress } from "./protocol.ts";
import { relayOf } from "./relay.ts";

/** A browser may be killed while it starts, as when memory is short. */
const LAUNCH_TRIES = 3;

/**
 * These save two processes for each browser, but isolate pages less. Only a person's run uses them, because it tests
 * their own pages, while an agent may open any.
 */
const FEWER_PROCESSES = ["--in-process-gpu", "--enable-features=NetworkServiceInProcess2"];

export interface RunnerChoice
  extends BrowserChoice, Pick<Config, "allowOrigins" | "fast" | "coverage" | "recordImpact"> {
  /** The playbooks are an agent's. Their browser has no debugging port, and no way out but our proxy. */
  isConfined?: boolean;
}

const endpointOf = ({ endpoint, pid }: LaunchedBrowser): string => endpoint ?? `pipe:${pid}`;

/** One worker thread's browser. The main thread owns the process, so it can end it even if the worker has died. */
export class BrowserSupply {
  /** The browser that was handed out, once one has been. */
  used: { name: string; version: string } | undefined;
  warnings: string[] = [];
  readonly choice: RunnerChoice;
  #current: Promise<LaunchedBrowser> | undefined;
  #closed = false;

  constructor(choice: RunnerChoice) {
    this.choice = choice;
  }

  /** Starts the browser ahead of need. A failure waits until a playbook asks for it. */
  warm(): void {
    if (!this.choice.connect) (this.#current ??= this.#launch()).catch(() => {});
  }

  async address(broken?: { endpoint: string; reason: string }): Promise<BrowserAddress> {
    const { connect, headful = false, browser: name = "chromium" } = this.choice;
    if (connect && broken) {
      throw new EnvironmentError(
        broken.reason,
        "check that it is running with --remote-debugging-port, and that --connect gives its address",
      );
    }
    if (connect)
      return {
        browser: name,
        endpoint: connect,
        remote: true,
        runtime: { name: "remote", version: "unknown" },
        headful,
      };
    try {
      const current = broken && (await this.#current);
      if (current && endpointOf(current) === broken.endpoint) void this.discard();
      const browser = await (this.#current ??= this.#launch());
      this.warnings = browser.warnings;
      this.used = { name: name === "firefox" ? name : browser.runtime.kind, version: browser.version };
      const relay = this.choice.isConfined ? relayOf(browser) : undefined;
      return { browser: name, endpoint: endpointOf(browser), relay, remote: false, runtime: this.used, headful };
    } catch (error) {
      this.#current = undefined;
      throw error;
    }
  }

  /** Ends the browser at once. The next request gets a new one. */
  async discard(): Promise<void> {
    const ending = this.#current?.catch(() => undefined);
    this.#current = undefined;
    await (await ending)?.close();
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.discard();
  }

  async #launch(): Promise<LaunchedBrowser> {
    for (let tries = 1; ; tries++) {
      if (this.#closed) throw new EnvironmentError("the run has ended");
      const began = performance.now();
      try {
        const { headful, allowOrigins = [], isConfined, fast: sharesRenderers } = this.choice;
        if (isConfined)
          return await launchChosen(this.choice, { transport: "pipe", proxiedOnly: true, sharesRenderers });
        const proxiedOnly = allowOrigins.length > 0;
        const args = headful ? [] : FEWER_PROCESSES;
        return await launchChosen(this.choice, {
          transport: "port",
          proxiedOnly,
          args,
          batch: !headful,
          sharesRenderers,
        });
      } catch (error) {
        const hung = performance.now() - began > 10_000;
        if (hung || tries === LAUNCH_TRIES) throw error;
      }
    }
  }
}
