import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { abandonedFolders, claimFolder, EnvironmentError, messageOf, removeClaimedFolder } from "../../base/index.ts";

const PREFIX = "snapref-profile-";

/** A new profile folder that says which process it belongs to. */
export function createTemporaryProfile(): string {
  try {
    return claimFolder(path.join(os.tmpdir(), PREFIX));
  } catch (error) {
    throw new EnvironmentError(
      `cannot create a browser profile in ${os.tmpdir()}: ${messageOf(error)}`,
      "set TMPDIR to a folder that can be written and has free space",
    );
  }
}

/** Never fails. */
export function removeTemporaryProfile(folder: string): void {
  removeSingletonFolder(folder);
  removeClaimedFolder(folder);
}

/** Full Chrome keeps a socket in a temporary folder of its own, which stays when it is killed. */
function removeSingletonFolder(profile: string): void {
  try {
    const sockets = path.dirname(fs.readlinkSync(path.join(profile, "SingletonSocket")));
    for (const name of ["SingletonSocket", "SingletonCookie"]) fs.rmSync(path.join(sockets, name), { force: true });
    fs.rmdirSync(sockets);
  } catch {
    // Headless Shell has none.
  }
}

/** This user's temporary profiles whose owner has ended without removing them. */
export function abandonedProfiles(): string[] {
  return abandonedFolders(path.join(os.tmpdir(), PREFIX));
}
