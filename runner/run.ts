import type { RunOptions } from "../project/index.ts";
import type { RunResult } from "./execute/run-tests.ts";

/**
 * Runs playbooks as `snapref run` does, and writes the same output. It resolves whether or not the tests pass, and
 * rejects with a SnaprefError when no run could begin, as for a bad config or when nothing matches.
 */
export async function run(options: Omit<RunOptions, "list" | "watch" | "verbs"> = {}): Promise<RunResult> {
  const { withWarmPool } = await import("./warm-start.ts");
  return withWarmPool(options, async (pool, stop) => {
    const { openTestBed, runOnce } = await import("./execute/run-once.ts");
    return runOnce(await openTestBed(options, pool), stop);
  });
}
