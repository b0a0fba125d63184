import type { Deadline } from "../../base/index.ts";
import { loadProject, type RunOptions } from "../../project/index.ts";
import type { Pool } from "../pool/pool.ts";
import { type RunResult, runTests } from "./run-tests.ts";
import { markNotBegun } from "../plan/not-begun.ts";
import { selectTests } from "../plan/selection.ts";
import { TestBed } from "./test-bed.ts";

export async function openTestBed(options: RunOptions, pool: Pool): Promise<TestBed> {
  try {
    return new TestBed(await loadProject(options), pool);
  } catch (thrown) {
    await markNotBegun(options);
    throw thrown;
  }
}

/** Runs the tests that the bed's project selects, and leaves the bed as it is. */
export async function runSelected(bed: TestBed, stop: Deadline): Promise<RunResult> {
  const selection = await selectTests(bed.project, bed.loader).catch(async (thrown: unknown) => {
    await markNotBegun(bed.project);
    throw thrown;
  });
  return runTests(bed, selection, stop);
}

export async function runOnce(bed: TestBed, stop: Deadline): Promise<RunResult> {
  try {
    return await runSelected(bed, stop);
  } finally {
    await Promise.all([bed.application.close(), bed.pool.close()]);
  }
}
