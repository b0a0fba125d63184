// The file in `.snapref/targets/` that holds what one test's targets found in its last passing run.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { decodeText, hashOf, isMap, jsonIn, safeFileName, writeWhole } from "../../base/index.ts";
import type { Sighting } from "../../browser/index.ts";
import type { Playbook } from "../../dsl/index.ts";
import { ensureStateFolder, type Project, stateFolderOf } from "../../project/index.ts";
import { relativeName } from "../plan/suite.ts";

const FORMAT = { format: "snapref.targets", version: 1 };
const LARGEST_FILE_BYTES = 5_000_000;

export interface MemoryOrder {
  stateFolder: string;
  /** Each test has a file of its own, so workers, shards and runs never have to join what they know. */
  file: string;
  /** The job is a replay of `snapref fix`: it tries repairs, and remembers nothing. */
  replays?: boolean;
}

/** Masked, and with `${unique}` in place of its value. */
export interface Remembered {
  /** With its variables put in. */
  target: string;
  /** As it was written, if that holds a variable. */
  written?: string;
  seen: Sighting;
}

export function memoryOrder({ file, entry, row }: Playbook, project: Project): MemoryOrder {
  const test = [relativeName(project.folder, file), entry?.key, row?.index, project.projectName];
  const name = `${safeFileName(path.parse(file).name)}-${hashOf(test).slice(0, 16)}.json`;
  const stateFolder = stateFolderOf(project);
  return { stateFolder, file: path.join(stateFolder, "targets", name) };
}

function storedText(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= LARGEST_FILE_BYTES ? decodeText(readFileSync(file)) : "";
  } catch {
    return "";
  }
}

const isText = (value: unknown): boolean => typeof value === "string";
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);

function isRemembered(entry: unknown): entry is Remembered {
  if (!isMap(entry) || !isMap(entry.seen) || !isMap(entry.seen.attributes)) return false;
  const { tag, role, kind, name, words, page, region, before, after, dialog = "", form = [] } = entry.seen;
  const { path: ancestors, around, peers, index, twins, attributes } = entry.seen;
  return (
    [entry.target, tag, role, kind, name, words, page, region, before, after, dialog].every(isText) &&
    [ancestors, around, peers, form, Object.values(attributes)].every(isTexts) &&
    [index, twins].every(Number.isInteger)
  );
}

/** Nothing, for a file that is missing, damaged or of another version. */
export function readMemory({ file }: MemoryOrder): Remembered[] {
  const stored = jsonIn(storedText(file));
  if (!isMap(stored) || stored.format !== FORMAT.format || stored.version !== FORMAT.version) return [];
  return Array.isArray(stored.targets) && stored.targets.every(isRemembered) ? stored.targets : [];
}

/** A later release's file is left alone. A failure to write is passed over, since no result depends on it. */
export function writeMemory({ stateFolder, file }: MemoryOrder, targets: Remembered[]): void {
  const [text, earlier] = [`${JSON.stringify({ ...FORMAT, targets })}\n`, storedText(file)];
  if (text === earlier || (targets.length === 0 && earlier === "")) return;
  const stored = jsonIn(earlier);
  if (isMap(stored) && Number(stored.version) > FORMAT.version) return;
  try {
    ensureStateFolder(stateFolder);
    writeWhole(file, text);
  } catch {
    // The project's folder may be read-only.
  }
}
