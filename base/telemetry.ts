// A local log of what was run, in SNAPREF_HOME. Nothing is sent anywhere.
import { appendFileSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { type ErrorClass, messageOf } from "./errors.ts";
import { writeWhole } from "./files/files.ts";
import { ensureHomeFolder } from "./files/home.ts";
import { withLock } from "./process/lock.ts";
import { VERSION } from "./package.ts";
import { cut } from "./text.ts";

const DEFAULT_MAX_BYTES = 64 * 1024;
const LONGEST_TEXT = 500;

/** One line of `events.jsonl`; see schemas/telemetry-v2.schema.json. Secrets must already be masked. */
export interface TelemetryEvent {
  kind: "browser.command" | "browser.script" | "browser.step";
  session?: string;
  status?: Record<string, unknown>;
  target?: Record<string, unknown>;
  error?: string;
  error_class?: ErrorClass;
  command?: {
    command: string;
    exit_code: number;
    ok: boolean;
    duration_ms: number;
    operation?: string;
    error_class?: ErrorClass;
    data?: Record<string, unknown>;
  };
}

/** Appends `events` in one write. It never throws: a log that cannot be written must not fail the work it describes. */
export function recordEvents(events: readonly TelemetryEvent[]): void {
  const header = { schema_version: 2, build_version: VERSION, timestamp: new Date().toISOString() };
  const lines = events.map((event) => `${JSON.stringify({ ...header, ...event }, boundedText)}\n`).join("");
  try {
    const file = path.join(ensureHomeFolder(), "events.jsonl");
    withLock(path.join(path.dirname(file), ".events.lock"), () => {
      appendFileSync(file, lines, { mode: 0o600 });
      if (statSync(file).size > maxBytes()) rotate(file);
    });
  } catch (error) {
    if (process.env.SNAPREF_DEBUG) process.stderr.write(`snapref: telemetry was not written: ${messageOf(error)}\n`);
  }
}

function boundedText(_key: string, value: unknown): unknown {
  return typeof value === "string" ? cut(withBareUrls(value), LONGEST_TEXT) : value;
}

/** Takes the user part, query and fragment off every URL in `text`, relative ones included. */
export function withBareUrls(text: string): string {
  return text.replace(/\S+/g, (word) => {
    const start = word.search(/\/|\b(about|data):/);
    if (start < 0) return word;
    const url = word.slice(start).replace(/[?#].*/, "");
    return word.slice(0, start) + url.replace(/^\/\/[^/]*@/, "//");
  });
}

function maxBytes(): number {
  const setting = process.env.SNAPREF_JSONL_MAX_BYTES || process.env.NDEV_JSONL_MAX_BYTES || "";
  return /^\s*\d+\s*$/.test(setting) ? Number(setting) || Infinity : DEFAULT_MAX_BYTES;
}

function rotate(file: string): void {
  const archiveAt = (ms: number): string => `${file}.${new Date(ms).toISOString().replace(/[-:]/g, "")}.gz`;
  let time = Date.now();
  while (existsSync(archiveAt(time))) time += 1;
  writeWhole(archiveAt(time), gzipSync(readFileSync(file)), { mode: 0o600 });
  rmSync(file);
}
