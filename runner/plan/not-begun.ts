// A run that cannot begin leaves the earlier run's results in place. A mark beside them tells `--last-failed` that they
// are not the last run's.
import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { writeWhole } from "../../base/index.ts";
import { findConfig, type RunOptions } from "../../project/index.ts";
import { REPORT_FILE, withOutputLock } from "../../reporters/index.ts";

const MARK_FILE = ".snapref-not-begun";
const MARK_FORMAT = "snapref.not-begun.v1";
const WRITTEN_OUTPUT = /\boutput["']?\s*:\s*["'`]([^"'`\n]+)["'`]/g;

export function hasNotBegunMark(output: string): boolean {
  return existsSync(path.join(output, MARK_FILE));
}

export function removeNotBegunMark(output: string): void {
  rmSync(path.join(output, MARK_FILE), { force: true });
}

/** Where the run would have written. Its config may not load, so the config's text is searched. */
function likelyOutputs({ cwd = ".", config, output }: RunOptions): string[] {
  if (output !== undefined) return [path.resolve(cwd, output)];
  const named = config === undefined ? undefined : path.resolve(cwd, config);
  const file = named !== undefined && existsSync(named) ? named : findConfig(path.resolve(cwd));
  const written = file
    ? [...readFileSync(file, "utf8").matchAll(WRITTEN_OUTPUT)].flatMap(([, name]) => name ?? [])
    : [];
  return [...written, "snapref-results"].map((name) => path.resolve(file ? path.dirname(file) : cwd, name));
}

/** Never throws, because the error to show is the one that stopped the run. */
export async function markNotBegun(options: RunOptions): Promise<void> {
  // What a refused `--last-failed` was to run is still what the report says.
  if (options.list || options.lastFailed) return;
  try {
    const output = likelyOutputs(options).find((folder) => existsSync(path.join(folder, REPORT_FILE)));
    if (output === undefined) return;
    await withOutputLock(output, () =>
      Promise.resolve(writeWhole(path.join(output, MARK_FILE), `${JSON.stringify({ format: MARK_FORMAT })}\n`)),
    );
  } catch {
    // Another run is writing there, and its report will be the last. Or the folder is read-only.
  }
}
