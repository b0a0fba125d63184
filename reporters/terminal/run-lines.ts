// What is said of a run: a line for each test, each failure in full, and the summary.
import { existsSync } from "node:fs";
import path from "node:path";
import { count, formatDuration, shownPath } from "../../base/index.ts";
import { describeWarning, noticesOf } from "../../dsl/index.ts";
import type { Counts, Report, TestInfo, TestResult } from "../events.ts";
import {
  countsInWords,
  errorsOf,
  headlineOf,
  passedOnlyWithoutFast,
  problemsIn,
  titleOf,
  verdictOf,
  wordsFor,
  runtimesInWords,
} from "../results.ts";
import { warningFailure, warningsIn, warningsOfTest } from "../warnings.ts";
import type { FailureStyle } from "./failure.ts";
import { badge, type Colors, fit, LOOKS, printable } from "./text.ts";

export function nameAndFile(test: TestInfo, colors: Colors): string {
  return `${printable(titleOf(test), 150)}  ${colors.dim(printable(test.file, 200))}`;
}

function remarkOn(test: TestResult): string | undefined {
  if (test.status === "skipped") return test.skip ? `skipped: ${test.skip}` : "skipped";
  if (passedOnlyWithoutFast(test.attempts)) return "flaky: passed only without --fast";
  if (test.status === "flaky") return `flaky: passed on attempt ${test.attempts.length}`;
  if (test.status === "resumed") return wordsFor(test.status);
  if (test.quarantine) return `in quarantine until ${test.quarantine.until}: ${test.quarantine.reason}`;
  return test.attempts.length > 1 ? `${test.attempts.length} attempts` : undefined;
}

export function resultLines(test: TestResult, root: string, colors: Colors): string[] {
  const { mark, color } = LOOKS[verdictOf(test)];
  const time = test.attempts.length > 0 ? colors.dim(` ${formatDuration(test.duration_ms)}`) : "";
  const remark = remarkOn(test);
  const [error] = errorsOf(test);
  const notes = error
    ? [colors[color](`→ ${printable(headlineOf(error), 160)}`)]
    : [
        ...warningsOfTest(test).map((warning) =>
          colors.yellow(`warning: ${printable(describeWarning(warning, root), 500)}`),
        ),
        ...noticesOf(test.attempts.at(-1)).map((notice) => colors.dim(printable(notice))),
      ];
  return [
    ` ${colors[color](mark)} ${nameAndFile(test, colors)}${time}${remark ? `  ${colors[color](printable(remark, 150))}` : ""}`,
    ...fit(notes, 2000).map((note) => `   ${note}`),
  ];
}

export const row = (label: string, text: string, colors: Colors): string => `${colors.dim(label.padStart(9))}  ${text}`;

export function countsRow(counts: Counts, planned: number, colors: Colors): string {
  const parts = countsInWords(counts).map(({ kind, words }) => colors.bold(colors[LOOKS[kind].color](words)));
  return row("Tests", `${parts.join(colors.dim(" | ")) || "0 finished"} ${colors.dim(`(${planned})`)}`, colors);
}

/** Each failure in full, and then the errors that belong to no test. */
export async function problemBlocks(report: Report, style: FailureStyle): Promise<string[][]> {
  const [problems, { colors }] = [problemsIn(report.tests), style];
  if (problems.length === 0 && report.errors.length === 0) return [];
  const [{ failureLines }, { formatErrors }] = await Promise.all([import("./failure.ts"), import("./error.ts")]);
  // The worst come last, where the eye is when the run ends.
  const failed = ({ test }: { test: TestResult }): number => Number(LOOKS[verdictOf(test)].color === "red");
  const blocks = problems
    .sort((a, b) => failed(a) - failed(b))
    .map(({ test, times }) => {
      const verdict = verdictOf(test);
      const title = `${badge(verdict.toUpperCase(), LOOKS[verdict].color, colors)} ${nameAndFile(test, colors)}`;
      const again = times > 1 ? `  and ${count(times - 1, "more repeat")} in the same way` : "";
      return ["", title + again, "", ...failureLines(test, style)];
    });
  if (report.errors.length > 0) blocks.push(["", formatErrors(report.errors, report.root, colors).trimEnd()]);
  return blocks;
}

export function summaryLines(report: Report, output: string, colors: Colors): string[] {
  const page = path.join(output, "report.html");
  const browser = report.runtime ? colors.dim(` on ${printable(runtimesInWords(report))}`) : "";
  const workers = report.workers_adapt ? colors.dim(` with up to ${count(report.workers, "worker")}`) : "";
  const [warnings, [failure]] = [warningsIn(report).length, warningFailure(report)];
  const verdict = failure
    ? colors.red(`${warnings}, and --fail-on-warning makes the run fail`)
    : colors.yellow(warnings);
  return [
    "",
    ...(report.notices ?? []).map((notice) => row("Notice", printable(notice, 500), colors)),
    ...report.warnings.map((warning) => row("Warning", colors.yellow(printable(warning, 500)), colors)),
    ...(report.interrupted ? [row("Stopped", colors.yellow("the run was interrupted"), colors)] : []),
    countsRow(report.counts, report.planned, colors),
    ...(warnings > 0 ? [row("Warnings", colors.bold(verdict), colors)] : []),
    row("Duration", formatDuration(report.duration_ms) + workers + browser, colors),
    row("Results", printable(shownPath(report.root, existsSync(page) ? page : output), 500), colors),
    "",
  ];
}
