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

export async function runOnce(bed: TestBed, stop: Deadline): Promise<RunResult> {
  try {
    const selection = await selectTests(bed.project, bed.loader).catch(async (thrown: unknown) => {
      await markNotBegun(bed.project);
      throw thrown;
    });
    return await runTests(bed, selection, stop);
  } finally {
    await Promise.all([bed.application.close(), bed.pool.close()]);
  }
}
