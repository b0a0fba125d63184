// A value as it stands in a file, and the smallest edits that make it another.
import { isDeepStrictEqual } from "node:util";
import { isMap, type TextEdit, textOf } from "../../../base/index.ts";

export interface WrittenValue {
  /** For a text, a number or a boolean that is spelt out. With neither this nor `entries`, it is computed. */
  text?: string;
  entries?: Map<string, WrittenValue>;
  /** It has a comment inside, which replacing all of it would lose. */
  hasComment?: boolean;
  /** Writes `value` in its place, in its style. */
  replacedBy(value: unknown): TextEdit;
}

/** Why a target's text cannot be changed safely. */
export class Uneditable extends Error {}

const isSpeltOut = ({ text, entries }: WrittenValue): boolean =>
  entries ? [...entries.values()].every(isSpeltOut) : text !== undefined;

/** Whether all that is spelt out in `written` is as in `value`. */
export function agrees(written: WrittenValue, value: unknown): boolean {
  const { text, entries } = written;
  if (!entries) return text === undefined || (!isMap(value) && [text, text.toLowerCase()].includes(textOf(value)));
  return (
    isMap(value) &&
    Object.keys(value).length === entries.size &&
    [...entries].every(([key, entry]) => key in value && agrees(entry, value[key]))
  );
}

export function editsOf(written: WrittenValue, from: unknown, to: unknown): TextEdit[] {
  if (isDeepStrictEqual(from, to)) return [];
  const { entries } = written;
  if (entries && isMap(from) && isMap(to) && Object.keys(from).sort().join() === Object.keys(to).sort().join())
    return [...entries].flatMap(([key, entry]) => editsOf(entry, from[key], to[key]));
  if (!isSpeltOut(written)) throw new Uneditable("the target is computed, or written somewhere else");
  if (written.hasComment) throw new Uneditable("a comment inside the target would be lost");
  return [written.replacedBy(to)];
}
