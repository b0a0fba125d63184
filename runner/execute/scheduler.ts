import { type Deadline, EXIT, SnaprefError } from "../../base/index.ts";
import type { AttemptResult, Line, Playbook, StepResult } from "../../dsl/index.ts";
import { type Attempted, Logins, type Project, RunHooks, type RunSidePlaybook } from "../../project/index.ts";
import { blamesMachine, type OutputFolder, type Reporters, type TestResult } from "../../reporters/index.ts";
import type { TestState } from "../../sessions/index.ts";
import type { CoverageJob } from "../coverage/raw.ts";
import { readQuarantine } from "../plan/quarantine.ts";
import { locksOf, loginsOf, relativeName, type Test } from "../plan/suite.ts";
import type { Lane } from "../pool/pool.ts";
import type { Job, JobResult, PauseOrder } from "../pool/protocol.ts";
import { fastOrder, FastTally, firstPageOf } from "./fast.ts";
import { rerunCommand } from "./rerun.ts";
import { runInSlots, type Slot, type Slots } from "./slots.ts";
import type { TestBed } from "./test-bed.ts";

export interface SchedulerOptions {
  bed: TestBed;
  output: OutputFolder;
  reporters: Omit<Reporters, "runEnd">;
  /** Ends when the run is interrupted. */
  stop: Deadline;
  updateBaselines: boolean | undefined;
  coverage: CoverageJob | undefined;
  pauseAt: Line | undefined;
  /** Runs each job, of a test or of a login or hook, in place of `run` itself. `test` is undefined for the latter. */
  runJob?: (job: Job, run: (job: Job) => Promise<JobResult>, test: Test | undefined) => Promise<JobResult>;
}

export function playbookToRun({ playbook }: Test): Playbook | undefined {
  return playbook?.skip === undefined ? playbook : undefined;
}

/** Hands tests to the pool's slots, each with its login and retries, and tells the reporters. */
export class Scheduler {
  /** The highest exit code that any test so far has caused. */
  exitCode: number = EXIT.ok;
  /** An error that belongs to no test, such as a browser that does not start. No test begins after it. */
  error: SnaprefError | undefined;
  /** The most tests that ran at the same time. */
  mostAtOnce = 0;
  /** The tests that ran. */
  readonly reported = new Set<Test>();
  readonly #options: SchedulerOptions;
  readonly #logins: Logins;
  readonly #quarantine: ReturnType<typeof readQuarantine>;
  readonly #fast = new FastTally();
  #hooks: RunHooks | undefined;
  #sideRuns = 0;
  #failures = 0;
  #hasPaused = false;
  #hasPausedAtLine = false;

  constructor(options: SchedulerOptions) {
    this.#options = options;
    this.#logins = new Logins(options.bed.application, options.bed.keptLogins);
    this.#quarantine = readQuarantine(options.bed.project);
  }

