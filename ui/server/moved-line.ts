import { diffArrays } from "diff";

/** Where a line of `before` is in `after`, counted from 1. One that was changed has the place of what replaced it. */
export function movedLine(before: string, after: string, line: number): number {
  let [old, now] = [1, 1];
  const parts = diffArrays(before.split("\n"), after.split("\n"), { maxEditLength: 1000 }) ?? [];
  for (const { count, added, removed } of parts) {
    if (!added && line < old + count) break;
    if (!added) old += count;
    if (!removed) now += count;
  }
  return now + line - old;
}
