// The order in which a run's tests start.
import { longestFirst } from "../plan/shards.ts";

/** The shortest fifth comes last, so that all workers end together. */
const MIXED_SHARE = 0.8;

/**
 * Long tests, and long queues for a lock, start first, because one that starts last keeps the whole run waiting.
 *
 * When workers adapt, `atOnce` is how many tests are likely to run at a time. Tests that are longer than the average are
 * then spread among the others, as far as they still end in time. They are often those that wait, and a run of them
 * would leave the CPU idle, or need more browser contexts to fill it.
 */
export function inRunningOrder<Test>(
  tests: Test[],
  durationOf: (test: Test) => number | undefined,
  locksOf: (test: Test) => string[],
  atOnce?: number,
): Test[] {
  const groups = longestFirst(tests, durationOf, locksOf);
  if (atOnce === undefined || tests.every((test) => durationOf(test) === undefined))
    return groups.flatMap((group) => group.tests);
  const totalMs = groups.reduce((sum, { ms }) => sum + ms, 0);
  const mixed = groups.slice(0, Math.ceil(groups.length * MIXED_SHARE));
  const long = mixed.filter(({ ms }) => ms > totalMs / groups.length);
  // `at` is the share of the run that has passed when a group starts.
  const placed = [long, mixed.slice(long.length)].flatMap((list) =>
    list.map((group, index) => ({
      group,
      at: Math.min((MIXED_SHARE * index) / list.length, 1 - (group.ms * atOnce) / totalMs),
    })),
  );
  placed.sort((one, other) => one.at - other.at);
  return [...placed.map(({ group }) => group), ...groups.slice(mixed.length)].flatMap((group) => group.tests);
}
