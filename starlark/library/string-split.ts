// The methods that cut a string up or trim it.
import { makeItems, SIZE, spend } from "../budget.ts";
import { raise } from "../errors.ts";
import type { Native } from "../values/callable.ts";
import { findFirst, findLast } from "../values/search.ts";
import { List, Tuple, type Value } from "../values/values.ts";
import { asBool, asSmallInt, asString, type Natives, positional } from "./arguments.ts";

const SPACE = /\p{White_Space}/u;
const WORD = /\P{White_Space}+/gu;

type Side = "left" | "right";

function asSeparator(value: Value): string {
  return asString(value) || raise("empty separator");
}

/** Cuts at the first `most` separators. */
export function splitAt(text: string, separator: string, most = Infinity): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (let at; pieces.length < most && (at = findFirst(text, separator, from)) >= 0; from = at + separator.length) {
    makeItems(1, SIZE.object);
    pieces.push(text.slice(from, at));
  }
  pieces.push(text.slice(from));
  return pieces;
}

function splitFromRight(text: string, separator: string, most: number): string[] {
  const pieces = splitAt(text, separator);
  return pieces.length <= most ? pieces : [pieces.splice(0, pieces.length - most).join(separator)].concat(pieces);
}

function splitWords(text: string, most: number, side: Side): string[] {
  spend(text.length / 2);
  const words = Array.from(text.matchAll(WORD), (match) => {
    makeItems(2, SIZE.object);
    return { start: match.index, text: match[0] };
  });
  const texts = words.map((word) => word.text);
  const uncut = words.at(side === "left" ? most : -most - 1);
  if (!uncut) return texts;
  if (side === "left") return texts.slice(0, most).concat(text.slice(uncut.start));
  return [text.slice(0, uncut.start + uncut.text.length)].concat(texts.slice(texts.length - most));
}

const splitting = (side: Side): Native<string> =>
  positional(0, 2, (text, separator = null, limit = -1) => {
    const most = asSmallInt(limit) < 0 ? Infinity : asSmallInt(limit);
    if (separator === null) return new List(splitWords(text, most, side));
    return new List((side === "left" ? splitAt : splitFromRight)(text, asSeparator(separator), most));
  });

const partitioning = (side: Side): Native<string> =>
  positional(1, 1, (text, value) => {
    const separator = asSeparator(value);
    const at = (side === "left" ? findFirst : findLast)(text, separator);
    if (at < 0) return new Tuple(side === "left" ? [text, "", ""] : ["", "", text]);
    return new Tuple([text.slice(0, at), separator, text.slice(at + separator.length)]);
  });

const stripping = (...sides: Side[]): Native<string> =>
  positional(0, 1, (text, characters = "") => {
    spend(4 * asString(characters).length);
    const unwanted = new Set(asString(characters));
    const goes = (character: string): boolean => {
      spend(4);
      return unwanted.size > 0 ? unwanted.has(character) : SPACE.test(character);
    };
    const widthAt = (index: number): number => ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);
    let [start, end] = [0, text.length];
    while (sides.includes("left") && start < end && goes(text.slice(start, start + widthAt(start)))) {
      start += widthAt(start);
    }
    while (sides.includes("right") && start < end && goes(text.slice(end - widthAt(end - 2), end))) {
      end -= widthAt(end - 2);
    }
    return text.slice(start, end);
  });

export const STRING_SPLIT_METHODS: Natives<string> = {
  split: splitting("left"),
  rsplit: splitting("right"),
  partition: partitioning("left"),
  rpartition: partitioning("right"),
  strip: stripping("left", "right"),
  lstrip: stripping("left"),
  rstrip: stripping("right"),
  splitlines: positional(0, 1, (text, keepEnds = false) => {
    const ending = asBool(keepEnds) ? "\n" : "";
    const lines = splitAt(text, "\n");
    const last = lines.pop();
    return new List(lines.map((line) => line + ending).concat(last || []));
  }),
};
