import { existsSync } from "node:fs";
import path from "node:path";
import { count, formatDuration, shownPath, VERSION } from "../../base/index.ts";
import { describeWarning, noticesOf } from "../../dsl/index.ts";
import type { Counts, Report, Reporter, TestInfo, TestResult } from "../events.ts";
import { noCounts } from "../json.ts";
import { countIn, countsInWords, errorsOf, headlineOf, problemsIn, titleOf, verdictOf, wordsFor } from "../results.ts";
import { warningFailure, warningsIn, warningsOfTest } from "../warnings.ts";
import { canShowLive, showLive } from "./live.ts";
import { badge, type Colors, colorsFor, fit, LOOKS, printable, withoutCiCommands } from "./text.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

function print(lines: string[]): void {
  process.stdout.write(withoutCiCommands(`${lines.join("\n")}\n`));
}

function nameAndFile(test: TestInfo, colors: Colors): string {
  return `${printable(titleOf(test), 150)}  ${colors.dim(printable(test.file, 200))}`;
}

function remarkOn(test: TestResult): string | undefined {
  if (test.status === "skipped") return test.skip ? `skipped: ${test.skip}` : "skipped";
  if (test.status === "flaky") return `flaky: passed on attempt ${test.attempts.length}`;
  if (test.status === "resumed") return wordsFor(test.status);
  if (test.quarantine) return `in quarantine until ${test.quarantine.until}: ${test.quarantine.reason}`;
  return test.attempts.length > 1 ? `${test.attempts.length} attempts` : undefined;
}

function resultLines(test: TestResult, root: string, colors: Colors): string[] {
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

const row = (label: string, text: string, colors: Colors): string => `${colors.dim(label.padStart(9))}  ${text}`;

function countsRow(counts: Counts, planned: number, colors: Colors): string {
  const parts = countsInWords(counts).map(({ kind, words }) => colors.bold(colors[LOOKS[kind].color](words)));
  return row("Tests", `${parts.join(colors.dim(" | ")) || "0 finished"} ${colors.dim(`(${planned})`)}`, colors);
}

async function printProblems(report: Report, output: string, colors: Colors): Promise<void> {
  const problems = problemsIn(report.tests);
  if (problems.length === 0 && report.errors.length === 0) return;
  const [{ failureLines }, { formatErrors }] = await Promise.all([import("./failure.ts"), import("./error.ts")]);
  // The worst come last, where the eye is when the run ends.
  const failed = ({ test }: { test: TestResult }): number => Number(LOOKS[verdictOf(test)].color === "red");
  for (const { test, times } of problems.sort((a, b) => failed(a) - failed(b))) {
    const verdict = verdictOf(test);
    const title = `${badge(verdict.toUpperCase(), LOOKS[verdict].color, colors)} ${nameAndFile(test, colors)}`;
    const again = times > 1 ? `  and ${count(times - 1, "more repeat")} in the same way` : "";
    print(["", title + again, "", ...failureLines(test, { root: report.root, output, colors })]);
  }
  if (report.errors.length > 0) print(["", formatErrors(report.errors, report.root).trimEnd()]);
}

function summaryLines(report: Report, output: string, colors: Colors): string[] {
  const page = path.join(output, "report.html");
  const browser = report.runtime
    ? colors.dim(` on ${printable(`${report.runtime.name} ${report.runtime.version}`)}`)
    : "";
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
    row("Duration", formatDuration(report.duration_ms) + browser, colors),
    row("Results", printable(shownPath(report.root, existsSync(page) ? page : output), 500), colors),
    "",
  ];
}

/** A line for each test as it ends, then each failure in full. On a terminal, the running tests show below. */
export function terminalReporter(): Reporter {
  const colors = colorsFor(process.stdout);
  const counts = noCounts();
  const running = new Map<string, { test: TestInfo; since: number }>();
  const keyOf = (test: TestInfo): string => `${test.repeat}:${test.id}`;
  let [root, output] = ["", ""];
  let stopLive: (() => void) | undefined;

  function progressLines(frame: number, planned: number, startedAt: number): string[] {
    const since = (time: number): string => `${((Date.now() - time) / 1000).toFixed(1)}s`;
    const spinner = colors.yellow(SPINNER.charAt(frame % SPINNER.length));
    return [
      ...[...running.values()].map(
        (entry) => ` ${spinner} ${nameAndFile(entry.test, colors)} ${colors.dim(since(entry.since))}`,
      ),
      "",
      countsRow(counts, planned, colors),
      row("Duration", since(startedAt), colors),
    ];
  }

  return {
    onRunStart(run) {
      ({ root, output } = run);
      const facts = [
        count(run.planned, "test"),
        count(run.workers, "worker"),
        ...(run.shard ? [`shard ${run.shard.index}/${run.shard.total}`] : []),
        ...(run.base_url ? [printable(run.base_url)] : []),
      ];
      print([
        "",
        `${badge("RUN", "cyan", colors)} ${colors.cyan(`snapref ${VERSION}`)}  ${colors.dim(facts.join(" · "))}`,
        "",
      ]);
      if (canShowLive()) stopLive = showLive((frame) => progressLines(frame, run.planned, Date.parse(run.started_at)));
    },
    onTestStart(test) {
      running.set(keyOf(test), { test, since: Date.now() });
    },
    onTestEnd(test) {
      running.delete(keyOf(test));
      countIn(counts, test);
      print(resultLines(test, root, colors));
    },
    async onRunEnd(report) {
      stopLive?.();
      await printProblems(report, output, colors);
      print(summaryLines(report, output, colors));
    },
  };
}
