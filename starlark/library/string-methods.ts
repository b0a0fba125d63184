import { makeItems, makeText } from "../budget.ts";
import { raise } from "../errors.ts";
import type { Native } from "../values/callable.ts";
import { span } from "../values/indexing.ts";
import { collect } from "../values/iteration.ts";
import { findFirst, findLast, hasAffix } from "../values/search.ts";
import { type Bytes, Tuple, typeOf, type Value } from "../values/values.ts";
import { TextView, type TextViewMethod } from "../values/views.ts";
import { asSmallInt, asString, type Natives, positional, wrongType } from "./arguments.ts";
import { STRING_CASE_METHODS } from "./string-case.ts";
import { format } from "./string-format.ts";
import { splitAt, STRING_SPLIT_METHODS } from "./string-split.ts";

/** A method that looks for something in the part of the string between its optional `start` and `end`. */
const searching = (search: (part: string, sought: Value, offset: number) => Value): Native<string> =>
  positional(1, 3, (text, sought, start?: Value, end?: Value) => {
    const [from, to] = span(text.length, start, end);
    return search(text.slice(from, to), sought, from);
  });

const finding = (find: (text: string, sought: string) => number, whenAbsent: () => Value): Native<string> =>
  searching((part, sought, offset) => {
    const at = find(part, asString(sought));
    return at < 0 ? whenAbsent() : at + offset;
  });

const notFound = (): never => raise("substring not found");

const matchingEnd = (test: "startsWith" | "endsWith"): Native<string> =>
  searching((part, sought) => {
    if (typeof sought !== "string" && !(sought instanceof Tuple))
      return wrongType(sought, "string or tuple of strings");
    return (sought instanceof Tuple ? sought.items : [sought]).some((affix) => hasAffix(part, asString(affix), test));
  });

const viewing = <Self extends string | Bytes>(method: TextViewMethod): Native<Self> =>
  positional(0, 0, (text) => new TextView(text, method));

/** The pieces around the first `most` occurrences of `sought`. An empty one occurs before and after every character. */
function piecesAround(text: string, sought: string, most = Infinity): string[] {
  if (sought !== "") return splitAt(text, sought, most);
  makeItems(2 * text.length);
  const pieces = ["", ...text, ""];
  return pieces.length <= most ? pieces : pieces.slice(0, most).concat(pieces.slice(most).join(""));
}

function join(separator: string, pieces: string[]): string {
  makeText(pieces.reduce((length, piece) => length + piece.length + separator.length, 0));
  return pieces.join(separator);
}

export const STRING_METHODS: Natives<string> = {
  ...STRING_CASE_METHODS,
  ...STRING_SPLIT_METHODS,
  codepoint_ords: viewing("codepoint_ords"),
  codepoints: viewing("codepoints"),
  elem_ords: viewing("elem_ords"),
  elems: viewing("elems"),
  count: searching((part, sought) => piecesAround(part, asString(sought)).length - 1),
  find: finding(findFirst, () => -1),
  rfind: finding(findLast, () => -1),
  index: finding(findFirst, notFound),
  rindex: finding(findLast, notFound),
  startswith: matchingEnd("startsWith"),
  endswith: matchingEnd("endsWith"),
  format,
  join: positional(1, 1, (separator, iterable) =>
    join(
      separator,
      collect(iterable).map((item) =>
        typeof item === "string" ? item : raise(`in list, want string, got ${typeOf(item)}`),
      ),
    ),
  ),
  removeprefix: positional(1, 1, (text, prefix) =>
    text.slice(hasAffix(text, asString(prefix), "startsWith") ? asString(prefix).length : 0),
  ),
  removesuffix: positional(1, 1, (text, suffix) =>
    hasAffix(text, asString(suffix), "endsWith") ? text.slice(0, text.length - asString(suffix).length) : text,
  ),
  replace: positional(2, 3, (text, old, replacement, count = -1) =>
    join(
      asString(replacement),
      piecesAround(text, asString(old), asSmallInt(count) < 0 ? Infinity : asSmallInt(count)),
    ),
  ),
};

export const BYTES_METHODS: Natives<Bytes> = { elems: viewing("elems") };
