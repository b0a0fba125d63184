// The tests that `snapref fix` starts from, and what else the last run tells it.
import { existsSync } from "node:fs";
import path from "node:path";
import { listOf, shownPath, SnaprefError } from "../../base/index.ts";
import { type Playbook, stepsOf } from "../../dsl/index.ts";
import { REPORT_FILE, testId, type TestResult } from "../../reporters/index.ts";
import type { TestBed } from "../execute/test-bed.ts";
import { finishedReport, hasFailed } from "../plan/history.ts";
import { selectTests } from "../plan/selection.ts";
import type { Test } from "../plan/suite.ts";
import type { PlannedRepair } from "./settle.ts";

export interface LastRun {
  /** Those that the command selects, as their files are now. */
  failed: Test[];
  resultOf(test: Test): TestResult | undefined;
  /** The tests of its files and of the config's paths, whatever the command selects. */
  allTests(): Promise<Test[]>;
  warnings: string[];
}

export async function readLastRun({ project, loader }: TestBed): Promise<LastRun> {
  const { output, cwd } = project;
  const report = existsSync(path.join(output, REPORT_FILE)) ? await finishedReport(project) : undefined;
  if (!report) {
    throw new SnaprefError("usage", `there is no finished run in ${shownPath(cwd, output)}, so no failure to fix`, {
      hint: "run the tests first, or name that run's folder with --output",
    });
  }
  const root = existsSync(report.root) ? report.root : cwd;
  const results = new Map<string, TestResult>();
  for (const result of report.tests) {
    const id = testId({ ...result, file: path.resolve(root, result.file) });
    // With `--repeat`, one failure is enough.
    if (!results.has(id) || hasFailed(result)) results.set(id, result);
  }
  const resultOf = ({ info, file }: Test): TestResult | undefined => results.get(testId({ ...info, file }));
  const { tests, warnings } = await selectTests({ ...project, lastFailed: true }, loader, report);
  // A test that the last run never came to has not failed, and nobody has asked for its effects.
  const failed = tests.filter((test) => !test.playbook || resultOf(test) || results.has(test.file));
  const allTests = async (): Promise<Test[]> => {
    const files = [
      ...report.tests.map(({ file }) => path.resolve(root, file)),
      ...(await loader.discover().catch(() => [])),
    ];
    return loader.tests([...new Set(files)].filter((file) => existsSync(file)));
  };
  return { failed, resultOf, allTests, warnings: listOf(warnings) };
}

function mayUse(playbook: Playbook, { use: { position }, edit }: PlannedRepair): boolean {
  const steps = stepsOf(playbook);
  if (edit?.name !== undefined) {
    const text = JSON.stringify([steps.map((step) => [step.fields, step.when]), playbook.vars, playbook.modules]);
    return [...text.matchAll(/\btargets(?:\.|\[\\?["'])([\w.-]+)/g)].some(([, name]) => name === edit.name);
  }
  const isThere = (other = { file: "", line: 0, column: 0 }): boolean =>
    other.file === position.file && other.line === position.line && other.column === position.column;
  return steps.some((step) => isThere(step.position)) || Object.hasOwn(playbook.modules ?? {}, position.file);
}

/** How a test that was not replayed stands to a repair: it `needs` the old target, or it `may` use it, untried. */
export function stakeIn(repair: PlannedRepair, test: Test, lastRun: LastRun): "needs" | "may" | undefined {
  if (!test.playbook || !mayUse(test.playbook, repair)) return undefined;
  const result = lastRun.resultOf(test);
  if (!result || !["passed", "flaky"].includes(result.status)) return "may";
  const { position, verb, sourceLine } = repair.use;
  const hasRun = result.attempts
    .at(-1)
    ?.steps.some(
      (step) =>
        !step.skipped &&
        step.verb === verb &&
        step.position?.file === position.file &&
        (step.position.line === position.line || step.position.source === sourceLine),
    );
  return hasRun || repair.edit?.name !== undefined ? "needs" : undefined;
}
