// A download may be saved beside a playbook under a name such as `orders.json`. It is noted there, so that no later run
// takes it for a playbook. The note holds its hash, so a playbook that later takes its name does run.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileError, isMap, jsonIn } from "../../base/index.ts";

export const PLAYBOOK_EXTENSION: RegExp = /\.(ya?ml|json|star)$/i;
const NOTES = ".snapref-downloads.jsonl";
const FORMAT = "snapref.download.v1";

export function noteDownload({ path: file, sha256 }: { path: string; sha256: string }): void {
  const [name, notes] = [path.basename(file), path.join(path.dirname(file), NOTES)];
  if (!PLAYBOOK_EXTENSION.test(name) || /^[_.]/.test(name) || isDownload(file)) return;
  try {
    // One short append is whole even when several tests write at once.
    appendFileSync(notes, `${JSON.stringify({ format: FORMAT, name, sha256 })}\n`);
  } catch (error) {
    throw fileError("write", notes, error);
  }
}

export function isDownload(file: string): boolean {
  const notes = path.join(path.dirname(file), NOTES);
  if (!existsSync(notes)) return false;
  const hashes = readFileSync(notes, "utf8")
    .split("\n")
    .map(jsonIn)
    .flatMap((note) =>
      isMap(note) && note.format === FORMAT && note.name === path.basename(file) ? [note.sha256] : [],
    );
  return hashes.length > 0 && hashes.includes(createHash("sha256").update(readFileSync(file)).digest("hex"));
}
