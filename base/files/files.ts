import { randomBytes } from "node:crypto";
import { constants, copyFileSync, existsSync, linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { EnvironmentError, errorCode, messageOf, SnaprefError } from "../errors.ts";
import { head } from "../text.ts";

const MACHINE_FAULTS: Record<string, [cause: string, hint: string]> = {
  ENOSPC: ["the disk is full", "free some space, or choose a folder on another disk"],
  EDQUOT: ["the disk quota is used up", "free some space, or choose a folder on another disk"],
  EROFS: ["the file system is read-only", "choose a folder that can be written"],
  EACCES: ["permission denied", "check its owner and mode, or choose another place"],
  EPERM: ["permission denied", "check its owner and mode, or choose another place"],
  EBUSY: ["another program is using it", "close that program and try again"],
};
const PATH_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of the path is a file, not a folder",
  EEXIST: "something of that name is already there",
  ENAMETOOLONG: "the name is too long",
};

/** Turns a file system failure into words: `cannot write /a/b: the disk is full`. */
export function fileError(action: string, file: string, thrown: unknown): SnaprefError {
  if (thrown instanceof SnaprefError) return thrown;
  const code = errorCode(thrown) ?? "";
  const fault = MACHINE_FAULTS[code];
  if (fault) return new EnvironmentError(`cannot ${action} ${file}: ${fault[0]}`, fault[1]);
  return new SnaprefError("usage", `cannot ${action} ${file}: ${PATH_FAULTS[code] ?? messageOf(thrown)}`);
}

/** Renames, and tries again while another program holds the file open, as virus scanners on Windows do with new ones. */
export function renamePatiently(from: string, to: string, patienceMs = 1000): void {
  const giveUpAt = performance.now() + patienceMs;
  for (;;) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!["EPERM", "EBUSY"].includes(errorCode(error) ?? "") || performance.now() > giveUpAt) throw error;
      // This is how synchronous code sleeps.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    }
  }
}

/** Writes a file whole or not at all, creating its folder. */
export function writeWhole(file: string, content: string | Uint8Array, options: { mode?: number } = {}): void {
  const draft = draftBeside(file);
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    try {
      writeFileSync(draft, content, { mode: options.mode, flag: "wx" });
      renamePatiently(draft, file);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  } catch (error) {
    throw fileError("write", file, error);
  }
}

/** Moves a file to `wanted`, or beside it as `name (2).ext` when that is taken. Returns where it went. */
export function moveToFreeName(file: string, wanted: string): string {
  const { dir, name, ext } = path.parse(wanted);
  try {
    mkdirSync(dir, { recursive: true });
    // A hard link appears all at once and never replaces a file. It works only within one disk, so the file is first
    // copied beside its destination.
    const draft = draftBeside(wanted);
    copyFileSync(file, draft, constants.COPYFILE_FICLONE);
    try {
      for (let copy = 1; ; copy++) {
        const free = copy === 1 ? wanted : path.join(dir, `${name} (${copy})${ext}`);
        if (!claim(draft, free)) continue;
        rmSync(file);
        return free;
      }
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    throw fileError("write", wanted, error);
  }
}

function claim(draft: string, name: string): boolean {
  try {
    linkSync(draft, name);
  } catch (error) {
    if (errorCode(error) === "EEXIST" || existsSync(name)) return false;
    // Some file systems have no links.
    renamePatiently(draft, name);
  }
  return true;
}

/** The first of `pathFor(1)`, `pathFor(2)` and so on where there is nothing yet. */
export function unusedPath(pathFor: (number: number) => string): string {
  for (let number = 1; ; number++) if (!existsSync(pathFor(number))) return pathFor(number);
}

function draftBeside(file: string): string {
  return path.join(path.dirname(file), `.snapref-${randomBytes(6).toString("hex")}.tmp`);
}

/** Any text as one file name that is safe on Linux, macOS and Windows. */
export function safeFileName(text: string, fallback = "unnamed"): string {
  const name = head(text.replace(/[^\p{L}\p{N}\p{M}._-]+/gu, "-"), 60).replace(/^[-.]+|[-.]+$/g, "");
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name) ? `_${name}` : name || fallback;
}

/** Whether `file` is `folder` or lies below it. Links are not followed. */
export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** A path to show or store: relative to `folder`, with forward slashes, when inside it; otherwise as it is. */
export function shownPath(folder: string, file: string): string {
  return isInside(folder, file) ? path.relative(folder, file).split(path.sep).join("/") || "." : file;
}
