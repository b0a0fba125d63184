// Temporary folders that say which process they belong to, so that what a killed process left can be reclaimed.
import { lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { type Owner, ownerOf, ownerState } from "./owner.ts";

export const OWNER_FILE = "snapref-owner.json";
const OWNER_FORMAT = "snapref.owner.v1";

/** Makes a private, temporary folder whose name starts with `prefix`, marked as this process's. */
export function claimFolder(prefix: string): string {
  const folder = mkdtempSync(prefix);
  writeFileSync(path.join(folder, OWNER_FILE), JSON.stringify({ format: OWNER_FORMAT, owner: ownerOf() }));
  return folder;
}

/** Whether a process of this user claimed `folder` and has ended without removing it. */
function isAbandonedFolder(folder: string): boolean {
  try {
    const stats = lstatSync(folder);
    if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
    const marker = JSON.parse(readFileSync(path.join(folder, OWNER_FILE), "utf8")) as { format: string; owner: Owner };
    return marker.format === OWNER_FORMAT && ownerState(marker.owner) === "ended";
  } catch {
    return false;
  }
}

/** The folders whose path starts with `prefix`, and whose owner has ended without removing them. */
export function abandonedFolders(prefix: string): string[] {
  const [parent, start] = [path.dirname(prefix), path.basename(prefix)];
  try {
    const names = readdirSync(parent).filter((name) => name.startsWith(start));
    return names.map((name) => path.join(parent, name)).filter(isAbandonedFolder);
  } catch {
    return [];
  }
}

/** Never throws. The owner's file is removed last, so that a later run can clean up whatever is left. */
export function removeClaimedFolder(folder: string): void {
  const remove = (file: string): void => rmSync(file, { recursive: true, force: true, maxRetries: 3 });
  try {
    for (const name of readdirSync(folder)) if (name !== OWNER_FILE) remove(path.join(folder, name));
    remove(folder);
  } catch {
    // Left for the next run.
  }
}
