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
