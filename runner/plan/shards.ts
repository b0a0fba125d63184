type Measure<T> = (test: T) => number | undefined;

/** A test with no known duration counts as an average one. */
function timed<T>(tests: T[], durationOf: Measure<T>): { test: T; ms: number }[] {
  const known = tests.map(durationOf).filter((ms) => ms !== undefined);
  const average = known.reduce((sum, ms) => sum + ms, 0) / (known.length || 1);
  return tests.map((test) => ({ test, ms: Math.max(1, durationOf(test) ?? average) }));
}

/** Tests that a chain of shared locks joins. A test with no lock is a group by itself. */
interface Group<T> {
  tests: T[];
  ms: number;
}

/** Longest first, equals in their given order. */
export function longestFirst<T>(tests: T[], durationOf: Measure<T>, locksOf: (test: T) => string[]): Group<T>[] {
  const groups = new Set<Group<T>>();
  const holders = new Map<string, Group<T>>();
  for (const { test, ms } of timed(tests, durationOf)) {
    const [group = { tests: [], ms: 0 }, ...others] = new Set(locksOf(test).flatMap((lock) => holders.get(lock) ?? []));
    for (const other of others) {
      Object.assign(group, { tests: [...group.tests, ...other.tests], ms: group.ms + other.ms });
      groups.delete(other);
    }
    for (const lock of [test, ...others.flatMap((other) => other.tests)].flatMap(locksOf)) holders.set(lock, group);
    group.tests.push(test);
    group.ms += ms;
    groups.add(group);
  }
  return [...groups].sort((a, b) => b.ms - a.ms);
}

/**
 * Each test's shard. Each group, longest first, goes to the shard with the least work so far, so
 * shards that are given the same tests and durations compute the same split.
 */
export function splitTests<T>(
  tests: T[],
  total: number,
  durationOf: Measure<T>,
  locksOf: (test: T) => string[] = () => [],
): Map<T, number> {
  const loads = Array.from({ length: Math.min(total, tests.length) }, (_, at) => ({ index: at + 1, ms: 0 }));
  const shards = new Map<T, number>();
  for (const group of longestFirst(tests, durationOf, locksOf)) {
    const lightest = loads.reduce((least, load) => (load.ms < least.ms ? load : least));
    lightest.ms += group.ms;
    for (const test of group.tests) shards.set(test, lightest.index);
  }
  return shards;
}