  get warnings(): string[] {
    const unreached = this.#options.pauseAt && !this.#hasPausedAtLine ? ["no test came to the step of --pause-at"] : [];
    return [...unreached, ...this.#quarantine.warnings, ...this.#logins.warnings, ...(this.#hooks?.warnings ?? [])];
  }

  get notices(): string[] {
    return this.#fast.notices;
  }

  /** Why the config's setup or teardown failed. */
  get hookErrors(): SnaprefError[] {
    return this.#hooks?.errors ?? [];
  }

  /** Reports the tests that need no running: the invalid and the skipped. */
  async reportIdle(tests: Test[]): Promise<void> {
    for (const { info, playbook, errors, project } of tests) {
      const rerun = rerunCommand(project, info, undefined);
      const verdict = playbook
        ? ({ status: "skipped", skip: playbook.skip, playbook_warnings: playbook.warnings } as const)
        : ({ status: "invalid", errors } as const);
      await this.#options.reporters.testEnd({ ...info, ...verdict, attempts: [], duration_ms: 0, rerun });
    }
  }

  /** Runs the tests between the config's setup and teardown. */
  async run(tests: Test[], slots: Slots<Lane>): Promise<void> {
    const [{ bed, stop }, [lane]] = [this.#options, slots.lanes];
    if (!lane || stop.reason) return;
    const slot = { lane, worker: 0, began() {}, stepEnded() {} };
    const hooks = (this.#hooks = new RunHooks(bed.application, (until) => this.#sidePlaybooksIn(slot, until)));
    if (await hooks.setUp(stop)) {
      this.mostAtOnce = await runInSlots(tests, slots, {
        locksOf,
        keyOf: firstPageOf,
        isOver: () => this.#isOver(),
        run: (test, own) =>
          this.#runTest(test, own).catch((thrown: unknown) => void (this.error ??= SnaprefError.from(thrown))),
      });
    }
    await hooks.tearDown();
  }

  #isOver(): boolean {
    const bail = Number(this.#options.bed.project.bail) || Infinity;
    return Boolean(this.#options.stop.reason ?? this.error) || this.#failures >= bail;
  }

  /** What was mended during a pause holds for the later tests of that file or fragment too. */
  async #readAgain(test: Test): Promise<Test> {
    const tests = await this.#options.bed.loader.testsOf(test.file, test.project);
    const same = tests.find(({ info }) => info.id === test.info.id);
    return same && playbookToRun(same) ? { ...same, info: { ...test.info, ...same.info } } : test;
  }

  async #runTest(planned: Test, slot: Slot<Lane>): Promise<void> {
    const { reporters, stop, output } = this.#options;
    const test = this.#hasPaused ? await this.#readAgain(planned) : planned;
    const { info, playbook, project } = test;
    if (!playbook) return;
    const logins = await this.#logins.of(playbook, {
      run: this.#sidePlaybooksIn(slot, stop),
      project,
      worker: slot.worker,
    });
    // The run may have ended while the test waited for its login.
    if (this.#isOver()) return;
    slot.began();
    reporters.testStart(info);
    const attempts: AttemptResult[] = [];
    let tries = 1 + (playbook.retries ?? project.retries ?? 0);
    const onPause = (session: string, state: TestState): void => {
      // Whoever ends the pause has seen the test, and wants no other try of it.
      tries = 0;
      this.#hasPaused = true;
      this.#hasPausedAtLine ||= state.paused === "at-line";
      const rerun = rerunCommand(project, info, state.attempt);
      const soFar = {
        ...info,
        status: "failed" as const,
        attempts: [state.attempt],
        duration_ms: state.attempt.duration_ms,
        rerun,
      };
      reporters.testPause({ session, test: soFar, at_line: state.paused === "at-line" });
    };
    const attempt = async (number: number): Promise<AttemptResult> => {
      const job = { ...this.#job(playbook, project, slot, output.artifactFolder(info, number)), ...logins };
      const pause = this.#pauseOrder(test, Boolean(project.pauseOnFailure) && number === tries);
      const onStep = (step: StepResult): void => {
        slot.stepEnded(step.title, step.duration_ms);
        reporters.stepEnd({ ...step, attempt: number }, info);
      };
      const fast = fastOrder(project, number, { ...job, pause });
      const lane = this.#options.bed.pool.laneFor(slot.lane, { ...project, fast: fast !== undefined });
      const run = (given: Job): Promise<JobResult> => lane.run(given, stop, { onStep, onPause });
      return (await this.#runJob({ ...job, pause, fast }, run, test)).attempt;
    };
    try {
      do attempts.push(await attempt(attempts.length + 1));
      while (attempts.length < tries && !attempts.at(-1)?.ok && !stop.reason && !this.error);
    } finally {
      if (attempts.length > 0) {
        this.reported.add(planned);
        await this.#report(test, attempts);
      }
    }
  }

  #pauseOrder({ info }: Test, onFailure: boolean): PauseOrder | undefined {
    const { bed, pauseAt: at } = this.#options;
    return onFailure || at
      ? { onFailure, at, id: info.id, served: bed.application.servers.map(({ url }) => url) }
      : undefined;
  }

  #sidePlaybooksIn(slot: Slot<Lane>, stop: Deadline): RunSidePlaybook {
    const { bed, output } = this.#options;
    return (playbook, extras, project): Promise<Attempted> => {
      const folder = output.artifactFolder({ file: relativeName(project.cwd, playbook.file) }, ++this.#sideRuns);
      const run = (job: Job): Promise<JobResult> => bed.pool.laneFor(slot.lane, project).run(job, stop);
      // The config names these playbooks, so they have its rights and not the caller's.
      return this.#runJob({ ...this.#job(playbook, project, slot, folder), ...extras, grants: undefined }, run);
    };
  }

  #runJob(job: Job, run: (job: Job) => Promise<JobResult>, test?: Test): Promise<JobResult> {
    return this.#options.runJob?.(job, run, test) ?? run(job);
  }

  #job(playbook: Playbook, project: Project, { worker }: Slot<Lane>, artifactFolder: string): Job {
    const { bed, updateBaselines, coverage } = this.#options;
    const baselines = updateBaselines ? ("update" as const) : undefined;
    return { ...bed.job(playbook, project, { artifactFolder, baselines, worker }), coverage };
  }

  #report(test: Test, attempts: AttemptResult[]): Promise<void> {
    const { project } = test;
    const last = attempts.at(-1);
    this.#fast.note(attempts);
    if (!last?.ok) this.#logins.distrust(loginsOf(test.playbook));
    const result: TestResult = {
      ...test.info,
      status: !last?.ok ? "failed" : last.resumed ? "resumed" : attempts.length > 1 ? "flaky" : "passed",
      quarantine: this.#quarantine.of(test),
      attempts,
      duration_ms: attempts.reduce((sum, attempt) => sum + attempt.duration_ms, 0),
      rerun: rerunCommand(project, test.info, last),
    };
    const fails = result.status === "failed" || (result.status !== "passed" && project.failOnFlaky);
    if (fails && !result.quarantine) {
      this.#failures += 1;
      this.exitCode = Math.max(this.exitCode, blamesMachine(result) ? EXIT.environment : EXIT.failed);
    }
    return this.#options.reporters.testEnd(result);
  }
}
