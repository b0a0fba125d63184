// All that is needed to understand a failure without opening anything else, in under 20 KB.
import path from "node:path";
import { type ErrorData, formatDuration, shellWord, shownPath } from "../../base/index.ts";
import { isFailedRequest, type PageEvidence } from "../../browser/index.ts";
import { type AttemptResult, describeWarning, noticesOf, type StepResult, warningsOf } from "../../dsl/index.ts";
import type { TestResult } from "../events.ts";
import { errorsIn, errorsOf, filesOf, lastFailedAttempt, outcomeOf, waitInWords } from "../results.ts";
import { errorLines, type ErrorStyle } from "./error.ts";
import { type Colors, fit, labelled, LOOKS, printable } from "./text.ts";

const STEPS_BEFORE = 4;
const NOTABLE_WAIT_MS = 100;
const ERRORS_BYTES = 11_000;

export interface FailureStyle extends ErrorStyle {
  /** The absolute output folder. */
  output: string;
  /** What to do next about a test, by label, for a reader who has no shell. */
  commandsFor?(test: TestResult, attempt: AttemptResult): Record<string, string | undefined>;
}

type StepSummary = Pick<StepResult, "index" | "title" | "label" | "ok" | "skipped" | "duration_ms">;

/** `width` is that of the column of numbers. */
export function stepLine(step: StepSummary, width: number, colors: Colors): string {
  const { mark, color } = LOOKS[step.skipped ? "skipped" : step.ok ? "passed" : "failed"];
  const title = printable(step.label ? `${step.label}: ${step.title}` : step.title, 90);
  const number = String(step.index + 1).padStart(width);
  return `${colors[color](mark)} ${colors.dim(number)} ${title} ${colors.dim(formatDuration(step.duration_ms))}`;
}

/** The steps that led to the first failure. */
function stepLines({ steps, evidence }: AttemptResult, colors: Colors): string[] {
  const end = steps.findIndex((step) => !step.ok) + 1;
  const shown = steps.slice(Math.max(0, end - 1 - STEPS_BEFORE), end);
  const width = String((shown.at(-1)?.index ?? 0) + 1).length;
  return shown.flatMap((step) => {
    const line = stepLine(step, width, colors);
    const { waited } = step;
    if (!waited || waited.duration_ms < NOTABLE_WAIT_MS) return line;
    return [line, `${" ".repeat(width + 3)}${colors.dim(printable(waitInWords(waited, evidence?.url), 160))}`];
  });
}

/** Equal lines once, with their number. */
function tally(lines: string[]): string[] {
  const times = new Map<string, number>();
  for (const line of lines) times.set(line, (times.get(line) ?? 0) + 1);
  return [...times].map(([line, amount]) => (amount > 1 ? line.replace(/$/m, ` (${amount} times)`) : line));
}

function evidenceLines({ url, console, requests }: PageEvidence, colors: Colors): string[] {
  const failed = requests.filter(isFailedRequest);
  // Chrome logs each failed request to the console too, where it says less.
  const errors = console
    .filter((entry) => entry.level === "error")
    .filter((entry) => entry.kind !== "log" || !failed.some((request) => request.url === entry.url))
    .map((entry) => {
      const place = entry.url ? colors.dim(` ${printable(entry.url, 120)}${entry.line ? `:${entry.line}` : ""}`) : "";
      return `${printable(entry.text.replace(/\n\s+at [^]*/, ""))}${place}`;
    });
  const answers = failed.map(
    (request) =>
      `${colors.red(printable(outcomeOf(request), 60))} ${printable(`${request.method} ${request.url}`, 250)}${
        request.answer ? `\n  ${colors.dim(printable(request.answer, 200))}` : ""
      }`,
  );
  return [
    ...labelled("page", url ? [printable(url)] : [], colors),
    ...labelled("console", fit(tally(errors), 2000), colors),
    ...labelled(
      "requests",
      fit(
        tally(answers).flatMap((lines) => lines.split("\n")),
        2200,
      ),
      colors,
    ),
  ];
}

function fileLines(attempt: AttemptResult, { root, output, colors }: FailureStyle): string[] {
  const steps = attempt.steps.filter((step) => !step.ok);
  const lines = filesOf({ ...attempt, steps })
    .filter((file) => file.role !== "trace")
    .flatMap(({ role, path: file }) => {
      const label = role === "expected" || role === "actual" ? `${role} at` : role;
      return labelled(label, [printable(shownPath(root, path.resolve(output, file)), 500)], colors);
    });
  return fit(lines, 1200);
}

function traceCommand({ id, repeat }: TestResult, { root, output }: FailureStyle): string {
  const folder = shownPath(root, output) || ".";
  const flags = [
    ...(repeat ? ["--repeat", String(repeat)] : []),
    ...(folder === "snapref-results" ? [] : ["--output", folder]),
  ];
  return ["snapref", "trace", id.startsWith("-") ? `./${id}` : id, ...flags].map(shellWord).join(" ");
}

/** What there is to say of a failed attempt beside its errors. */
export function circumstanceLines(attempt: AttemptResult, style: FailureStyle): string[] {
  const { colors } = style;
  return [
    ...labelled("steps", fit(stepLines(attempt, colors), 1600), colors),
    ...(attempt.evidence ? evidenceLines(attempt.evidence, colors) : []),
    ...labelled(
      "warnings",
      fit(
        warningsOf(attempt).map((warning) => printable(describeWarning(warning, style.root), 250)),
        600,
      ),
      colors,
    ),
    ...labelled(
      "notices",
      fit(
        noticesOf(attempt).map((notice) => printable(notice, 200)),
        600,
      ),
      colors,
    ),
    ...fileLines(attempt, style),
  ];
}

function allErrorLines(errors: ErrorData[], style: FailureStyle): string[] {
  return errors.flatMap((error) => [...errorLines(error, style), ""]);
}

/** A failed attempt's errors and their circumstances. */
export function explanationLines(attempt: AttemptResult, style: FailureStyle): string[] {
  return [...fit(allErrorLines(errorsIn(attempt), style), ERRORS_BYTES), ...circumstanceLines(attempt, style)];
}

export function commandLines(commands: Record<string, string | undefined>, colors: Colors): string[] {
  return Object.entries(commands).flatMap(([label, command]) =>
    command ? labelled(label, [colors.cyan(printable(command, 1000))], colors) : [],
  );
}

export function failureLines(test: TestResult, style: FailureStyle): string[] {
  const { colors } = style;
  const attempt = lastFailedAttempt(test);
  if (!attempt) return fit(allErrorLines(errorsOf(test), style).slice(0, -1), ERRORS_BYTES);
  const commands = style.commandsFor?.(test, attempt) ?? {
    trace: attempt.trace && traceCommand(test, style),
    rerun: test.rerun,
  };
  return [...explanationLines(attempt, style), ...commandLines(commands, colors)];
}
