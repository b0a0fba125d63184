// Edits of one file, written so that every other byte of it stays as it is.
import { accessSync, chmodSync, constants, readFileSync, realpathSync, statSync } from "node:fs";
import {
  decodeText,
  encodeLike,
  fileError,
  hashOf,
  LINE_ENDS,
  SnaprefError,
  withPlainLineEnds,
  writeWhole,
} from "../../../base/index.ts";
import { edited, type TextEdit } from "./written-value.ts";

export interface FileChange {
  /** Absolute. */
  file: string;
  /** Of the text that the edits are for. */
  hash: string;
  edits: TextEdit[];
}

/** The edits, moved to where they belong in a text that has its own line ends. */
function inStoredText(stored: string, edits: TextEdit[]): TextEdit[] {
  const ends = [...stored.matchAll(LINE_ENDS)];
  const moved = (offset: number): number =>
    ends.reduce((at, { index, 0: end }) => (index < at ? at + end.length - withPlainLineEnds(end).length : at), offset);
  const lineEnd = /\r?\n|\r/.exec(stored)?.[0] ?? "\n";
  return edits.map(({ start, end, text }) => ({
    start: moved(start),
    end: moved(end),
    text: text.replaceAll("\n", lineEnd),
  }));
}

/** The file's new content. Throws if it has changed since, or cannot hold the new text. */
export function changedBytes({ file, hash, edits }: FileChange): Buffer {
  const bytes = readFileSync(file);
  const stored = decodeText(bytes);
  if (hashOf(withPlainLineEnds(stored)) !== hash)
    throw new SnaprefError("usage", `${file} has changed since its repairs were tried`, {
      hint: "run `snapref fix` again",
    });
  const changed = encodeLike(bytes, edited(stored, inStoredText(stored, edits)));
  if (changed && encodeLike(bytes, stored)?.equals(bytes)) return changed;
  throw new SnaprefError("usage", `the encoding of ${file} cannot hold the new target`, {
    hint: "save the file as UTF-8",
  });
}

/** Writes none of the files unless each is still as it was, and may be written. A link stays a link. */
export function writeChanges(changes: FileChange[]): void {
  const ready = changes.map((change) => {
    try {
      const file = realpathSync(change.file);
      accessSync(file, constants.W_OK);
      return { file, bytes: changedBytes(change), mode: statSync(file).mode };
    } catch (thrown) {
      throw fileError("write", change.file, thrown);
    }
  });
  for (const { file, bytes, mode } of ready) {
    writeWhole(file, bytes, { mode });
    chmodSync(file, mode);
  }
}
