// A run replaces only what an earlier run wrote. Each name goes into a manifest before its file is written, so the
// next run can clean up even after one that was killed.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import {
  head,
  errorCode,
  fileError,
  isInside,
  listOf,
  safeFileName,
  shownPath,
  SnaprefError,
  writeWhole,
} from "../base/index.ts";
import { testId, type TestInfo, type TestResult } from "./events.ts";
import { filesOf } from "./results.ts";

const MANIFEST = "snapref-manifest.jsonl";
const MANIFEST_HEADER = { format: "snapref.manifest", version: 1 };
const HALF_WRITTEN = /^\.snapref-[0-9a-f]+\.tmp$/;

type TestKey = Pick<TestInfo, "file" | "entry" | "row" | "project" | "repeat">;

/** Unique in a run and across its shards. Made from the path, since a test's name may hold a row's secret. */
function fileNameOf({ file, entry, row, project, repeat }: TestKey): string {
  return [
    safeFileName(path.posix.parse(file).name),
    ...[entry, project].flatMap((part) => (part === undefined ? [] : safeFileName(head(part, 30)))),
    createHash("sha256").update(testId({ file, entry, project })).digest("hex").slice(0, 8),
    ...(row === undefined ? [] : [`row${row + 1}`]),
    ...(repeat === undefined ? [] : [`repeat${repeat}`]),
  ].join("-");
}

/** The real place of `name`, unless the name or a linked folder on its way leads out of `folder`. */
function placeInside(folder: string, name: string): string | undefined {
  const file = path.resolve(folder, name);
  if (!fs.existsSync(path.dirname(file))) return undefined;
  const [top, place] = [fs.realpathSync(folder), path.join(fs.realpathSync(path.dirname(file)), path.basename(file))];
  return place !== top && isInside(top, place) ? place : undefined;
}

function readManifest(folder: string): string[] {
  const file = path.join(folder, MANIFEST);
  if (!fs.existsSync(file)) return [];
  const [header, ...names] = fs
    .readFileSync(file, "utf8")
    .split("\n")
    .map((line): unknown => {
      try {
        return JSON.parse(line.trim());
      } catch {
        return undefined; // A killed run may leave half a line.
      }
    });
  if (header instanceof Object && "version" in header && header.version !== MANIFEST_HEADER.version) {
    throw new SnaprefError("usage", `${folder} was written by a newer snapref`, {
      hint: "upgrade snapref, or choose another folder with --output",
    });
  }
  return names.filter((name) => typeof name === "string");
}

/** The files and folders that a run wrote, if `folder` was its output. Absolute. */
export function writtenInto(folder: string): string[] {
  return readManifest(folder).map((name) => path.resolve(folder, name));
}

function removeEarlierRun(folder: string): void {
  const top = fs.realpathSync(folder);
  const parents = new Set([top]);
  for (const name of readManifest(folder)) {
    const place = placeInside(top, name);
    if (!place) continue;
    fs.rmSync(place, { recursive: name.endsWith("/"), force: true, maxRetries: 3 });
    for (let parent = path.dirname(place); !parents.has(parent); parent = path.dirname(parent)) parents.add(parent);
  }
  for (const parent of [...parents].sort((a, b) => b.length - a.length).filter((known) => fs.existsSync(known))) {
    for (const name of fs.readdirSync(parent)) if (HALF_WRITTEN.test(name)) fs.rmSync(path.join(parent, name));
    if (parent !== top && fs.readdirSync(parent).length === 0) fs.rmdirSync(parent);
  }
}

/** The files that a test wrote into the output folder. A baseline that only happens to lie there is not one. */
function writtenBy(test: TestResult): string[] {
  return test.attempts
    .flatMap((attempt) => [...filesOf(attempt).map((file) => file.path), ...listOf(attempt.trace)])
    .filter((file) => !path.isAbsolute(file) && !file.split("/").includes("_baselines"));
}

