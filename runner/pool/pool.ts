import type { Deadline } from "../../base/index.ts";

import { machineChoice } from "../../project/index.ts";
import { PLAYBOOKS_PER_THREAD } from "./capacity.ts";
import type { Job, JobResult, RunnerChoice, UsedBrowser } from "./protocol.ts";
import { type Progress, Thread } from "./thread.ts";

/** How often a job that never began is handed to a new thread before its thread's death counts against it. */
const HANDOVERS = 2;

/** A worker thread and its own browser. Either is replaced when it dies. */
export class Lane {
  /** The newest browser that it has had. */
  used: UsedBrowser | undefined;
  readonly #choice: RunnerChoice;
  #thread: Thread | undefined;

  constructor(choice: RunnerChoice) {
    this.#choice = choice;
  }

  /** Starts the thread, and its browser if any playbooks are about to need that. */
  warm(playbooks: number): void {
    const thread = this.#livingThread();
    if (playbooks > 0) thread.warm(playbooks);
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

  /** Ends the thread and its browser. The next job gets new ones, and the thread imports the config afresh. */
  async retire(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.close();
  }

  #livingThread(): Thread {
    if (this.#thread?.death) this.#thread = undefined;
    return (this.#thread ??= new Thread(this.#choice, (used) => (this.used = used)));
  }
}

/** Lanes that each run one job at a time, as Firefox must. A job takes one that is free, or else a new one. */
class SingleLanes {
  readonly all: Lane[];
  readonly #choice: RunnerChoice;
  readonly #busy = new Set<Lane>();

  constructor(choice: RunnerChoice, all: Lane[] = []) {
    this.#choice = choice;
    this.all = all;
  }

  async run(job: Job, stop: Deadline, progress?: Progress): Promise<JobResult> {
    const lane = this.all.find((each) => !this.#busy.has(each)) ?? new Lane(this.#choice);
    if (!this.all.includes(lane)) this.all.push(lane);
    this.#busy.add(lane);
    return lane.run(job, stop, progress).finally(() => this.#busy.delete(lane));
  }
}

/** The lanes of one command. They are made on demand and stay warm until `close`. */
export class Pool {
  readonly #lanes: Lane[] = [];
  readonly #twins = new Map<string, Lane>();
  readonly #singles = new Map<string, SingleLanes>();
  readonly #ending: Promise<void>[] = [];
  readonly #isConfined: boolean;
  #choice: RunnerChoice = {};
  #startedFor: string | undefined;

  constructor({ isConfined = false }: Pick<RunnerChoice, "isConfined"> = {}) {
    this.#isConfined = isConfined;
  }

  get #all(): Lane[] {
    const singles = [...this.#singles.values()].flatMap(({ all }) => all);
    return [...new Set([...this.#lanes, ...this.#twins.values(), ...singles])];
  }

  /** The browsers that were used. A kind is named again for each lane that had it. */
  get runtimes(): { name: string; version: string }[] {
    return this.#all.flatMap(({ used }) => (used && !used.isRemote ? used.runtime : []));
  }

  get warnings(): string[] {
    return this.#all.flatMap(({ used }) => used?.warnings ?? []);
  }

  /**
   * Lanes that were started for another choice are ended. So are those from before the config changed one of our
   * variables, such as SNAPREF_CHROME, because a thread has its own copy of the environment.
   */
  choose(wanted: RunnerChoice): void {
    const choice = this.#choiceOf(wanted);
    const startedFor = JSON.stringify([
      choice,
      Object.entries(process.env).filter(([name]) => name.startsWith("SNAPREF_")),
    ]);
    if (startedFor === this.#startedFor) return;
    this.#startedFor = startedFor;
    this.#choice = choice;
    this.retireLanes();
    this.#lanes.length = 0;
    this.#twins.clear();
    this.#singles.clear();
  }

  /** `lane` itself, or its twin for a project that wants another browser. */
  laneFor(lane: Lane, wanted: RunnerChoice): Pick<Lane, "run"> {
    const choice = this.#choiceOf(wanted);
    const isUsual = JSON.stringify(choice) === JSON.stringify(this.#choice);
    if (choice.browser === "firefox") {
      const singles = this.#singles.get(JSON.stringify(choice)) ?? new SingleLanes(choice, isUsual ? this.#lanes : []);
      this.#singles.set(JSON.stringify(choice), singles);
      return singles;
    }
    if (isUsual) return lane;
    const key = JSON.stringify([this.#lanes.indexOf(lane), choice]);
    const twin = this.#twins.get(key) ?? new Lane(choice);
    this.#twins.set(key, twin);
    return twin;
  }

  /** One entry for each of `count` playbooks that run at once: the lane that it runs in. */
  slots(count: number): Lane[] {
    const lanes = this.#choice.connect
      ? 1
      : Math.ceil(count / (this.#choice.browser === "firefox" ? 1 : PLAYBOOKS_PER_THREAD));
    return Array.from({ length: count }, (_, slot) => (this.#lanes[slot % lanes] ??= new Lane(this.#choice)));
  }

  /** Starts the threads of `slots`, and `withBrowser` their browsers. */
  warm(slots: Lane[], withBrowser: boolean): void {
    for (const lane of new Set(slots)) lane.warm(withBrowser ? slots.filter((slot) => slot === lane).length : 0);
  }

  retireLanes(): void {
    this.#ending.push(...this.#all.map((lane) => lane.retire()));
  }

  async close(): Promise<void> {
    this.retireLanes();
    await Promise.all(this.#ending);
  }

  #choiceOf(wanted: RunnerChoice): RunnerChoice {
    const { browser = "chromium", runtime = "auto", headful = false, connect, allowOrigins = [] } = wanted;
    // Tabs that share a renderer would take each other's coverage counts.
    const fast =
      wanted.fast === true &&
      browser === "chromium" &&
      !connect &&
      !headful &&
      !wanted.coverage &&
      !wanted.recordImpact;
    return {
      ...machineChoice(wanted),
      browser,
      runtime,
      headful,
      connect,
      allowOrigins,
      fast,
      isConfined: this.#isConfined,
    };
  }
}
