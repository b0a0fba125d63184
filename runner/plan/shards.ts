import { SnaprefError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";

export interface Shard {
  /** From 1. */
  index: number;
  total: number;
}

export function parseShard(text: string): Shard {
  const [index = 0, total = 0] = /^\s*(\d{1,6})\s*\/\s*(\d{1,6})\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw new SnaprefError("usage", `${quote(text)} is not a shard`, { hint: "write i/n with i from 1 to n, like 2/4" });
}

/** Longest first, equals in their given order. A test with no known duration counts as an average one. */
export function longestFirst<T>(tests: T[], durationOf: (test: T) => number | undefined): { test: T; ms: number }[] {
  const known = tests.map(durationOf).filter((ms) => ms !== undefined);
  const average = known.reduce((sum, ms) => sum + ms, 0) / (known.length || 1);
  return tests.map((test) => ({ test, ms: Math.max(1, durationOf(test) ?? average) })).sort((a, b) => b.ms - a.ms);
}

/**
 * Each test's shard. Each test, longest first, goes to the shard with the least work so far, so
 * shards that are given the same tests and durations compute the same split.
 */
export function splitTests<T>(tests: T[], total: number, durationOf: (test: T) => number | undefined): Map<T, number> {
  const loads = Array.from({ length: Math.min(total, tests.length) }, (_, at) => ({ index: at + 1, ms: 0 }));
  const shards = new Map<T, number>();
  for (const { test, ms } of longestFirst(tests, durationOf)) {
    const lightest = loads.reduce((least, load) => (load.ms < least.ms ? load : least));
    lightest.ms += ms;
    shards.set(test, lightest.index);
  }
  return shards;
}
