// The order in which a run's tests start.
import { longestFirst } from "../plan/shards.ts";

/**
 * Long tests, and long queues for a lock, start first, because one that starts last keeps the whole run waiting. With
 * `mixes`, the longer half takes turns with the shorter: long tests are often those that wait, and a run of them would
 * leave the CPU idle while the busy ones crowd it later.
 */
export function inRunningOrder<Test>(
  tests: Test[],
  durationOf: (test: Test) => number | undefined,
  locksOf: (test: Test) => string[],
  mixes: boolean,
): Test[] {
  const groups = longestFirst(tests, durationOf, locksOf);
  const isKnown = tests.some((test) => durationOf(test) !== undefined);
  const shorter = mixes && isKnown ? groups.splice(Math.ceil(groups.length / 2)) : [];
  return groups.flatMap((group, at) => [...group.tests, ...(shorter[at]?.tests ?? [])]);
}
