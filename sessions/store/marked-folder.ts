// A session's profile and its files. Only a folder with our marker is ever removed; the marker's time is its last use.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { claimFolder, EnvironmentError, fileError, writeWhole } from "../../base/index.ts";
import { touch, underSessionsLock } from "./claim.ts";
import { placeOf } from "./places.ts";
import { lastUsedMs } from "./record.ts";

export type FolderKind = "profile" | "files";

/** Starts the name of a folder that is being removed. */
export const REMOVING_PREFIX = ".snapref-removing-";

const markerOf = (kind: FolderKind, name: string): string => path.join(placeOf(kind, name), ".snapref-format");
const formatOf = (kind: FolderKind): string => `snapref.session-${kind}.v1\n`;

export function isMarked(kind: FolderKind, name: string): boolean {
  try {
    return readFileSync(markerOf(kind, name), "utf8") === formatOf(kind);
  } catch {
    return false;
  }
}

export function ensureFolder(kind: FolderKind, name: string): string {
  const folder = placeOf(kind, name);
  if (isMarked(kind, name)) return folder;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (readdirSync(folder).length > 0) {
      throw new EnvironmentError(
        `${folder} was not made by this version of snapref`,
        "move that folder away, or use another session name",
      );
    }
  } catch (error) {
    throw fileError("create", folder, error);
  }
  writeWhole(markerOf(kind, name), formatOf(kind));
  return folder;
}

export function holdsOnlyMarker(kind: FolderKind, name: string): boolean {
  return isMarked(kind, name) && readdirSync(placeOf(kind, name)).length === 1;
}

export function markFolderUsed(kind: FolderKind, name: string): void {
  touch(markerOf(kind, name));
}

export function folderLastUsedMs(kind: FolderKind, name: string): number {
  return lastUsedMs(markerOf(kind, name));
}

/** Returns whether it was removed. It stays while any session has the name, even one that opened a moment ago. */
export function removeFolder(kind: FolderKind, name: string): boolean {
  if (!isMarked(kind, name)) return false;
  const folder = placeOf(kind, name);
  try {
    const aside = claimFolder(path.join(path.dirname(folder), REMOVING_PREFIX));
    try {
      return underSessionsLock(() => {
        if (existsSync(placeOf("record", name)) || !isMarked(kind, name)) return false;
        renameSync(folder, path.join(aside, "folder"));
        return true;
      });
    } finally {
      rmSync(aside, { recursive: true, force: true, maxRetries: 5 });
    }
  } catch (error) {
    throw fileError("remove", folder, error);
  }
}
