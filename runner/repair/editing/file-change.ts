// The repairs of one file, which are written only if the file is still as it was when they were tried.
import { readFileSync } from "node:fs";
import {
  decodeText,
  editedBytes,
  fileError,
  hashOf,
  rewriterOf,
  SnaprefError,
  type TextEdit,
  withPlainLineEnds,
} from "../../../base/index.ts";

export interface FileChange {
  /** Absolute. */
  file: string;
  /** Of the text that the edits are for. */
  hash: string;
  edits: TextEdit[];
}

/** The file's new content. Throws if it has changed since, or cannot hold the new text. */
export function changedBytes({ file, hash, edits }: FileChange): Buffer {
  const bytes = readFileSync(file);
  if (hashOf(withPlainLineEnds(decodeText(bytes))) !== hash)
    throw new SnaprefError("usage", `${file} has changed since its repairs were tried`, {
      hint: "run `snapref fix` again",
    });
  const changed = editedBytes(bytes, edits);
  if (changed) return changed;
  throw new SnaprefError("usage", `the encoding of ${file} cannot hold the new target`, {
    hint: "save the file as UTF-8",
  });
}

/** Writes none of the files unless each is still as it was, and may be written. */
export function writeChanges(changes: FileChange[]): void {
  const ready = changes.map((change) => {
    try {
      return { rewrite: rewriterOf(change.file), bytes: changedBytes(change) };
    } catch (thrown) {
      throw fileError("write", change.file, thrown);
    }
  });
  for (const { rewrite, bytes } of ready) rewrite(bytes);
}
