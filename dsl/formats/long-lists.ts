// Too many rows or steps are refused while a file is read, as building all of it takes many times its size in memory.
import { entryOf, limitError, type Limits } from "../../base/index.ts";
import { type SourceFile, withDetails } from "./source-file.ts";

export type ListLimit = "maxRows" | "maxSteps";

const LIMIT_OF_KEY: Record<string, ListLimit> = { each: "maxRows", steps: "maxSteps", teardown: "maxSteps" };
const TOP_KEY = /^["']?(\w+)["']?[ \t]*:(?=\s)/gm;
/** A comment, directive, document marker, anchor or tag; otherwise one character of content. */
const NEXT_PIECE = /#.*|^%.*|^(?:---|\.\.\.)(?=\s)|[&!]\S*|(\S)/gm;
const LINE_START = /^( *)(?:(-)(?=\s|$)|[^\s#])/gm;
/** A quoted text, a comment, a bracket or comma, or a word. A quote within a word or sentence opens nothing. */
const FLOW_PIECE =
  /"(?<=[[{,:\n] *")[^"\\]*(?:\\[^][^"\\]*)*"|'(?<=[[{,:\n] *')[^']*(?:''[^']*)*'|#(?<=\s#).*|[[\]{},:]|[^\s[\]{},:]+/g;

/** Called for an item of the file's own list, or of the list under its top-level `key`. */
export type ItemCheck = (key: string | undefined, number: number, offset: number) => void;

/** `ownLimit` applies when the whole file is a list. */
export function itemCheck(source: SourceFile, limits: Limits, ownLimit: ListLimit): ItemCheck {
  return (key, number, offset) => {
    const limit = key === undefined ? ownLimit : entryOf(LIMIT_OF_KEY, key);
    if (!limit || number <= limits[limit]) return;
    const what = `there are ${number} ${limit === "maxRows" ? "rows" : "steps"} up to here`;
    throw withDetails(limitError(limit, limits, what), { position: source.positionAt(offset) });
  };
}

function matchesFrom(pattern: RegExp, text: string, offset: number): IterableIterator<RegExpExecArray> {
  return text.matchAll(Object.assign(new RegExp(pattern), { lastIndex: offset }));
}

/** Where the first value from `offset` on begins. */
export function firstContent(yaml: string, offset: number): number | undefined {
  for (const { 1: first, index } of matchesFrom(NEXT_PIECE, yaml, offset)) if (first !== undefined) return index;
  return undefined;
}

/** Where each item of a list with dashes begins. What an item holds is indented further than its dash. */
function* blockItems(yaml: string, start: number): Generator<number> {
  const lineStart = yaml.lastIndexOf("\n", start) + 1;
  for (const { 1: indent = "", 2: dash, index } of matchesFrom(LINE_START, yaml, lineStart)) {
    if (indent.length > start - lineStart) continue;
    if (!dash) return;
    yield index + indent.length;
  }
}

/** Where each item of a list in brackets begins. */
function* flowItems(yaml: string, start: number): Generator<number> {
  let [depth, expectsItem] = [1, true];
  for (const { 0: piece, index } of matchesFrom(FLOW_PIECE, yaml, start + 1)) {
    if (piece.startsWith("#")) continue;
    if ((piece === "]" || piece === "}") && --depth === 0) return;
    if (expectsItem) yield index;
    if (piece === "[" || piece === "{") depth++;
    expectsItem = piece === "," && depth === 1;
  }
}

/** Counts the items of a YAML file's top-level lists. Even the YAML package's lexer takes seconds for a large file. */
export function countYamlItems(yaml: string, check: ItemCheck): void {
  const countFrom = (offset: number, key?: string): void => {
    const start = firstContent(yaml, offset) ?? yaml.length;
    const items = yaml[start] === "-" ? blockItems(yaml, start) : yaml[start] === "[" ? flowItems(yaml, start) : [];
    let number = 0;
    for (const item of items) check(key, ++number, item);
  };
  countFrom(0);
  for (const { 0: written, 1: key, index } of yaml.matchAll(TOP_KEY))
    if (entryOf(LIMIT_OF_KEY, key ?? "")) countFrom(index + written.length, key);
}
