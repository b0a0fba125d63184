// The warnings of a run, wherever in its report they lie. No I/O: the HTML report's page uses this too.
import { count, type ErrorData, type Warning } from "../base/index.ts";
import { onceEach, warningsOf } from "../dsl/index.ts";
import type { KnownTest, Report, TestResult } from "./events.ts";

/** Those of its last attempt, or of its playbook if it was skipped. */
export function warningsOfTest({ attempts, playbook_warnings = [] }: KnownTest): Warning[] {
  const last = attempts.at(-1);
  return last ? warningsOf(last) : playbook_warnings;
}

/**
 * The warnings that count. Rows, repeats and tests that share a line share its warning. A test in quarantine cannot
 * fail the run, so its own are left out.
 */
export function warningsIn({
  warnings,
  tests,
}: Pick<Report, "warnings" | "tests">): (Warning & { test?: TestResult })[] {
  const own = tests
    .filter(({ quarantine }) => !quarantine)
    .flatMap((test) => warningsOfTest(test).map((warning) => ({ ...warning, test })));
  return [
    ...warnings.map((message) => ({ message })),
    ...onceEach(own.filter(({ position }) => position)),
    ...own.filter(({ position }) => !position),
  ];
}

/** Why `--fail-on-warning` fails the run, if it does. */
export function warningFailure(report: Pick<Report, "warnings" | "tests" | "fail_on_warning">): ErrorData[] {
  const amount = report.fail_on_warning ? warningsIn(report).length : 0;
  if (amount === 0) return [];
  return [{ class: "policy", message: `the run has ${count(amount, "warning")}, and --fail-on-warning is set` }];
}
