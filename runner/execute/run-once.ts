import type { Deadline } from "../../base/index.ts";
import { loadProject, type RunOptions } from "../../project/index.ts";
import type { Pool } from "../pool/pool.ts";
import { type RunResult, runTests } from "./run-tests.ts";
import { selectTests } from "../plan/selection.ts";
import { TestBed } from "./test-bed.ts";

export async function openTestBed(options: RunOptions, pool: Pool): Promise<TestBed> {
  return new TestBed(await loadProject(options), pool);
}

export async function runOnce(bed: TestBed, stop: Deadline): Promise<RunResult> {
  try {
    return await runTests(bed, await selectTests(bed.project, bed.loader), stop);
  } finally {
    await Promise.all([bed.application.close(), bed.pool.close()]);
  }
}
