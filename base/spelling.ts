import { distance } from "fastest-levenshtein";

/** How unlike two names are, ignoring case: 0 for equal, 1 for nothing in common. */
export function unlikeness(a: string, b: string): number {
  const [left, right] = [a.toLowerCase().slice(0, 200), b.toLowerCase().slice(0, 200)];
  const edits = distance(left, right);
  // Two letters in the wrong order are one slip, not two.
  const isSwap = edits === 2 && [...left].sort().join() === [...right].sort().join();
  return (isSwap ? 1 : edits) / Math.max(left.length, right.length, 1);
}

/** The known name that `typed` is most likely a slip for, if any is close. */
export function nearestName(typed: string, known: Iterable<string>): string | undefined {
  let best: { name: string; score: number } | undefined;
  for (const name of known) {
    const score = unlikeness(typed, name);
    if (score <= 0.5 && score < (best?.score ?? Infinity)) best = { name, score };
  }
  return best?.name;
}
