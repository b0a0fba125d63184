import { abandonedFolders, homePath, removeClaimedFolder, sizeOnDisk } from "../../base/index.ts";
import { abandonedProfiles, removeTemporaryProfile } from "../../browser/index.ts";
import { clearRemains } from "./claim.ts";
import { type FolderKind, folderLastUsedMs, isMarked, removeFolder, REMOVING_PREFIX } from "./marked-folder.ts";
import { namesIn, placeOf } from "./places.ts";
import { allRecords, isHeld, lastUsedMs, type SessionRecord } from "./record.ts";

export interface Garbage {
  applied: boolean;
  /** Names. */
  dead_sessions: string[];
  dead_profiles: string[];
  /** Sessions whose screenshots and downloads go. */
  dead_files: string[];
  /** Paths that a killed process left behind, of any age. */
  temporary_folders: string[];
  reclaimable_bytes: number;
}

/** Finds what no live session uses and has been unused for `olderThanMs`, and with `apply` removes it. */
export async function collectGarbage(olderThanMs: number, apply: boolean): Promise<Garbage> {
  const isOld = (usedMs: number): boolean => Date.now() - usedMs >= olderThanMs;
  const dead: SessionRecord[] = [];
  for (const record of allRecords()) {
    if (isOld(lastUsedMs(placeOf("record", record.name))) && !(await isHeld(record))) dead.push(record);
  }
  const deadNames = dead.map(({ name }) => name);
  const keptNames = new Set(namesIn("record").filter((name) => !deadNames.includes(name)));
  const unused = (kind: FolderKind): string[] =>
    namesIn(kind).filter((name) => !keptNames.has(name) && isMarked(kind, name) && isOld(folderLastUsedMs(kind, name)));
  const [profiles, files] = [unused("profile"), unused("files")];
  const temporary = abandonedProfiles();
  const halfRemoved = ["profiles", "sessions"].flatMap((folder) => abandonedFolders(homePath(folder, REMOVING_PREFIX)));

  const paths = [
    ...deadNames.map((name) => placeOf("record", name)),
    ...profiles.map((name) => placeOf("profile", name)),
    ...files.map((name) => placeOf("files", name)),
    ...temporary,
    ...halfRemoved,
  ];
  const bytes = paths.reduce((sum, file) => sum + sizeOnDisk(file), 0);
  if (apply) {
    await Promise.all(dead.map(clearRemains));
    temporary.forEach(removeTemporaryProfile);
    halfRemoved.forEach(removeClaimedFolder);
  }
  return {
    applied: apply,
    dead_sessions: deadNames,
    dead_profiles: profiles.filter((name) => !apply || removeFolder("profile", name)),
    dead_files: files.filter((name) => !apply || removeFolder("files", name)),
    temporary_folders: [...temporary, ...halfRemoved],
    reclaimable_bytes: bytes,
  };
}
