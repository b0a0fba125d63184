// What an earlier report.json tells a run: how long its tests took, and which of them failed.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { shownPath, SnaprefError } from "../../base/index.ts";
import type { AttemptResult } from "../../dsl/index.ts";
import { type Report, REPORT_FILE, type TestInfo, type TestResult, writtenInto } from "../../reporters/index.ts";
import type { Project } from "../../project/index.ts";
import { hasNotBegunMark } from "./not-begun.ts";

/** Milliseconds by test id. */
export type Durations = Map<string, number>;

function durationsIn({ tests }: Report, measure: (attempt: AttemptResult) => number): Durations {
  // Retries are left out: a flaky test's last attempt says best what it will take next time.
  return new Map(tests.flatMap(({ id, attempts }) => attempts.slice(-1).map((attempt) => [id, measure(attempt)])));
}

/**
 * The tests that ran last had the CPU to themselves, and so look short. A wait for the page takes as long there as
 * anywhere, so it counts twice. Otherwise a test that waits would be put last again, and hold up every run.
 */
function withWaitsTwice({ duration_ms, steps }: AttemptResult): number {
  return steps.reduce((sum, { waited }) => sum + (waited?.duration_ms ?? 0), duration_ms);
}

async function readChecked(file: string): Promise<Report> {
  return (await import("../../reporters/index.ts")).readReport(file);
}

/**
 * The durations from `--durations`. Only these may split the suite, because each shard's own last report is different.
 */
export async function statedDurations({ durations }: Project): Promise<Durations | undefined> {
  return durations === undefined
    ? undefined
    : durationsIn(await readChecked(durations), ({ duration_ms }) => duration_ms);
}

/** What the output folder's last report says. It only decides the order of tests, so a bad report is ignored. */
export function rememberedRun({ output }: Project): { durations: Durations; workers: number } {
  try {
    const report = JSON.parse(readFileSync(path.join(output, REPORT_FILE), "utf8")) as Report;
    return { durations: durationsIn(report, withWaitsTwice), workers: Number(report.workers) || 0 };
  } catch {
    return { durations: new Map(), workers: 0 };
  }
}

export function hasFailed({ status }: TestResult): boolean {
  return status === "failed" || status === "invalid";
}

/** Whether a report cannot say which tests still have to pass. */
function isIncomplete({ tests, counts, errors, not_run: leftOut = [] }: Report): boolean {
  const neverBegan = counts.not_run > 0 && tests.every(({ attempts }) => attempts.length === 0);
  // After an error such as a missing shard, the report cannot say which tests did not run.
  return neverBegan || leftOut.length < counts.not_run || (errors.length > 0 && leftOut.length === 0);
}

/** The report of the output folder's last run. Undefined when that run never began or was killed, so that everything has to run. */
export async function finishedReport({ output, cwd }: Project): Promise<Report | undefined> {
  if (hasNotBegunMark(output)) return undefined;
  if (!existsSync(path.join(output, REPORT_FILE))) {
    if (writtenInto(output).length > 0) return undefined;
    throw new SnaprefError("usage", `--last-failed found no earlier run in ${shownPath(cwd, output)}`, {
      hint: "run once without it, or name that run's folder with --output",
    });
  }
  const report = await readChecked(output);
  return isIncomplete(report) ? undefined : report;
}

/** The failures that the last report names, if it can be read, even when its run did not finish. */
export async function knownFailures(project: Project): Promise<TestInfo[]> {
  const report = await readChecked(project.output).catch(() => undefined);
  return report ? failuresIn(report, project) : [];
}

/** The tests that failed or were left out, each with its absolute file. */
export function failuresIn(report: Report, { cwd, failOnFlaky }: Project): TestInfo[] {
  // A report from CI has a root folder that does not exist on this machine.
  const root = existsSync(report.root) ? report.root : cwd;
  const failed = report.tests.filter(
    (test) => hasFailed(test) || test.status === "resumed" || (failOnFlaky && test.status === "flaky"),
  );
  return [...failed, ...(report.not_run ?? [])].map((test) => ({ ...test, file: path.resolve(root, test.file) }));
}
