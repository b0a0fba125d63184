import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { EnvironmentError, messageOf } from "../../base/errors.ts";
import { claimFolder, isAbandonedFolder, OWNER_FILE } from "../../base/process/owner.ts";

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

/** Never fails: the marker goes last, so that a later run reclaims whatever stays. */
export function removeTemporaryProfile(folder: string): void {
  removeSingletonFolder(folder);
  try {
    for (const name of fs.readdirSync(folder)) {
      if (name !== OWNER_FILE) fs.rmSync(path.join(folder, name), { recursive: true, force: true, maxRetries: 3 });
    }
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // Left for the next run.
  }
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
export async function abandonedProfiles(): Promise<string[]> {
  const names = await fs.promises.readdir(os.tmpdir()).catch(() => []);
  return names
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => path.join(os.tmpdir(), name))
    .filter(isAbandonedFolder);
}
