import { type Deadline, EXIT, SnaprefError } from "../../base/index.ts";
import type { AttemptResult, Playbook, StepResult } from "../../dsl/index.ts";
import { Logins, type RunLogin } from "../../project/index.ts";
import {
  blamesMachine,
  type OutputFolder,
  type Reporters,
  type TestInfo,
  type TestResult,
} from "../../reporters/index.ts";
import type { CoverageJob } from "../coverage/raw.ts";
import { readQuarantine } from "../plan/quarantine.ts";
import { relativeName, type Test } from "../plan/suite.ts";
import type { Lane } from "../pool/pool.ts";
import type { Job } from "../pool/protocol.ts";
import { rerunCommand } from "./rerun.ts";
import { type Rest, runInSlots, type Slots } from "./slots.ts";
import type { TestBed } from "./test-bed.ts";

export interface SchedulerOptions {
  bed: TestBed;
  output: OutputFolder;
  reporters: Reporters;
  /** Ends when the run is interrupted. */
  stop: Deadline;
  updateBaselines: boolean | undefined;
  coverage: CoverageJob | undefined;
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
  /** The tests that ran. */
  readonly reported = new Set<Test>();
  readonly #options: SchedulerOptions;
  readonly #logins: Logins;
  readonly #quarantine: ReturnType<typeof readQuarantine>;
  #loginRuns = 0;
  #failures = 0;

  constructor(options: SchedulerOptions) {
    this.#options = options;
    this.#logins = new Logins(options.bed.application);
    this.#quarantine = readQuarantine(options.bed.project);
  }

  get warnings(): string[] {
    return [...this.#quarantine.warnings, ...this.#logins.warnings];
  }

  /** Reports the tests that need no running: the invalid and the skipped. */
  async reportIdle(tests: Test[]): Promise<void> {
    for (const { info, playbook, errors } of tests) {
      const rerun = rerunCommand(this.#options.bed.project, info, undefined);
      const verdict = playbook
        ? ({ status: "skipped", skip: playbook.skip, playbook_warnings: playbook.warnings } as const)
        : ({ status: "invalid", errors } as const);
      await this.#options.reporters.testEnd({ ...info, ...verdict, attempts: [], duration_ms: 0, rerun });
    }
  }

  run(tests: Test[], slots: Slots<Lane>): Promise<void> {
    return runInSlots(tests, slots, async (test, lane, rest) => {
      if (this.#isOver()) return;
      await this.#runTest(test, lane, rest).catch((thrown: unknown) => (this.error ??= SnaprefError.from(thrown)));
    });
  }

  #isOver(): boolean {
    const bail = Number(this.#options.bed.project.bail) || Infinity;
    return Boolean(this.#options.stop.reason ?? this.error) || this.#failures >= bail;
  }

  #triesFor({ retries }: Playbook): number {
    return 1 + (retries ?? this.#options.bed.project.retries ?? 0);
  }

  async #runTest(test: Test, lane: Lane, rest: Rest): Promise<void> {
    const { reporters, stop } = this.#options;
    const { info, playbook } = test;
    if (!playbook) return;
    const login = await this.#loginFor(playbook, lane);
    // The run may have ended while the test waited for its login.
    if (this.#isOver()) return;
    reporters.testStart(info);
    const tries = this.#triesFor(playbook);
    const attempts: AttemptResult[] = [];
    try {
      do attempts.push(await this.#attempt(playbook, info, attempts.length + 1, { lane, login, onRest: rest }));
      while (attempts.length < tries && !attempts.at(-1)?.ok && !stop.reason && !this.error);
    } finally {
      if (attempts.length > 0) await this.#report(test, attempts);
    }
  }

  async #loginFor({ login }: Playbook, lane: Lane): Promise<Job["login"]> {
    const { bed, output, stop, updateBaselines, coverage } = this.#options;
    const runLogin: RunLogin = (signIn, extras) => {
      const folder = output.artifactFolder({ file: relativeName(bed.project.cwd, signIn.file) }, ++this.#loginRuns);
      return lane.run({ ...bed.job(signIn, folder, updateBaselines), coverage, ...extras }, stop);
    };
    return login === undefined ? undefined : this.#logins.get(login, runLogin);
  }

  async #attempt(
    playbook: Playbook,
    info: TestInfo,
    number: number,
    { lane, login, onRest }: { lane: Lane; login: Job["login"]; onRest: Rest },
  ): Promise<AttemptResult> {
    const { bed, output, reporters, stop, updateBaselines, coverage } = this.#options;
    const job = { ...bed.job(playbook, output.artifactFolder(info, number), updateBaselines), coverage, login };
    const pauseOnFailure = bed.project.pauseOnFailure && number === this.#triesFor(playbook);
    const onStep = (step: StepResult): void => reporters.stepEnd({ ...step, attempt: number }, info);
    return (await lane.run({ ...job, pauseOnFailure }, stop, { onStep, onRest })).attempt;
  }

  #report(test: Test, attempts: AttemptResult[]): Promise<void> {
    const { project } = this.#options.bed;
    this.reported.add(test);
    const last = attempts.at(-1);
    const result: TestResult = {
      ...test.info,
      status: !last?.ok ? "failed" : attempts.length > 1 ? "flaky" : "passed",
      quarantine: this.#quarantine.of(test),
      attempts,
      duration_ms: attempts.reduce((sum, attempt) => sum + attempt.duration_ms, 0),
      rerun: rerunCommand(project, test.info, last),
    };
    const fails = result.status === "failed" || (result.status === "flaky" && project.failOnFlaky);
    if (fails && !result.quarantine) {
      this.#failures += 1;
      this.exitCode = Math.max(this.exitCode, blamesMachine(result) ? EXIT.environment : EXIT.failed);
    }
    return this.#options.reporters.testEnd(result);
  }
}
