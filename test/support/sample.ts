/** Set by `npm run test:full`: exhaustive and soak tests run whole instead of a seeded sample. */
export const FULL = process.env.SNAPREF_FULL_TESTS === "1";

/** fast-check options: the same cases on every run, and many more of them in a full run. */
export const seeded = (runs = 200) => ({ seed: 20261225, numRuns: FULL ? runs * 50 : runs });
