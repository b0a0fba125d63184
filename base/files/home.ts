import { mkdirSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileError } from "./files.ts";

/** A path under SNAPREF_HOME. Nothing is created. */
export function homePath(...parts: string[]): string {
  return path.resolve(process.env.SNAPREF_HOME || path.join(os.homedir(), ".snapref", "browser"), ...parts);
}

/** A folder under SNAPREF_HOME, created for its owner alone. */
export function ensureHomeFolder(...parts: string[]): string {
  const folder = homePath(...parts);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw fileError("create", folder, error);
  }
  return folder;
}
