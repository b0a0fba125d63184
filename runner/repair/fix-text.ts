import { count, shownPath } from "../../base/index.ts";
import { type Colors, errorLines, labelled, NO_COLORS, printable, withoutCiCommands } from "../../reporters/index.ts";
import type { FixResult, RemainingFailure, Repair } from "./fix-result.ts";

const LONGEST_LINE = 1000;

function repairLines({ file, line, from, to, why }: Repair, root: string, colors: Colors): string[] {
  return [
    colors.cyan(printable(`${shownPath(root, file)}:${line}`)),
    ...labelled("was", [printable(from)], colors),
    ...labelled("now", [printable(to)], colors),
    ...labelled("because", [printable(why, LONGEST_LINE)], colors),
  ];
}

function remainingLines({ test, why, error, tried }: RemainingFailure, root: string, colors: Colors): string[] {
  return [
    `${colors.red("×")} ${printable(test)}: ${why}`,
    ...tried.flatMap(({ obstacle, ...repair }) => [
      "",
      ...repairLines(repair, root, colors),
      ...labelled("not written", obstacle ? [printable(obstacle)] : [], colors),
    ]),
    ...(error ? ["", ...errorLines(error, { root, colors })] : []),
  ].map((line, index) => (index > 0 && line ? `  ${line}` : line));
}

function diffLines(diff: string, colors: Colors): string[] {
  return (diff.match(/.+/g) ?? []).map((line) => {
    const look = /^(---|\+\+\+) [ab]\/|^@@/.test(line) ? "dim" : line.startsWith("-") ? "red" : "green";
    return colors[look](printable(line, LONGEST_LINE));
  });
}

function summary({ repairs, passed, remaining, errors, applied, changes, ok }: FixResult, applyWith: string): string {
  const tests = count(new Set(repairs.flatMap((repair) => repair.tests)).size, "test");
  const what = `${count(repairs.length, "repair")} in ${count(changes.length, "file")}, with which ${tests} passed`;
  const sentences = [
    repairs.length > 0 && (applied ? `Wrote ${what}.` : `Found ${what}. Nothing is written without ${applyWith}.`),
    passed.length > 0 && `${count(passed.length, "test")} passed with no repair.`,
    remaining.length > 0 && `${count(remaining.length, "failure remains", "failures remain")}.`,
    errors.length > 0 &&
      `There ${errors.length === 1 ? "was" : "were"} ${count(errors.length, "error")} outside the tests.`,
  ].filter(Boolean);
  return sentences.join(" ") || (ok ? "Nothing failed in the last run." : "Nothing was replayed.");
}

/** `applyWith` is how the caller asks for the repairs to be written. */
export function fixText(result: FixResult, { colors = NO_COLORS, applyWith = "--apply" } = {}): string {
  const { root } = result;
  const paragraphs = [
    ...result.repairs.map((repair) => repairLines(repair, root, colors)),
    diffLines(result.diff, colors),
    ...result.remaining.map((failure) => remainingLines(failure, root, colors)),
    ...result.errors.map((error) => errorLines(error, { root, colors })),
    result.warnings.map((warning) => `${colors.yellow("warning:")} ${printable(warning, LONGEST_LINE)}`),
    [summary(result, applyWith)],
  ];
  return withoutCiCommands(paragraphs.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n"));
}
