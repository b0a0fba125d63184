// A worker starts its browser while the rest of its code loads, so this file imports as little as it can.
import { EnvironmentError, Signal, SnaprefError } from "../../base/index.ts";
import { launchChosen, type LaunchedBrowser } from "../../project/index.ts";
import type { FromWorker, RunnerChoice, UsedBrowser } from "../pool/protocol.ts";

/** A browser may be killed while it starts, as when memory is short. */
const LAUNCH_TRIES = 3;
/** A launch that failed only after this long has hung, and would hang again. */
const HUNG_MS = 10_000;

/**
 * These save two processes for each browser, but isolate pages less. Only a person's run uses them, because it tests
 * their own pages, while an agent may open any.
 */
const FEWER_PROCESSES = ["--in-process-gpu", "--enable-features=NetworkServiceInProcess2"];

/**
 * Launches a worker thread's browsers. Only the thread that starts Chrome can use its pipe, which is cheaper than a
 * debugging port and open to nobody else. The main thread is told of each process, so it can end it if this thread dies.
 */
export class BrowserSupply {
  readonly choice: RunnerChoice;
  /** The newest browser that was used, once there is one. */
  used: UsedBrowser | undefined;
  readonly #send: (message: FromWorker) => void;
  readonly #launches = new Set<Promise<LaunchedBrowser>>();
  readonly #closing = new Signal();
  #early: Promise<LaunchedBrowser> | undefined;
  #isClosed = false;

  constructor(choice: RunnerChoice, send: (message: FromWorker) => void) {
    this.choice = choice;
    this.#send = send;
  }

  /** Every context of its browsers goes through our proxy. */
  get isProxiedOnly(): boolean {
    const { isConfined = false, allowOrigins = [] } = this.choice;
    return isConfined || allowOrigins.length > 0;
  }

  /** Starts the first browser ahead of need. A failure that nobody has waited for is forgotten. */
  warm(): void {
    if (this.choice.connect || this.#launches.size > 0) return;
    (this.#early = this.#launch()).catch(() => (this.#early = undefined));
  }

  /** A browser that nobody has had yet. */
  take(): Promise<LaunchedBrowser> {
    const launching = this.#early ?? this.#launch();
    this.#early = undefined;
    return launching;
  }

  noteUsed(used: UsedBrowser): void {
    this.used = used;
    this.#send({ type: "browser-used", used });
  }

  /** Ends every browser, also one that is still starting. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#closing.notify();
    await Promise.allSettled([...this.#launches].map(async (launching) => (await launching).close()));
  }

  #launch(): Promise<LaunchedBrowser> {
    const launching = this.#launchWithRetries();
    this.#launches.add(launching);
    const forget = (): boolean => this.#launches.delete(launching);
    launching.then(({ exited }) => exited.then(forget), forget);
    return launching;
  }

  async #launchWithRetries(): Promise<LaunchedBrowser> {
    const { headful, isConfined, fast: sharesRenderers } = this.choice;
    const isPlain = !headful && !isConfined;
    for (let tries = 1; ; tries++) {
      if (this.#isClosed) throw new EnvironmentError("the run has ended");
      const began = performance.now();
      try {
        return await launchChosen(this.choice, {
          proxiedOnly: this.isProxiedOnly,
          args: isPlain ? FEWER_PROCESSES : [],
          forManyTests: isPlain,
          sharesRenderers,
          unwanted: this.#closing.next(),
          onSpawn: (remains, cleared) => {
            this.#send({ type: "browser-spawned", remains });
            void cleared.then(() => this.#send({ type: "browser-cleared", remains }));
          },
        });
      } catch (thrown) {
        if (performance.now() - began < HUNG_MS && tries < LAUNCH_TRIES) continue;
        const { message, hint } = SnaprefError.from(thrown).toData();
        throw new EnvironmentError(message, hint);
      }
    }
  }
}
