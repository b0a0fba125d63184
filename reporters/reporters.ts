import { messageOf, Queue, SnaprefError } from "../base/index.ts";
import { toReceipt } from "../dsl/index.ts";
import { boundTest } from "./bounds.ts";
import type {
  PauseEvent,
  Report,
  Reporter,
  ReporterName,
  RunInfo,
  RunOutcome,
  StepEvent,
  TestInfo,
  TestResult,
} from "./events.ts";
import { buildReport, jsonReporter } from "./json.ts";
import type { JunitOptions } from "./junit.ts";
import type { OutputFolder } from "./output-folder.ts";
import { overwrittenScreenshots } from "./results.ts";
import { telemetryReporter } from "./telemetry.ts";
import { terminalReporter } from "./terminal/reporter.ts";
import { warningFailure } from "./warnings.ts";

const ON_REQUEST: Partial<Record<ReporterName, (options: ReporterOptions) => Promise<Reporter>>> = {
  junit: async ({ output, junit }) => (await import("./junit.ts")).junitReporter(output, junit),
  html: async ({ output }) => (await import("./html/reporter.ts")).htmlReporter(output),
  github: async ({ output }) => (await import("./github.ts")).githubReporter(output),
};

/** All the reporters of one run, as one. Calls are queued, so only `runEnd` has to be awaited. */
export interface Reporters {
  testStart(test: TestInfo): void;
  stepEnd(step: StepEvent, test: TestInfo): void;
  testPause(pause: PauseEvent): void;
  /** Resolves once every reporter has seen the test. */
  testEnd(test: TestResult): Promise<void>;
  /** Writes every report. If a reporter failed during the run, the others still finish, and then this rejects. */
  runEnd(outcome: RunOutcome): Promise<Report>;
}

export interface ReporterOptions {
  run: RunInfo;
  output: OutputFolder;
  /** Beside those that are always on: names, and the user's own reporters. */
  reporters?: readonly (ReporterName | Reporter)[];
  junit?: JunitOptions;
  /** Leaves out the terminal reporter, for a caller that prints the report itself. */
  quiet?: boolean;
  /** Prints nothing at all, not even of a pause. */
  silent?: boolean;
}

/** Loads the reporters and tells them that the run starts. */
export async function createReporters(options: ReporterOptions): Promise<Reporters> {
  const { run, output, reporters = [], quiet, silent } = options;
  const wanted = new Set(reporters);
  if (process.env.GITHUB_ACTIONS === "true") wanted.add("github");
  if (silent) wanted.delete("github");
  const json = jsonReporter(output);
  const loaded = await Promise.all(
    [...wanted].map(async (entry) => (typeof entry === "string" ? ON_REQUEST[entry]?.(options) : entry)),
  );
  const pauses: Reporter = {
    onTestPause: async (pause) =>
      (await import("./terminal/paused.ts")).printPause(pause, { root: run.root, output: output.path }, quiet),
  };
  const printing = silent ? [] : quiet ? [pauses] : [terminalReporter(), pauses];
  const all = [...loaded.filter((reporter) => reporter !== undefined), ...printing, telemetryReporter()];
  const followsSteps = all.some((reporter) => reporter.onStepEnd !== undefined);
  const tests: TestResult[] = [];
  const faults = new Map<Reporter, SnaprefError>();
  const queue = new Queue();

  async function attempt(reporter: Reporter, call: (reporter: Reporter) => void | Promise<void>): Promise<void> {
    try {
      await call(reporter);
    } catch (error) {
      const isUsers = wanted.has(reporter);
      const fault = isUsers ? new SnaprefError("usage", `a reporter of the config threw: ${messageOf(error)}`) : error;
      if (!faults.has(reporter)) faults.set(reporter, SnaprefError.from(fault));
    }
  }
  function tell(call: (reporter: Reporter) => void | Promise<void>): Promise<void> {
    return queue.inTurn(async () => {
      for (const reporter of all) await attempt(reporter, call);
    });
  }
  function withReceipt(test: TestResult): TestResult {
    const [last, { name, hash, source }] = [test.attempts.at(-1), test];
    let { receipt } = test;
    void attempt(json, () => {
      output.recordFilesOf(test);
      if (last && hash && source) receipt ??= output.writeReceipt(test, toReceipt({ name, hash, source }, last));
    });
    return { ...test, receipt };
  }

  await tell((reporter) => reporter.onRunStart?.({ ...run, output: output.path }));
  return {
    testStart: (test) => void tell((reporter) => reporter.onTestStart?.(test)),
    stepEnd(step, test) {
      if (followsSteps) void tell((reporter) => reporter.onStepEnd?.(step, test));
    },
    testPause: (pause) => void tell((reporter) => reporter.onTestPause?.(pause)),
    testEnd(result) {
      const test = boundTest(withReceipt(result));
      tests.push(test);
      return tell((reporter) => reporter.onTestEnd?.(test));
    },
    async runEnd(outcome) {
      const warnings = [...new Set([...outcome.warnings, ...overwrittenScreenshots(tests)])];
      const ok = outcome.ok && warningFailure({ ...outcome, warnings, tests }).length === 0;
      const report = buildReport(run, { ...outcome, ok, warnings }, tests);
      await tell((reporter) => reporter.onRunEnd?.(report));
      const errors = [...report.errors, ...[...faults.values()].map((fault) => fault.toData())];
      await attempt(json, () => json.onRunEnd?.({ ...report, errors, ok: report.ok && faults.size === 0 }));
      const [fault] = faults.values();
      if (fault) throw fault;
      return report;
    },
  };
}
