// How an actual value differs from the expected one, for the terminal and the HTML report alike.
import { diffArrays } from "diff";
import type { ErrorDetails } from "../base/index.ts";

const CONTEXT_LINES = 2;
const MAX_EDITS = 400;

/** A text in three parts, of which the middle one differs from the other text's. */
export type Marked = [same: string, different: string, sameEnd: string];

export interface DiffLine {
  /** `gap` stands for equal lines that were left out. */
  kind: "same" | "expected" | "actual" | "gap";
  text: string;
}

/** Only values that were meant to be equal have a difference worth marking. */
function wantsEqual({ mode }: ErrorDetails): boolean {
  return mode === undefined || mode === "equals" || mode === "snapshot";
}

/** The matcher that the expected value is read with, such as `contains`, unless that goes without saying. */
export function matcherOf({ mode }: ErrorDetails): string | undefined {
  return mode === "equals" || mode === "screenshot" || mode === "snapshot" ? undefined : mode;
}

export function markDifference(error: ErrorDetails): { expected: Marked; actual: Marked } {
  const [a, b] = [Array.from(error.expected ?? ""), Array.from(error.actual ?? "")];
  const shorter = wantsEqual(error) ? Math.min(a.length, b.length) : 0;
  let start = 0;
  while (start < shorter && a[start] === b[start]) start += 1;
  let end = 0;
  while (end < shorter - start && a.at(-1 - end) === b.at(-1 - end)) end += 1;
  // Unrelated texts share a letter or two by chance, and marking all the rest would only be noise.
  const related = start + end > 0 && start + end >= Math.min(shorter / 3, 20);
  const split = (text: string[]): Marked =>
    related
      ? [
          text.slice(0, start).join(""),
          text.slice(start, text.length - end).join(""),
          text.slice(text.length - end).join(""),
        ]
      : [text.join(""), "", ""];
  return { expected: split(a), actual: split(b) };
}

/** The lines of a text; a long JSON value is first laid out on lines of its own. */
function linesOf(text: string): string[] {
  try {
    const laidOut = /^[[{]/.test(text) && text.length > 60 ? JSON.stringify(JSON.parse(text), undefined, 2) : text;
    return laidOut.split("\n");
  } catch {
    return text.split("\n");
  }
}

/** A diff by lines, when both values have several and are close enough for one to help. */
export function diffByLine(error: ErrorDetails): DiffLine[] | undefined {
  const [expected, actual] = [linesOf(error.expected ?? ""), linesOf(error.actual ?? "")];
  if (!wantsEqual(error) || expected.length < 2 || actual.length < 2) return undefined;
  const changes = diffArrays(expected, actual, { maxEditLength: MAX_EDITS });
  if (!changes?.some((change) => change.added || change.removed)) return undefined;
  return changes.flatMap(({ value, added, removed }, index): DiffLine[] => {
    const lines = value.map((text): DiffLine => ({ kind: added ? "actual" : removed ? "expected" : "same", text }));
    const [before, after] = [index > 0 ? CONTEXT_LINES : 0, index < changes.length - 1 ? CONTEXT_LINES : 0];
    const hidden = lines.length - before - after;
    if (!added && !removed && hidden > 1)
      lines.splice(before, hidden, { kind: "gap", text: `… ${hidden} equal lines` });
    return lines;
  });
}
