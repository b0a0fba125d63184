import { spend } from "../budget.ts";

/**
 * `indexOf` can take time proportional to both lengths multiplied, and the budget would not notice. So it is given only
 * this many characters of the text that is sought.
 */
const PROBE_LENGTH = 16;
const CHARACTERS_PER_STEP = 4;

function occursAt(text: string, sought: string, at: number): boolean {
  if (sought.length <= PROBE_LENGTH) return true;
  spend(4 + sought.length / CHARACTERS_PER_STEP);
  return text.startsWith(sought, at);
}

/** The first index of `sought` at or after `from`, or -1. */
export function findFirst(text: string, sought: string, from = 0): number {
  const probe = sought.slice(0, PROBE_LENGTH);
  let at = text.indexOf(probe, from);
  while (at >= 0 && !occursAt(text, sought, at)) at = text.indexOf(probe, at + 1);
  spend(((at < 0 ? text.length : at) - from) / CHARACTERS_PER_STEP);
  return at;
}

/** The last index of `sought`, or -1. */
export function findLast(text: string, sought: string): number {
  const probe = sought.slice(0, PROBE_LENGTH);
  let at = text.lastIndexOf(probe);
  while (at >= 0 && !occursAt(text, sought, at)) at = at === 0 ? -1 : text.lastIndexOf(probe, at - 1);
  spend((text.length - at) / CHARACTERS_PER_STEP);
  return at;
}

export function hasAffix(text: string, affix: string, test: "startsWith" | "endsWith"): boolean {
  spend(2 + affix.length / CHARACTERS_PER_STEP);
  return text[test](affix);
}
