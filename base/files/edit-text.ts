// Edits of a user's text file, made so that every other byte of it stays as it is.
import { accessSync, chmodSync, constants, realpathSync, statSync } from "node:fs";
import { fileError, writeWhole } from "./files.ts";
import { decodeText, encodeLike, LINE_ENDS, withPlainLineEnds } from "./read-text.ts";

/** Offsets count in the file's text as `readText` gives it. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** Texts that are put in at the same place stay in their order. */
export function edited(text: string, edits: TextEdit[]): string {
  return edits
    .toSorted((a, b) => a.start - b.start)
    .reduceRight((whole, edit) => whole.slice(0, edit.start) + edit.text + whole.slice(edit.end), text);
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

/** A file's content after the edits. Undefined if its encoding cannot hold them. */
export function editedBytes(bytes: Buffer, edits: TextEdit[]): Buffer | undefined {
  const stored = decodeText(bytes);
  const isReadWhole = encodeLike(bytes, stored)?.equals(bytes);
  return isReadWhole ? encodeLike(bytes, edited(stored, inStoredText(stored, edits))) : undefined;
}

/** Throws unless the file may be written. Gives a function that replaces its content. A link stays a link. */
export function rewriterOf(path: string): (bytes: Buffer) => void {
  try {
    const file = realpathSync(path);
    accessSync(file, constants.W_OK);
    const { mode } = statSync(file);
    return (bytes) => {
      writeWhole(file, bytes, { mode });
      chmodSync(file, mode);
    };
  } catch (thrown) {
    throw fileError("write", path, thrown);
  }
}
