// What is on disk about an open session: who holds it and where it listens. The file's time is its last use.
import { readFileSync, statSync } from "node:fs";
import { EnvironmentError, errorCode, fileError, type Owner, ownerState } from "../../base/index.ts";
import type { OriginRules } from "../../browser/index.ts";
import { namesIn, placeOf } from "./places.ts";
import { isListening } from "./socket.ts";

export const RECORD_FORMAT = "snapref.session.v1";

/** What `open` prints. */
export interface SessionInfo {
  name: string;
  /** The process that holds the session. */
  pid: number;
  /** Null when the session lives in a browser that is not its own, as a paused test's does. */
  profile_dir: string | null;
  lifecycle_policy: "idle-timeout" | "keep-alive";
  idle_timeout: string | null;
  runtime_kind: string;
  runtime_version: string;
  headful: boolean;
  opened_at: string;
  /** The rules that its network is held to, if any. */
  origins?: OriginRules;
  /** The project's own servers that were started for it, which those rules let through. */
  served?: string[];
  /** What the user should know about its browser, if anything. */
  warnings?: string[];
}

export interface SessionRecord {
  format: typeof RECORD_FORMAT;
  name: string;
  state: "opening" | "open" | "closing";
  holder: Owner;
  /** The browser that the holder started, which outlives a killed holder by a moment. */
  browser?: Owner;
  socket: string;
  /** Set once it is open. */
  info?: SessionInfo;
}

export type ListedSession = Partial<SessionInfo> & { name: string; alive: boolean; last_used_at: string };

/** Throws on a file that is damaged or of a later format: such a file is never overwritten. */
export function readRecord(name: string): SessionRecord | undefined {
  const file = placeOf("record", name);
  try {
    const record = JSON.parse(readFileSync(file, "utf8")) as Partial<SessionRecord> | null;
    if (record?.format === RECORD_FORMAT && record.name === name && record.holder && record.socket) {
      return record as SessionRecord;
    }
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    if (!(error instanceof SyntaxError)) throw fileError("read", file, error);
  }
  throw new EnvironmentError(
    `${file} is damaged, or was written by a later version of snapref`,
    "remove that file, or use another session name",
  );
}

/** Every record that can be read. */
export function allRecords(): SessionRecord[] {
  return namesIn("record").flatMap((name) => {
    try {
      return readRecord(name) ?? [];
    } catch {
      return [];
    }
  });
}

export async function isHeld(record: SessionRecord): Promise<boolean> {
  const state = ownerState(record.holder);
  // Only Linux tells a process from a later one with the same id. Elsewhere, and across containers, ask the socket.
  if (state === "ended" || (state === "running" && record.holder.started)) return state === "running";
  return isListening(record.socket);
}

export function lastUsedMs(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
}

export async function listSessions(): Promise<ListedSession[]> {
  return Promise.all(
    allRecords().map(async (record) => ({
      name: record.name,
      pid: record.holder.pid,
      ...record.info,
      alive: record.state !== "closing" && (await isHeld(record)),
      last_used_at: new Date(lastUsedMs(placeOf("record", record.name))).toISOString(),
    })),
  );
}
