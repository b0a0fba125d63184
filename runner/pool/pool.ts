import type { Deadline } from "../../base/index.ts";

import { machineChoice } from "../../project/index.ts";
import { BrowserSupply, type RunnerChoice } from "./browser-supply.ts";
import { PLAYBOOKS_PER_THREAD } from "./capacity.ts";
import type { Job, JobResult } from "./protocol.ts";
import { type Progress, Thread } from "./thread.ts";

/** How often a job that never began is handed to a new thread before its thread's death counts against it. */
const HANDOVERS = 2;

/** A worker thread and its own browser. Either is replaced when it dies. */
export class Lane {
  browser: BrowserSupply;
  #thread: Thread | undefined;

  constructor(choice: RunnerChoice) {
    this.browser = new BrowserSupply(choice);
  }

  warm(withBrowser: boolean): void {
    if (withBrowser) this.browser.warm();
    const thread = this.#livingThread();
    if (withBrowser) thread.warm();
  }

  async run(job: Job, stop: Deadline, progress?: Progress): Promise<JobResult> {
    for (let handovers = 0; ; handovers++) {
      const result = await this.#livingThread().run(job, stop, progress);
      if ("attempt" in result) return result;
      if (result.beganAt || stop.reason || handovers === HANDOVERS) {
        const { lostAttempt } = await import("./lost-attempt.ts");
        return { attempt: lostAttempt(job, result) };
      }
    }
  }

  /** Ends the thread alone. The next job gets a new one, which imports the config afresh. */
  retireThread(): void {
    this.#thread?.close();
    this.#thread = undefined;
  }

  #livingThread(): Thread {
    if (this.#thread?.death) {
      this.#thread = undefined;
      // The dead thread's pages are still open in it.
      void this.browser.discard();
    }
    return (this.#thread ??= new Thread(() => this.browser));
  }
}

/** The lanes of one command. They are made on demand and stay warm until `close`. */
export class Pool {
  readonly #lanes: Lane[] = [];
  readonly #twins = new Map<string, Lane>();
  readonly #ending: Promise<void>[] = [];
  readonly #isConfined: boolean;
  #choice: RunnerChoice = {};

  constructor({ isConfined = false }: Pick<RunnerChoice, "isConfined"> = {}) {
    this.#isConfined = isConfined;
  }

  get #all(): Lane[] {
    return [...this.#lanes, ...this.#twins.values()];
  }

  /** The browser that was used, if one was. */
  get runtime(): { name: string; version: string } | undefined {
    return this.#all.find((lane) => lane.browser.used)?.browser.used;
  }

  get warnings(): string[] {
    return this.#all.flatMap((lane) => lane.browser.warnings);
  }

  /** Browsers that were started for another choice are ended. */
  choose(wanted: RunnerChoice): void {
    const choice = this.#choiceOf(wanted);
    if (JSON.stringify(choice) === JSON.stringify(this.#choice)) return;
    this.#choice = choice;
    for (const lane of this.#all) this.#end(lane);
    this.#lanes.length = 0;
    this.#twins.clear();
  }

  /** `lane` itself, or its twin for a project that wants another browser. */
  laneFor(lane: Lane, wanted: RunnerChoice): Lane {
    const choice = this.#choiceOf(wanted);
    if (JSON.stringify(choice) === JSON.stringify(this.#choice)) return lane;
    const key = JSON.stringify([this.#lanes.indexOf(lane), choice]);
    const twin = this.#twins.get(key) ?? new Lane(choice);
    this.#twins.set(key, twin);
    return twin;
  }

  /** One entry for each of `count` playbooks that run at once: the lane that it runs in. */
  slots(count: number): Lane[] {
    const lanes = this.#choice.connect ? 1 : Math.ceil(count / PLAYBOOKS_PER_THREAD);
    return Array.from({ length: count }, (_, slot) => (this.#lanes[slot % lanes] ??= new Lane(this.#choice)));
  }

  retireThreads(): void {
    for (const lane of this.#all) lane.retireThread();
  }

  async close(): Promise<void> {
    for (const lane of this.#all) this.#end(lane);
    await Promise.all(this.#ending);
  }

  #choiceOf(wanted: RunnerChoice): RunnerChoice {
    const { runtime = "auto", headful = false, connect, allowOrigins = [] } = wanted;
    // Tabs that share a renderer would take each other's coverage counts.
    const fast = wanted.fast === true && !connect && !headful && !wanted.coverage && !wanted.recordImpact;
    return { ...machineChoice(wanted), runtime, headful, connect, allowOrigins, fast, isConfined: this.#isConfined };
  }

  #end(lane: Lane): void {
    lane.retireThread();
    this.#ending.push(lane.browser.close());
  }
}
