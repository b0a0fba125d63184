import { mkdirSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { EnvironmentError, errorCode } from "../errors.ts";
import { fileError } from "./files.ts";

const HOME_HINT = "set SNAPREF_HOME to a folder that this user can read and write";

/** A path under SNAPREF_HOME. Nothing is created. */
export function homePath(...parts: string[]): string {
  return path.resolve(process.env.SNAPREF_HOME || path.join(userHome(), ".snapref", "browser"), ...parts);
}

function userHome(): string {
  try {
    return os.homedir();
  } catch {
    // A container may run as a user id that has no account.
    throw new EnvironmentError("this user has no home folder", HOME_HINT);
  }
}

/** A failure under SNAPREF_HOME. The machine is at fault, not the command. */
export function homeError(action: string, file: string, thrown: unknown): EnvironmentError {
  const error = fileError(action, file, thrown);
  const isFull = ["ENOSPC", "EDQUOT"].includes(errorCode(thrown) ?? "");
  return new EnvironmentError(error.message, isFull ? error.details.hint : `check its owner and mode, or ${HOME_HINT}`);
}

/** A folder under SNAPREF_HOME, created for its owner alone. */
export function ensureHomeFolder(...parts: string[]): string {
  const folder = homePath(...parts);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw homeError("create", folder, error);
  }
  return folder;
}