export class OutputFolder {
  /** Absolute. */
  readonly path: string;
  readonly #names = new Set<string>();

  private constructor(folder: string) {
    this.path = folder;
  }

  /** Creates the folder and removes the earlier run's files, so read its report.json before calling this. */
  static open(folder: string): OutputFolder {
    const output = new OutputFolder(path.resolve(folder));
    try {
      fs.mkdirSync(output.path, { recursive: true });
      removeEarlierRun(output.path);
    } catch (error) {
      throw fileError("use the output folder", output.path, error);
    }
    output.#beginManifest();
    return output;
  }

  /** The folder as a run left it, to add files to. */
  static reopen(folder: string): OutputFolder {
    const output = new OutputFolder(path.resolve(folder));
    if (!fs.existsSync(path.join(output.path, MANIFEST))) output.#beginManifest();
    return output;
  }

  /**
   * Reserves a file for this run and returns its absolute path. Someone else's file of that name is refused;
   * `signature` recognises one of ours that came without its manifest, as from a CI cache.
   */
  claim(name: string, signature?: string): string {
    const file = path.join(this.path, name);
    const found = this.#names.has(name) ? undefined : fs.statSync(file, { throwIfNoEntry: false });
    if (found && !(signature && found.isFile() && fs.readFileSync(file).subarray(0, 500).includes(signature))) {
      throw new SnaprefError("usage", `${shownPath(process.cwd(), file)} is in the way, and snapref did not write it`, {
        hint: "move it, or choose another folder with --output",
      });
    }
    this.#record(name);
    return file;
  }

  /** Reserves a folder with all that will be in it, such as `coverage`. It is not created. */
  claimFolder(name: string): string {
    return path.resolve(this.claim(`${name}/`));
  }

  /** The absolute folder for one attempt's screenshots and downloads, counted from 1. It is not created. */
  artifactFolder(test: TestKey, attempt = 1): string {
    const name = `artifacts/${fileNameOf(test)}/`;
    this.#record(name);
    return path.resolve(this.path, name, attempt > 1 ? `attempt-${attempt}` : "");
  }

  /** Returns the receipt's path, relative to this folder. */
  writeReceipt(test: TestKey, receipt: object): string {
    const name = `receipts/${fileNameOf(test)}.json`;
    this.#record(name);
    writeWhole(path.join(this.path, name), `${JSON.stringify(receipt, undefined, 2)}\n`);
    return name;
  }

  /** Notes the files that a test wrote under names of its own choice. */
  recordFilesOf(test: TestResult): void {
    const own = `artifacts/${fileNameOf(test)}/`;
    for (const name of writtenBy(test)) this.#record(name.startsWith(own) ? own : name);
  }

  /** For `merge`: copies a test's receipt and artifacts from another output folder. Returns the names it lacked. */
  copyFilesOf(test: TestResult, from: string): string[] {
    this.recordFilesOf(test);
    if (test.receipt) this.#record(test.receipt);
    return [...(test.receipt ? [test.receipt] : []), ...writtenBy(test)].filter((name) => {
      const [source, target] = [placeInside(from, name), path.resolve(this.path, name)];
      if (!source || !isInside(this.path, target)) return true;
      try {
        if (!fs.lstatSync(source).isFile()) return true;
        writeWhole(target, fs.readFileSync(source));
        return false;
      } catch (error) {
        if (errorCode(error) === "ENOENT") return true;
        throw fileError("copy", source, error);
      }
    });
  }

  #beginManifest(): void {
    writeWhole(path.join(this.path, MANIFEST), `${JSON.stringify(MANIFEST_HEADER)}\n`);
  }

  #record(name: string): void {
    if (this.#names.has(name)) return;
    const manifest = path.join(this.path, MANIFEST);
    try {
      fs.appendFileSync(manifest, `${JSON.stringify(name)}\n`);
    } catch (error) {
      throw fileError("write", manifest, error);
    }
    this.#names.add(name);
  }
}
