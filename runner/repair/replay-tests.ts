// Replays tests as a run would run them, but into a folder of its own, so that the last run's results stay.
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { type Deadline, listOf, type SnaprefError } from "../../base/index.ts";
import { type AttemptResult, type Playbook, testTimeout } from "../../dsl/index.ts";
import { OutputFolder, type Reporters, type TestInfo } from "../../reporters/index.ts";
import { Scheduler, type SchedulerOptions } from "../execute/scheduler.ts";
import type { TestBed } from "../execute/test-bed.ts";
import type { Test } from "../plan/suite.ts";
import { workerRange } from "../pool/capacity.ts";
import type { Job } from "../pool/protocol.ts";
import type { TargetUse } from "./replay.ts";

/** Each lost target is waited for in full, which the test's own timeout has no room for. */
const TIME_FOR_LOSSES_MS = 300_000;

export interface Replayed {
  /** Undefined for the playbook of a login, or of the run's setup or teardown. */
  test: Test | undefined;
  playbook: Playbook;
  attempt: AttemptResult;
  uses: TargetUse[];
}

function asReplay({ playbook, setup, memory, ...job }: Job, outputFolder: string): Job {
  return {
    ...job,
    playbook: {
      ...playbook,
      timeoutMs: testTimeout(playbook.timeoutMs, { timeouts: setup.timeouts }) + TIME_FOR_LOSSES_MS,
    },
    setup: { ...setup, outputFolder, baselines: "compare", trace: false, video: false },
    memory: memory && { ...memory, replays: true },
    pause: undefined,
  };
}

/** `errors` belong to no test, as a setup that fails. */
export async function replayTests(
  bed: TestBed,
  tests: Test[],
  stop: Deadline,
  onReplay: ((test: TestInfo) => void) | undefined,
): Promise<{ replays: Replayed[]; errors: SnaprefError[] }> {
  const replays: Replayed[] = [];
  if (tests.length === 0) return { replays, errors: [] };
  await bed.prepare(tests, stop);
  const output = OutputFolder.open(mkdtempSync(path.join(os.tmpdir(), "snapref-fix-")));
  const once = tests.map((test) => ({ ...test, playbook: test.playbook && { ...test.playbook, retries: 0 } }));
  const runJob: SchedulerOptions["runJob"] = async (job, run, test) => {
    const result = await run(asReplay(job, output.path));
    const { attempt, uses = [] } = result;
    replays.push({
      test: test && tests[once.findIndex((each) => each === test)],
      playbook: job.playbook,
      attempt,
      uses,
    });
    return result;
  };
  const reporters: Omit<Reporters, "runEnd"> = {
    testStart: (test) => onReplay?.(test),
    stepEnd() {},
    testPause() {},
    testEnd: () => Promise.resolve(),
  };
  const unused = { updateBaselines: false, coverage: undefined, pauseAt: undefined };
  const scheduler = new Scheduler({ bed, output, reporters, stop, runJob, ...unused });
  const { workers = bed.project.headful ? 1 : workerRange().usual } = bed.project;
  try {
    await scheduler.run(once, { lanes: bed.pool.slots(Math.min(workers, tests.length)) });
  } finally {
    rmSync(output.path, { recursive: true, force: true, maxRetries: 3 });
  }
  return { replays, errors: [...listOf(scheduler.error), ...scheduler.hookErrors] };
}
