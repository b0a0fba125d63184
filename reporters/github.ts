// Annotations on the failing lines, and the job's summary page.
import { appendFileSync } from "node:fs";
import path from "node:path";
import { count, describeError, type ErrorData, fileError, formatDuration, shownPath } from "../base/index.ts";
import { describeWarning } from "../dsl/index.ts";
import type { Report, Reporter, TestResult } from "./events.ts";
import type { OutputFolder } from "./output-folder.ts";
import { countsInWords, errorsOf, problemsIn, titleOf, verdictOf } from "./results.ts";
import { errorLines } from "./terminal/error.ts";
import { failureLines } from "./terminal/failure.ts";
import { fit, LOOKS, NO_COLORS, printable, withoutCiCommands } from "./terminal/text.ts";
import { warningFailure, warningsIn } from "./warnings.ts";

/** GitHub drops a step's summary that is over 1 MiB. */
const MAX_SUMMARY_BYTES = 500_000;
const ANNOTATIONS_PER_TEST = 3;
const MOST_WARNING_ANNOTATIONS = 50;
const MAX_WARNINGS_BYTES = 20_000;
const SLOWEST = 5;

const percentEncode = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);

function annotation(
  level: "error" | "warning",
  error: Omit<ErrorData, "class">,
  about: { title: string; file?: string },
): string {
  const file = error.position?.file ?? about.file;
  const properties = {
    file: file && shownPath(process.env.GITHUB_WORKSPACE || process.cwd(), file),
    line: error.position?.line,
    col: error.position?.column,
    title: withoutCiCommands(printable(about.title, 150)),
  };
  const written = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${percentEncode(String(value), /[%\r\n:,]/g)}`);
  const lines = describeError(error)
    .split("\n")
    .map((line) => printable(line));
  return `::${level} ${written.join(",")}::${percentEncode(withoutCiCommands(fit(lines, 1500).join("\n")), /[%\n]/g)}\n`;
}

function annotationsOf(test: TestResult, root: string): string[] {
  const verdict = verdictOf(test);
  const level = LOOKS[verdict].color === "red" ? "error" : "warning";
  const about = { title: `${titleOf(test)} (${verdict})`, file: path.resolve(root, test.file) };
  return errorsOf(test)
    .slice(0, ANNOTATIONS_PER_TEST)
    .map((error) => annotation(level, error, about));
}

/** As entities, characters mean nothing to Markdown or HTML. */
function plain(text: string): string {
  return printable(text).replace(/[&<>|\\`*_[\]~$@]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function codeBlock(lines: string[]): string {
  const text = lines.join("\n");
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}\n`;
}

function summaryOf(report: Report, output: string): string {
  const style = { root: report.root, output, colors: NO_COLORS };
  const shard = report.shard ? ` (shard ${report.shard.index}/${report.shard.total})` : "";
  const counts = countsInWords(report.counts).map(({ words }) => words);
  const parts = [
    `## ${report.ok ? "✅" : "❌"} snapref${shard}: ${counts.join(", ") || "no tests"}\n`,
    `${count(report.planned, "test")} in ${formatDuration(report.duration_ms)}${report.interrupted ? ", interrupted" : ""}.\n`,
    ...[...report.errors, ...warningFailure(report)].map((error) => codeBlock(errorLines(error, style))),
  ];
  const warnings = warningsIn(report).map(({ test, ...warning }) =>
    printable(`${test && !warning.position ? `${test.file}: ` : ""}${describeWarning(warning, report.root)}`, 500),
  );
  if (warnings.length > 0)
    parts.push(`${count(warnings.length, "warning")}:\n`, codeBlock(fit(warnings, MAX_WARNINGS_BYTES)));
  const problems = problemsIn(report.tests);
  let bytes = 0;
  for (const [index, { test, times }] of problems.entries()) {
    if (bytes > MAX_SUMMARY_BYTES) {
      parts.push(`${problems.length - index} more are in the log.\n`);
      break;
    }
    const verdict = `${verdictOf(test)}${times > 1 ? ` ${times} times` : ""}`;
    const title = `<b>${plain(titleOf(test))}</b> ${verdict} in <code>${plain(test.file)}</code>`;
    const part = `<details${index < 5 ? " open" : ""}><summary>${title}</summary>\n\n${codeBlock(failureLines(test, style))}\n</details>\n`;
    bytes += Buffer.byteLength(part);
    parts.push(part);
  }
  const slowest = report.tests
    .filter((test) => test.attempts.length > 0)
    .sort((a, b) => b.duration_ms - a.duration_ms)
    .slice(0, SLOWEST)
    .map((test) => `| ${plain(titleOf(test))} | ${plain(test.file)} | ${formatDuration(test.duration_ms)} |\n`);
  if (slowest.length > 0) parts.push(`| Slowest tests | File | Time |\n| --- | --- | ---: |\n${slowest.join("")}`);
  return `\n${parts.join("\n")}`;
}

export function githubReporter(output: OutputFolder): Reporter {
  return {
    onRunEnd(report) {
      const byTest = problemsIn(report.tests).map(({ test }) => annotationsOf(test, report.root));
      // GitHub keeps a step's first ten errors and ten warnings, so each test gets one before any gets a second.
      const annotations = [
        ...[...report.errors, ...warningFailure(report)].map((error) =>
          annotation("error", error, { title: "snapref" }),
        ),
        ...byTest.flatMap((own) => own.slice(0, 1)),
        ...byTest.flatMap((own) => own.slice(1)),
        ...warningsIn(report)
          .slice(0, MOST_WARNING_ANNOTATIONS)
          .map(({ test, ...warning }) =>
            annotation("warning", warning, {
              title: test ? titleOf(test) : "snapref",
              file: test && path.resolve(report.root, test.file),
            }),
          ),
      ];
      process.stdout.write(annotations.join(""));
      const file = process.env.GITHUB_STEP_SUMMARY;
      if (!file) return;
      try {
        appendFileSync(file, summaryOf(report, output.path));
      } catch (error) {
        throw fileError("write the job summary", file, error);
      }
    },
  };
}
