// The records in `.snapref/impact/`. Each recording run adds one, so those of shards can simply lie side by side.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { hashOf, isMap, jsonIn, writeWhole } from "../../base/index.ts";
import { ensureStateFolder, type Project, stateFolderOf } from "../../project/index.ts";
import { testId } from "../../reporters/index.ts";
import { textIfAny } from "../coverage/sources.ts";
import { relativeName, type Test } from "../plan/suite.ts";
import type { Tree } from "./repository.ts";

const HEADER = { format: "snapref.impact", version: 1 };
const OWN_NAME = /^[\da-f]{16}\.json$/;
/** A shard's copy in its output folder, for `merge`. */
export const SHARD_RECORD = "impact.json";

/** An index into a record's `groups`. */
export type Group = number;

export interface RecordedSource {
  /** False when it was only imported by a file that a script held. */
  seen: boolean;
  /** These three have an entry for each part of the file. `hashes` is empty when it could not be parsed. */
  parents: number[];
  hashes: string[];
  ran: Group[];
  /** The parts that no script shows, so that `ran` is a cautious guess. */
  untraced?: number[];
  styles?: string;
}

/** It holds names of files and hashes, and no text of a file, a page or a test. */
export interface ImpactRecord extends Tree {
  recorded_at: string;
  /** The key of each test. */
  tests: string[];
  /** Each is a set of tests: in base64, a bit for each of `tests`. */
  groups: string[];
  /** They did not pass, so they may not have run all that they would. */
  failed: Group;
  sources: Record<string, RecordedSource>;
  /** Files and folders. Those that git does not follow have a fingerprint. */
  reads: Record<string, { by: Group; fingerprint?: string }>;
  /** Who loaded each script that may hold any source file, by the path of its URL. */
  opaque: Record<string, Group>;
  /** Who loaded a script that was built from another version of each of these files. */
  stale: Record<string, Group>;
}

export interface StoredRecords {
  /** The newest first. */
  usable: { file: string; record: ImpactRecord }[];
  damaged: string[];
  /** Written by a later release. */
  later: string[];
}

/** The same wherever the command is given. It is a hash, since a test's id may hold a part of its name. */
export function keyOf({ info, file, project: { folder, configFile = "" } }: Test): string {
  return hashOf([path.basename(configFile), testId({ ...info, file: relativeName(folder, file) })]).slice(0, 16);
}

/** A set of tests, by their indexes. */
export class TestSet {
  readonly #bits: Buffer;

  constructor(given: number | string) {
    this.#bits = typeof given === "string" ? Buffer.from(given, "base64") : Buffer.alloc(Math.ceil(given / 8));
  }

  add(index: number): void {
    this.#bits[index >> 3] = (this.#bits[index >> 3] ?? 0) | (1 << (index & 7));
  }

  has(index: number): boolean {
    return Boolean((this.#bits[index >> 3] ?? 0) & (1 << (index & 7)));
  }

  toString(): string {
    return this.#bits.toString("base64");
  }
}

const folderOf = (project: Project): string => path.join(stateFolderOf(project), "impact");

export function readRecords(project: Project): StoredRecords {
  const folder = folderOf(project);
  const stored: StoredRecords = { usable: [], damaged: [], later: [] };
  // Downloaded artifacts come in a folder each.
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(folder, { recursive: true, encoding: "utf8" })
    : [];
  for (const file of names.filter((name) => name.endsWith(".json")).map((name) => path.join(folder, name))) {
    const data = jsonIn(textIfAny(file) ?? "");
    const { format, version, checksum, ...record } = isMap(data) ? data : {};
    if (format === HEADER.format && Number(version) > HEADER.version) stored.later.push(file);
    else if (format !== HEADER.format || version !== HEADER.version || checksum !== hashOf(record))
      stored.damaged.push(file);
    else stored.usable.push({ file, record: record as unknown as ImpactRecord });
  }
  stored.usable.sort((a, b) => Date.parse(b.record.recorded_at) - Date.parse(a.record.recorded_at));
  return stored;
}

export function recordText(record: ImpactRecord): string {
  return `${JSON.stringify({ ...HEADER, checksum: hashOf(record), ...record })}\n`;
}

/** Also removes the records that have nothing more to say, and the damaged ones. */
export function storeRecord(text: string, project: Project): void {
  ensureStateFolder(stateFolderOf(project));
  writeWhole(path.join(folderOf(project), `${hashOf(text).slice(0, 16)}.json`), text);
  const { usable, damaged } = readRecords(project);
  const known = new Set<string>();
  const outdated = usable.filter(({ record }) => {
    const before = known.size;
    for (const key of record.tests) known.add(key);
    return known.size === before;
  });
  for (const file of [
    ...damaged.filter((each) => OWN_NAME.test(path.basename(each))),
    ...outdated.map((each) => each.file),
  ])
    rmSync(file, { force: true, recursive: true });
}

/** Takes over the record in a shard's output folder, if there is one. */
export function adoptRecord(output: string, project: Project): void {
  const file = path.join(output, SHARD_RECORD);
  if (existsSync(file)) storeRecord(readFileSync(file, "utf8"), project);
}
