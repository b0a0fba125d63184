import { readFileSync } from "node:fs";
import path from "node:path";
import { ensureHomeFolder, hashOf, homePath, isMap, safeFileName, writeWhole } from "../../base/index.ts";
import type { StorageState } from "../../browser/index.ts";
import { toStorageState } from "./storage-state.ts";

const HEADER = { format: "snapref.login", version: 1 };

export interface LoginKey {
  configFile: string;
  /** The base URL, or for a served folder, whose port changes with every run, that folder. */
  site: string;
  name: string;
}

export interface SavedLogin {
  saved_at: string;
  /** A hash of the playbook and variables that made it. */
  recipe: string;
  base_url?: string;
  state: StorageState;
}

function fileNameOf({ configFile, site, name }: LoginKey): string {
  return `${safeFileName(name)}-${hashOf([configFile, site, name]).slice(0, 24)}.json`;
}

/** A file that is missing, damaged or of another version is no loss: the login is made again. */
export function readSavedLogin(key: LoginKey): SavedLogin | undefined {
  try {
    const data: unknown = JSON.parse(readFileSync(homePath("logins", fileNameOf(key)), "utf8"));
    if (!isMap(data) || data.format !== HEADER.format || data.version !== HEADER.version) return undefined;
    const state = toStorageState(data.state);
    const baseUrl = typeof data.base_url === "string" ? data.base_url : undefined;
    return state && { saved_at: String(data.saved_at), recipe: String(data.recipe), base_url: baseUrl, state };
  } catch {
    return undefined;
  }
}

export function saveLogin(key: LoginKey, login: SavedLogin): void {
  const file = path.join(ensureHomeFolder("logins"), fileNameOf(key));
  writeWhole(file, JSON.stringify({ ...HEADER, ...login }), { mode: 0o600 });
}
