// `.snapref/` beside the config: what runs keep for later runs of this copy of the project.
import { existsSync } from "node:fs";
import path from "node:path";
import { writeWhole } from "../base/index.ts";

export function stateFolderOf({ folder }: { folder: string }): string {
  return path.join(folder, ".snapref");
}

/** Call before writing into the folder. It ignores itself in git, so that no project has to. */
export function ensureStateFolder(stateFolder: string): void {
  const file = path.join(stateFolder, ".gitignore");
  if (!existsSync(file)) writeWhole(file, "*\n");
}
