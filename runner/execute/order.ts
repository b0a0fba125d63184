// The order in which a run's tests start.
import { listOf } from "../../base/index.ts";
import { longestFirst } from "../plan/shards.ts";

const MIXED_SHARE = 0.7;

/**
 * Long tests, and long queues for a lock, start first, because one that starts last keeps the whole run waiting. With
 * `mixes`, the longer half takes turns with the shorter: long tests are often those that wait, and a run of them would
 * leave the CPU idle while the busy ones crowd it later. The shortest still come last, so that all workers end together.
 */
export function inRunningOrder<Test>(
  tests: Test[],
  durationOf: (test: Test) => number | undefined,
  locksOf: (test: Test) => string[],
  mixes: boolean,
): Test[] {
  const groups = longestFirst(tests, durationOf, locksOf);
  const isKnown = tests.some((test) => durationOf(test) !== undefined);
  const shortest = groups.splice(Math.ceil(groups.length * MIXED_SHARE));
  const shorter = mixes && isKnown ? groups.splice(Math.ceil(groups.length / 2)) : [];
  return [...groups.flatMap((group, at) => [group, ...listOf(shorter[at])]), ...shortest].flatMap(({ tests }) => tests);
}
