// What other folders may use of runner/.
export { openTestBed, runOnce, runSelected } from "./execute/run-once.ts";
export type { RunResult } from "./execute/run-tests.ts";
export { TestBed } from "./execute/test-bed.ts";
export { mergeRuns } from "./merge.ts";
export { checkPlaybooks } from "./plan/check.ts";
export { listedLine } from "./plan/listing.ts";
export { markNotBegun } from "./plan/not-begun.ts";
export { readPlace } from "./plan/place.ts";
export { selectTests } from "./plan/selection.ts";
export { Loader, type Test } from "./plan/suite.ts";
export { Pool } from "./pool/pool.ts";
export type { FixResult, RemainingFailure, Repair } from "./repair/fix-result.ts";
export { fixText } from "./repair/fix-text.ts";
export { applyRepairs, type FixOptions, fixTests } from "./repair/fix.ts";
export { run } from "./run.ts";
export { traceMoment } from "./trace-moment.ts";
export { interruption, withWarmPool } from "./warm-start.ts";
export { watchTests } from "./watch/watch.ts";
