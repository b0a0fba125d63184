import { rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { abandonedFolders, claimFolder, removeClaimedFolder } from "../../base/index.ts";

/** Where the runs' files are served, after the token. */
export const FILES_PATH = "files/";
const PREFIX = path.join(os.tmpdir(), "snapref-ui-");

/**
 * A temporary output folder for each run. So a test keeps its trace while others are run, and `snapref run` can use the
 * project's own output folder meanwhile.
 */
export class RunFolders {
  readonly root: string;
  readonly #kept = new Set<number>();
  #last = 0;

  constructor() {
    abandonedFolders(PREFIX).forEach(removeClaimedFolder);
    this.root = claimFolder(PREFIX);
  }

  /** The number of a new run. */
  next(): number {
    this.#kept.add(++this.#last);
    return this.#last;
  }

  folderOf(run: number): string {
    return path.join(this.root, String(run));
  }

  keepOnly(runs: Set<number | undefined>): void {
    for (const run of this.#kept)
      if (!runs.has(run) && this.#kept.delete(run)) rmSync(this.folderOf(run), { recursive: true, force: true });
  }

  remove(): void {
    removeClaimedFolder(this.root);
  }
}
