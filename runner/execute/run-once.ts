import type { Deadline } from "../../base/time/deadline.ts";
import { loadProject, type RunOptions } from "../../project/config/project.ts";
import type { Pool } from "../pool/pool.ts";
import { type RunResult, runTests } from "./run-tests.ts";
import { selectTests } from "../plan/selection.ts";
import { Stage } from "./test-bed.ts";

export async function openStage(options: RunOptions, pool: Pool): Promise<Stage> {
  return new Stage(await loadProject(options), pool);
}

export async function runOnce(stage: Stage, stop: Deadline): Promise<RunResult> {
  try {
    return await runTests(stage, await selectTests(stage.project, stage.loader), stop);
  } finally {
    await Promise.all([stage.close(), stage.pool.close()]);
  }
}
