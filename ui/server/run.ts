// One run of some tests, as the board follows it.
import { Deadline, type ErrorData, listOf, SnaprefError } from "../../base/index.ts";
import { callSession, OWN_GRANTS } from "../../sessions/index.ts";
import type { PauseEvent, Reporter, TestResult } from "../../reporters/index.ts";
import {
  interruption,
  type Job,
  type JobResult,
  LiveLine,
  runTests,
  type Test,
  type TestBed,
  type TestNews,
} from "../../runner/index.ts";
import type { Activity } from "../protocol.ts";
import type { Board, Entry, Going, Outcome } from "./board.ts";

export interface RunOrder {
  bed: TestBed;
  tests: Test[];
  /** Its one test waits at its end, and is given more steps. */
  records: boolean;
  number: number;
  output: string;
}

export class Run {
  readonly tests: Test[];
  readonly records: boolean;
  /** Never rejects. */
  readonly ended: Promise<void>;
  errors: ErrorData[] = [];
  warnings: string[] = [];
  readonly #order: RunOrder;
  readonly #board: Board;
  readonly #onProgress: () => void;
  readonly #stop = new Deadline(Infinity);
  /** Of each test's latest attempt. */
  readonly #failed = new Map<string, Outcome["failed"]>();
  /** The tests that were cut off, which says nothing about them. */
  readonly #cutOff = new Set<string>();
  /** The tests whose last result was already out of date, which it stays if they are cut off. */
  readonly #wereOutdated = new Set<string>();
  #isStopping = false;
  #hasRecorded = false;
  #done = 0;

  constructor(order: RunOrder, board: Board, onProgress: () => void) {
    this.tests = order.tests;
    this.records = order.records;
    this.#order = order;
    this.#board = board;
    this.#onProgress = onProgress;
    for (const { info } of order.tests) board.update(info.id, { doing: "queued" });
    this.ended = this.#run();
  }

  get progress(): Activity["run"] {
    return { planned: this.tests.length, done: this.#done, stopping: this.#isStopping };
  }

  /** The test that waits with its page open. Only one that runs alone does. */
  get paused(): { id: string; going: Going; pause: NonNullable<Going["pause"]> } | undefined {
    const id = this.tests[0]?.info.id ?? "";
    const going = this.#board.entries.get(id)?.going;
    return going?.pause && { id, going, pause: going.pause };
  }

  /** Teardown still runs. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    this.#onProgress();
    for (const { info } of this.tests) {
      const { going } = this.#board.entries.get(info.id) ?? {};
      if (!going?.pause && !going?.failed.size) this.#cutOff.add(info.id);
    }
    if (this.#hasRecorded) await this.#endRecording().catch((error) => this.#note(error));
    this.#stop.abort(interruption());
    await this.ended;
  }

  async resume(): Promise<void> {
    const { id, going, pause } = this.paused ?? {};
    if (id === undefined || !going || !pause || this.#hasRecorded) throw new SnaprefError("usage", "no test is paused");
    const steps = pause.result.attempts.at(-1)?.steps.map((step) => ({ ...step, attempt: 1 })) ?? [];
    // The failure that it goes on from is the last step.
    const from = steps.findLastIndex(({ ok }) => ok) + 1;
    const failed = new Map([...going.failed].filter(([index]) => index < from));
    Object.assign(going, { pause: undefined, current: undefined, steps: steps.slice(0, from), failed });
    this.#takeUp(id);
    const caller = { cwd: this.#order.bed.project.cwd, grants: OWN_GRANTS };
    await callSession(pause.session, "resume", caller).catch((refusal: unknown) => {
      if (this.#isStopping) return;
      if (this.#board.entries.get(id)?.going === going) {
        Object.assign(going, { pause, failed: pause.failed });
        this.#board.update(id, { doing: "paused" });
      }
      throw refusal;
    });
  }

  async #run(): Promise<void> {
    const { bed, tests, output } = this.#order;
    try {
      const { report } = await runTests(bed, { tests }, this.#stop, {
        follower: { output, reporter: this.#reporter() },
        runJob: (planned, run, test) => {
          const job = { ...planned, setup: { ...planned.setup, outputFolder: output } };
          return test ? this.#attempt(job, run, test) : run(job);
        },
      });
      this.errors.push(...report.errors);
      this.warnings.push(...report.warnings);
    } catch (thrown) {
      this.#note(thrown);
    }
    for (const { info } of tests)
      if (this.#board.entries.get(info.id)?.doing) this.#board.update(info.id, { doing: undefined, going: undefined });
  }

  /** The test runs as its files are now. */
  #takeUp(id: string, more: Entry = {}): void {
    if (this.#board.entries.get(id)?.outdated) this.#wereOutdated.add(id);
    this.#board.update(id, { ...more, doing: "running", outdated: false });
  }

  async #endRecording(): Promise<void> {
    const names = ((await this.paused?.going.line.ask("endRecording")) ?? []) as string[];
    for (const name of names.filter((each) => process.env[each] === undefined))
      this.warnings.push(`the recording reads a secret from ${name}: set that, and start snapref ui again to run it`);
  }

