// What other folders may use of runner/.
export { openTestBed, runOnce } from "./execute/run-once.ts";
export type { RunResult } from "./execute/run-tests.ts";
export { TestBed } from "./execute/test-bed.ts";
export { mergeRuns } from "./merge.ts";
export { checkPlaybooks } from "./plan/check.ts";
export { markNotBegun } from "./plan/not-begun.ts";
export { selectTests } from "./plan/selection.ts";
export { Loader, type Test } from "./plan/suite.ts";
export type { FixResult, RemainingFailure, Repair } from "./repair/fix-result.ts";
export { fixText } from "./repair/fix-text.ts";
export { applyRepairs, type FixOptions, fixTests } from "./repair/fix.ts";
export { run } from "./run.ts";
export { withWarmPool } from "./warm-start.ts";
export { watchTests } from "./watch/watch.ts";
