// The source of a release: the files that git tracks, as they are on disk.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { output } from "./command.ts";

const FORMAT = "snapref.source-digest.v1";

export interface SourceFile {
  /** From the checkout, with forward slashes. */
  name: string;
  /** As git writes it: a plain file, a program or a link. */
  mode: "100644" | "100755" | "120000";
  /** A link's are its target. */
  bytes: Buffer;
}

export const sha256 = (bytes: Buffer | string): string => createHash("sha256").update(bytes).digest("hex");

/** Read once, so that the digest and the build are of the same bytes. */
export function readSource(checkout: string): SourceFile[] {
  const entries = output("git", ["ls-files", "--stage", "-z"], checkout).split("\0").filter(Boolean);
  return entries.flatMap((entry): SourceFile[] => {
    const name = entry.slice(entry.indexOf("\t") + 1);
    const file = path.join(checkout, name);
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return [];
    if (stats.isSymbolicLink()) return [{ name, mode: "120000", bytes: fs.readlinkSync(file, "buffer") }];
    // Windows has no such bit, so there git's record counts.
    const isProgram = process.platform === "win32" ? entry.startsWith("100755") : (stats.mode & 0o100) !== 0;
    return [{ name, mode: isProgram ? "100755" : "100644", bytes: fs.readFileSync(file) }];
  });
}

export function writeSource(source: SourceFile[], folder: string): void {
  for (const { name, mode, bytes } of source) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (mode === "120000") fs.symlinkSync(bytes, file);
    else {
      fs.writeFileSync(file, bytes);
      fs.chmodSync(file, mode === "100755" ? 0o755 : 0o644);
    }
  }
}

/** A line for each file, under one that has the digest of those lines. */
export function sourceDigest(source: SourceFile[]): string {
  const lines = source.map(({ name, mode, bytes }) => `${mode} ${sha256(bytes)} ${JSON.stringify(name)}\n`).join("");
  return `${FORMAT} ${sha256(lines)}\n${lines}`;
}

/** How `source` differs from what `digest` was made of, one line each. */
export function differencesFrom(digest: string, source: SourceFile[]): string[] {
  const [[head = "", ...released], [, ...present]] = [linesOf(digest), linesOf(sourceDigest(source))];
  if (!head.startsWith(`${FORMAT} `)) return [`the digest is not in the format ${FORMAT}`];
  if (head !== `${FORMAT} ${sha256(released.map((line) => `${line}\n`).join(""))}`) return ["the digest is damaged"];
  const [before, now] = [byName(released), byName(present)];
  return [...new Set([...before.keys(), ...now.keys()])]
    .filter((name) => before.get(name) !== now.get(name))
    .map((name) => `${!now.has(name) ? "missing" : before.has(name) ? "changed" : "added"}: ${name}`);
}

const linesOf = (text: string): string[] => text.trim().split(/\r?\n/);
const byName = (lines: string[]): Map<string, string> =>
  new Map(lines.map((line) => [line.slice(line.indexOf('"')), line]));