  #note(thrown: unknown): void {
    this.errors.push(SnaprefError.from(thrown).toData());
    this.#onProgress();
  }

  async #attempt(job: Job, run: (job: Job) => Promise<JobResult>, { info: { id } }: Test): Promise<JobResult> {
    const served = this.#order.bed.application.servers.map(({ url }) => url);
    const pause = this.tests.length === 1 ? { id, served, onFailure: true, atEnd: this.records } : undefined;
    const going: Going = { line: new LiveLine((news) => this.#hear(id, going, news)), steps: [], failed: new Map() };
    this.#takeUp(id, { going });
    try {
      return await run({ ...job, pause, live: going.line.name });
    } finally {
      going.line.close();
      this.#failed.set(id, going.failed);
      going.live = going.picture = undefined;
      this.#board.tell({ type: "live", id });
    }
  }

  #hear(id: string, going: Going, news: TestNews): void {
    if (news.type === "picture") return this.#board.tell({ type: "picture", id, jpeg: (going.picture = news.jpeg) });
    if (news.type === "written") {
      this.errors = listOf(news.error);
      return this.#onProgress();
    }
    if (news.type === "state") this.#board.tell({ type: "live", id, state: (going.live = news.state) });
    if (news.type === "failed") going.failed.set(news.step.index, news.step);
    // Steps that have ended come by another way, and may be here first.
    if (news.type === "began") going.current = going.steps.length > news.step.index ? undefined : news.step;
    if (news.type === "state" && going.isFilmed !== undefined) return;
    going.isFilmed ??= false;
    this.#board.update(id);
  }

  #reporter(): Reporter {
    return {
      onTestStart: ({ id }) => this.#board.update(id, { doing: "running" }),
      onStepEnd: (step, { id }) => {
        const { going } = this.#board.entries.get(id) ?? {};
        if (!going || step.inner) return;
        going.steps.splice(step.index, Infinity, step);
        if ((going.current?.index ?? Infinity) <= step.index) going.current = undefined;
        // Its teardown follows a pause that has ended, or it was resumed from a shell.
        going.pause = undefined;
        this.#board.update(id, { doing: "running" });
      },
      onTestPause: (pause) => this.#pause(pause),
      onTestEnd: (result) => this.#end(result),
    };
  }

  async #pause({ session, test: result }: PauseEvent): Promise<void> {
    const [{ id, line }, [test]] = [result, this.tests];
    const { going } = this.#board.entries.get(id) ?? {};
    if (!going || !test) return;
    const isAtEnd = result.attempts.at(-1)?.ok === true;
    const shown: TestResult = { ...result, status: isAtEnd ? "passed" : "failed" };
    if (isAtEnd) {
      try {
        await going.line.ask("record", { file: test.file, line });
        this.#hasRecorded = true;
      } catch (thrown) {
        this.#note(thrown);
        return this.#stop.abort(interruption());
      }
    }
    going.pause = { session, result: shown, run: this.#order.number, failed: going.failed };
    this.#board.update(id, { doing: isAtEnd ? "recording" : "paused" });
  }

  #end(result: TestResult): void {
    const { id } = result;
    const last = { result, run: this.#order.number, failed: this.#failed.get(id) ?? new Map() };
    const isCutOff = this.#cutOff.has(id) && result.status === "failed";
    const asBefore = this.#wereOutdated.has(id) ? { outdated: true } : {};
    // After a recording, what has run is only the start of the playbook.
    const outcome = this.#hasRecorded ? { last: undefined } : isCutOff ? asBefore : { last };
    this.#board.update(id, { doing: undefined, going: undefined, ...outcome });
    this.#done += 1;
    this.#onProgress();
  }
}
