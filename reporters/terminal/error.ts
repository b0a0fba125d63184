// One error as a compiler would show it: the message, the source line with a caret, and what helps to fix it.
import { type ErrorData, meantLines, type SourcePosition } from "../../base/index.ts";
import { placeOf } from "../../dsl/index.ts";
import { diffByLine, markDifference, type Marked, matcherOf } from "../comparison.ts";
import { type Colors, colorsFor, fit, labelled, printable, withoutCiCommands } from "./text.ts";

const SOURCE_WIDTH = 140;
const MAX_LOAD_ERRORS = 20;
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/gu;

export interface ErrorStyle {
  /** Paths are shown relative to this folder. */
  root: string;
  colors: Colors;
}

const columnsOf = (text: string): number => Array.from(text.replace(WIDE, "  ").replace(/\p{M}/gu, "")).length;

export function sourceLines(position: SourcePosition, { root, colors }: ErrorStyle): string[] {
  const number = String(position.line);
  const gutter = " ".repeat(number.length + 2);
  const place = `${gutter}${colors.dim("-->")} ${colors.cyan(printable(placeOf(root, position)))}`;
  if (position.source === undefined) return [place];
  // A minified file is one long line: show the part around the column.
  const at = Math.max(0, position.column - 1);
  const from = at > SOURCE_WIDTH - 40 ? at - 40 : 0;
  const before = `${from > 0 ? "…" : ""}${printable(position.source.slice(from, at))}`;
  const rest = position.source.slice(at).trimEnd();
  const shown = printable(rest, SOURCE_WIDTH - (at - from));
  const word = /^(?:"[^"]*"|'[^']*'|[\p{L}\p{N}_.${}-]+)/u.exec(shown)?.[0] ?? shown;
  const bar = colors.dim(`${gutter} |`);
  return [
    place,
    bar,
    `${colors.dim(`  ${number} |`)} ${before}${shown}`,
    `${bar} ${" ".repeat(columnsOf(before))}${colors.red("^".repeat(Math.max(1, columnsOf(word))))}`,
  ];
}

/** A long value is cut around its difference, which may be far from its start. */
function valueLines([same, different, sameEnd]: Marked, paint: (text: string) => string, colors: Colors): string[] {
  if (different === "" && sameEnd === "" && same.includes("\n")) {
    return fit(
      same.split("\n").map((line) => paint(printable(line))),
      1500,
    );
  }
  const whole = same + different + sameEnd;
  if (whole.trim() === "") return [paint(printable(JSON.stringify(whole)))];
  if (whole === same) return [paint(printable(same, 500))];
  const lead = same.length > 120 ? `…${same.slice(-80)}` : same;
  return [paint(printable(lead, 150) + colors.inverse(printable(different, 250)) + printable(sameEnd, 100))];
}

function comparisonLines(error: ErrorData, colors: Colors): string[] {
  const diff = diffByLine(error);
  if (diff) {
    const looks = {
      expected: (text: string) => colors.green(`- ${text}`),
      actual: (text: string) => colors.red(`+ ${text}`),
      same: (text: string) => `  ${text}`,
      gap: (text: string) => colors.dim(`  ${text}`),
    };
    const lines = diff.map(({ kind, text }) => looks[kind](printable(text)));
    return labelled(
      "difference",
      [`${looks.expected("expected")}  ${looks.actual("actual")}`, ...fit(lines, 3200)],
      colors,
    );
  }
  const { expected, actual } = markDifference(error);
  const matcher = matcherOf(error);
  const check = matcher ? colors.dim(`  (${printable(matcher, 40)})`) : "";
  const wanted = valueLines(expected, colors.green, colors).map((line, index) => (index === 0 ? line + check : line));
  return [
    ...(error.expected === undefined ? [] : labelled("expected", wanted, colors)),
    ...(error.actual === undefined ? [] : labelled("actual", valueLines(actual, colors.red, colors), colors)),
  ];
}

/** At most about 10 KB. */
export function errorLines(error: ErrorData, style: ErrorStyle): string[] {
  const { root, colors } = style;
  const paragraph = (text: string | undefined, maxBytes: number): string[] =>
    fit(text?.split(/\r?\n/).map((line) => printable(line, maxBytes / 3)) ?? [], maxBytes);
  const [headline = "", ...more] = paragraph(error.message, 2400);
  const candidates = paragraph(error.candidates?.join("\n") || undefined, 1200);
  const trace = (error.trace ?? []).map((frame) =>
    printable(`${placeOf(root, frame)}${frame.name ? ` in ${frame.name}` : ""}`),
  );
  const details = [
    ...labelled("from", fit(trace, 700), colors),
    ...comparisonLines(error, colors),
    ...labelled("waited for", paragraph(error.waitedFor, 700), colors),
    ...labelled("probably", paragraph(error.meant && meantLines(error.meant).join("\n"), 1500), colors),
    ...labelled("hint", paragraph(error.hint, 1000), colors),
  ];
  return [
    `${colors.bold(colors.red(`${error.class} error:`))} ${colors.bold(headline)}`,
    ...[...more, ...candidates].map((line) => `  ${line}`),
    ...(error.position ? sourceLines(error.position, style) : []),
    ...(details.length > 0 && error.position ? [""] : []),
    ...details,
  ];
}

/** Errors with a blank line between them, as text that is safe to print. For `check` and the like. */
export function formatErrors(
  errors: readonly ErrorData[],
  root: string,
  colors: Colors = colorsFor(process.stdout),
): string {
  const style = { root, colors };
  const shown = errors.slice(0, MAX_LOAD_ERRORS).map((error) => `${errorLines(error, style).join("\n")}\n`);
  if (errors.length > shown.length) shown.push(`… and ${errors.length - shown.length} more\n`);
  return withoutCiCommands(shown.join("\n"));
}
