import { type Deadline, EXIT, exitCodeOf, listOf, Redactor, SnaprefError } from "../../base/index.ts";
import { lookTimeout } from "../../dsl/index.ts";
import type { Project } from "../../project/index.ts";
import {
  createReporters,
  OutputFolder,
  type Report,
  type Reporter,
  withOutputLock,
  withEachRuntimeOnce,
} from "../../reporters/index.ts";
import { rememberedRun } from "../plan/history.ts";
import { removeNotBegunMark } from "../plan/not-begun.ts";
import { stepAt } from "../plan/pause-at.ts";
import type { Selection } from "../plan/selection.ts";
import { locksOf, type Test } from "../plan/suite.ts";
import { workerRange } from "../pool/capacity.ts";
import { watchLoad } from "../pool/load.ts";
import { inRunningOrder } from "./order.ts";
import { Pace } from "./pace.ts";
import { playbookToRun, Scheduler, type SchedulerOptions } from "./scheduler.ts";
import type { TestBed } from "./test-bed.ts";

export interface RunResult {
  /** What `snapref run` would exit with. */
  exitCode: number;
  /** The content of report.json. */
  report: Report;
}

function repeated(tests: Test[], times: number): Test[] {
  if (times === 1) return tests;
  const round = (repeat: number): Test[] => tests.map((test) => ({ ...test, info: { ...test.info, repeat } }));
  return Array.from({ length: times }, (_, index) => round(index + 1)).flat();
}

/** If the number of workers `adapts`, `workers` is the usual one. */
function queueOf(tests: Test[], workers: number, adapts: boolean, project: Project, { durations }: Selection): Test[] {
  // With one worker, or a fixed one for each test, the order does not matter.
  if (!adapts && (workers === 1 || tests.length <= workers)) return tests;
  const last = durations ? { durations, workers } : rememberedRun(project);
  const atOnce = adapts ? Math.max(workers, last.workers) : undefined;
  return inRunningOrder(tests, ({ info }) => last.durations.get(info.id), locksOf, atOnce);
}

interface RunExtras extends Partial<Pick<SchedulerOptions, "updateBaselines" | "runJob">> {
  /** Takes the place of the project's output folder and its reporters. Nothing is printed. */
  follower?: { output: string; reporter: Reporter };
}

/** One run, from the first test to the last report. */
export function runTests(
  bed: TestBed,
  selection: Selection,
  stop: Deadline,
  extras: RunExtras = {},
): Promise<RunResult> {
  return withOutputLock(extras.follower?.output ?? bed.project.output, () => runLocked(bed, selection, stop, extras));
}

async function runLocked(
  bed: TestBed,
  selection: Selection,
  stop: Deadline,
  { updateBaselines = bed.project.updateBaselines, runJob, follower }: RunExtras,
): Promise<RunResult> {
  const { project, pool } = bed;
  const pauseAt = project.pauseAt ? stepAt(project.pauseAt, selection.tests, project.cwd) : undefined;
  const startedAt = new Date().toISOString();
  const idle = selection.tests.filter((test) => !playbookToRun(test));
  const runnable = repeated(selection.tests.filter(playbookToRun), project.repeat ?? 1);
  const fixed = project.workers ?? (project.headful || project.pauseOnFailure || project.pauseAt ? 1 : undefined);
  const range = workerRange(
    undefined,
    runnable.some((test) => test.project.browser === "firefox"),
  );
  const workers = Math.max(1, Math.min(fixed ?? range.usual, runnable.length));
  const adapts = fixed === undefined && Math.min(runnable.length, range.most) > range.least;
  const queue = queueOf(runnable, workers, adapts, project, selection);
  const playbooks = selection.tests.flatMap((test) => playbookToRun(test) ?? []);
  const lanes = queue.length > 0 ? pool.slots(workers) : [];
  pool.warm(
    lanes,
    playbooks.some(({ source }) => source !== "star"),
  );

  // The files are noted before the application is built from them.
  const impact = project.recordImpact
    ? await (await import("../impact/record/recorder.ts")).ImpactRecorder.start(bed)
    : undefined;
  const unprepared = await bed.prepare(queue, stop).catch((thrown: unknown) => SnaprefError.from(thrown));
  const output = OutputFolder.open(follower?.output ?? project.output);
  removeNotBegunMark(output.path);
  const coverage = project.coverage
    ? (await import("../coverage/measure.ts")).measureCoverage(bed.application, output)
    : undefined;
  const reporters = await createReporters({
    output,
    junit: project.junit,
    reporters: listOf(follower?.reporter ?? project.reporter),
    quiet: project.given.quiet,
    silent: bed.grants !== undefined || follower !== undefined,
    run: {
      root: project.cwd,
      started_at: startedAt,
      planned: idle.length + queue.length,
      workers,
      workers_adapt: adapts || undefined,
      base_url: bed.application.baseUrl && new Redactor().url(bed.application.baseUrl),
      shard: selection.shard,
    },
  });
  const scheduler = new Scheduler({
    bed,
    output,
    reporters,
    stop,
    updateBaselines,
    coverage: impact ? impact.job(coverage?.job, output) : coverage?.job,
    pauseAt,
    runJob: impact?.around(runJob) ?? runJob,
  });
  await scheduler.reportIdle(idle);
  const isFast = queue.some((test) => test.project.fast);
  const adapting = adapts ? { pace: new Pace(range, lookTimeout(project), isFast), readLoad: watchLoad() } : undefined;
  if (!unprepared) await scheduler.run(queue, { lanes, adapting });
  // Before the coverage report, which removes the scripts that both read.
  const recorded = await impact?.save(queue, output).catch((thrown: unknown) => {
    scheduler.error ??= SnaprefError.from(thrown);
  });
  const coverageWarnings = await coverage?.report().catch((thrown: unknown) => {
    scheduler.error ??= SnaprefError.from(thrown);
  });

  // Ctrl-C while the application starts is not reported as a failure of the application.
  const error = unprepared && unprepared !== stop.reason ? unprepared : scheduler.error;
  const exitCode = Math.max(
    stop.reason ? EXIT.interrupted : EXIT.ok,
    error ? exitCodeOf(error) : EXIT.ok,
    ...scheduler.hookErrors.map(exitCodeOf),
    idle.some(({ playbook }) => !playbook) ? EXIT.usage : EXIT.ok,
    scheduler.exitCode,
  );
  const report = await reporters.runEnd({
    ok: exitCode === EXIT.ok,
    interrupted: Boolean(stop.reason),
    workers: (adapts && scheduler.mostAtOnce) || workers,
    ...withEachRuntimeOnce(pool.runtimes),
    not_run: queue.filter((test) => !scheduler.reported.has(test)).map(({ info }) => info),
    errors: [...listOf(error), ...scheduler.hookErrors].map((each) => each.toData()),
    fail_on_warning: project.failOnWarning,
    notices: [
      ...(selection.notices ?? []),
      ...bed.application.notices,
      ...scheduler.notices,
      ...(recorded?.notices ?? []),
    ],
    warnings: [
      ...(selection.warnings ?? []),
      ...bed.application.warnings,
      ...pool.warnings,
      ...scheduler.warnings,
      ...(recorded?.warnings ?? []),
      ...(coverageWarnings ?? []),
    ],
  });
  return { exitCode: Math.max(exitCode, report.ok ? EXIT.ok : EXIT.failed), report };
}
