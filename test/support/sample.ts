import { createHash } from "node:crypto";

import { beforeEach } from "vitest";

/** Set by `npm run test:full`: exhaustive and soak tests run whole instead of a seeded sample. */
export const FULL = process.env.SNAPREF_FULL_TESTS === "1";

const given = process.env.SNAPREF_TEST_SEED || "20261225";
if (!/^\d{1,15}$/.test(given)) throw new Error(`SNAPREF_TEST_SEED must be a whole number, not "${given}"`);

/** Decides every random choice in the tests, so that a failure can be repeated. */
export const SEED = Number(given);

beforeEach(({ onTestFailed }) =>
  onTestFailed(({ task }) => {
    for (const error of task.result?.errors ?? [])
      error.message += `\nTo repeat this run, set SNAPREF_TEST_SEED=${SEED}`;
  }),
);

/** fast-check options: the same cases for the same seed. A full run tries many more. */
export const seeded = (runs = 200) => ({ seed: SEED, numRuns: FULL ? runs * 50 : runs });

/** Whether the thing of this name is among the share of its kind that `npm test` takes. */
export const isInSample = (name: string, share: number) =>
  FULL || createHash("sha256").update(`${SEED} ${name}`).digest().readUInt16BE() < share * 2 ** 16;
