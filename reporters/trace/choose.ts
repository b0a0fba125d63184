// Finds the test, the attempt and the step that `snapref trace` was asked for.
import path from "node:path";
import { count, nearestName, quote, shellWord, shownPath, SnaprefError } from "../../base/index.ts";
import type { AttemptResult, StepResult } from "../../dsl/index.ts";
import type { Report, TestResult } from "../events.ts";
import { titleOf } from "../results.ts";
import { printable } from "../terminal/text.ts";

const MOST_LISTED = 20;

/** Steps, attempts and repeats count from 1. */
export interface TraceChoice {
  test?: string;
  repeat?: number;
  attempt?: number;
  step?: number;
}

export interface Chosen {
  test: TestResult;
  attempt: AttemptResult & { trace: string };
  /** Counted from 1. */
  attemptNumber: number;
  step: StepResult;
}

const hasFailed = ({ attempts }: TestResult): boolean => attempts.some(({ ok }) => !ok);
const refusal = (message: string, hint: string): SnaprefError => new SnaprefError("usage", message, { hint });

/** The repeats of one test share its id. */
const distinct = (tests: TestResult[]): TestResult[] => [...new Map(tests.map((test) => [test.id, test])).values()];

function ambiguity(message: string, tests: TestResult[]): SnaprefError {
  const lines = tests.slice(0, MOST_LISTED).map(({ id, name }) => `  ${printable(`${shellWord(id)}  ${name}`)}`);
  if (tests.length > lines.length) lines.push(`  … and ${tests.length - lines.length} more`);
  return refusal([message, ...lines].join("\n"), "name one by its id, which is the first word of its line");
}

/** The first way of naming a test that fits any wins, so that a whole name beats a part of a longer one. */
function testsNamed({ tests, root }: Report, name: string): TestResult[] {
  const files = [name.replaceAll("\\", "/").replace(/^\.\//, ""), shownPath(root, path.resolve(name))];
  const part = name.toLowerCase();
  const ways: ((test: TestResult) => boolean)[] = [
    (test) => files.includes(test.id),
    (test) => test.name === name,
    (test) => files.includes(test.file),
    (test) => [titleOf(test), test.id].some((text) => text.toLowerCase().includes(part)),
  ];
  return ways.map((fits) => tests.filter(fits)).find(({ length }) => length > 0) ?? [];
}

function candidates(report: Report, name: string | undefined): TestResult[] {
  if (name === undefined) {
    const failed = report.tests.filter(hasFailed);
    if (failed.length > 0) return failed;
    if (report.tests.length > 0) return report.tests;
    throw refusal("the last run has no tests", "run some with snapref run --trace");
  }
  const named = testsNamed(report, name);
  if (named.length > 0) return named;
  const near = nearestName(name, new Set(report.tests.flatMap((test) => [test.name, test.id])));
  throw refusal(
    `the last run has no test ${quote(name)}`,
    near ? `did you mean ${quote(near)}?` : "give a test's name, a part of it, its file or its id",
  );
}

function chooseTest(report: Report, { test: name, repeat }: TraceChoice): TestResult {
  const found = candidates(report, name);
  const different = distinct(found);
  if (different.length > 1) {
    const which =
      name === undefined ? (found.some(hasFailed) ? "failed" : "ran, and none failed") : `match ${quote(name)}`;
    throw ambiguity(`${different.length} tests ${which}:`, different);
  }
  const runs = report.tests.filter(({ id }) => id === different[0]?.id);
  const test = repeat ? runs.find((run) => (run.repeat ?? 1) === repeat) : (runs.find(hasFailed) ?? runs[0]);
  if (test) return test;
  throw refusal(`there is no repeat ${repeat}: the test ran ${count(runs.length, "time")}`, "leave --repeat out");
}

function noTrace(test: TestResult, attempt: AttemptResult | undefined): SnaprefError {
  const name = quote(titleOf(test));
  if (!attempt)
    return refusal(`${name} has no trace, because it is ${test.status}`, "only a test that has run can have a trace");
  if (!attempt.evidence)
    return refusal(`${name} has no trace, because it used no browser`, "its steps are in the report: snapref show");
  const which = test.attempts.length > 1 ? `attempt ${test.attempts.indexOf(attempt) + 1} of ${name}` : name;
  const kept = attempt.ok ? ", since --trace-on-failure keeps no trace of an attempt that passed" : "";
  return refusal(`${which} has no trace`, `run it again with --trace${kept}: ${test.rerun} --trace`);
}

/** By default, the step that failed in the last attempt that failed, or else the very last step. */
export function chooseStep(report: Report, choice: TraceChoice): Chosen {
  const test = chooseTest(report, choice);
  const { attempts } = test;
  if (choice.attempt && attempts.length > 0 && choice.attempt > attempts.length)
    throw refusal(
      `there is no attempt ${choice.attempt}: the test had ${count(attempts.length, "attempt")}`,
      "leave --attempt out",
    );
  const attempt = choice.attempt
    ? attempts[choice.attempt - 1]
    : (attempts.findLast(({ ok }) => !ok) ?? attempts.at(-1));
  if (attempt?.trace === undefined) throw noTrace(test, attempt);
  const { steps, trace } = attempt;
  const step = choice.step
    ? steps.find(({ index }) => index + 1 === choice.step)
    : (steps.find(({ ok }) => !ok) ?? steps.at(-1));
  if (!step) {
    const last = (steps.at(-1)?.index ?? -1) + 1;
    throw refusal(`the report has no step ${choice.step} of ${quote(titleOf(test))}`, `its steps go from 1 to ${last}`);
  }
  return { test, attempt: { ...attempt, trace }, attemptNumber: attempts.indexOf(attempt) + 1, step };
}
