// Too many rows or steps are refused while a file is read, as building all of it takes many times its size in memory.
import { CST, Lexer } from "yaml";
import { limitError, type Limits } from "../../base/limits.ts";
import { entryOf } from "../../base/plain-data.ts";
import { type SourceFile, withDetails } from "./source-file.ts";

export type ListLimit = "maxRows" | "maxSteps";

const LIMIT_OF_KEY: Record<string, ListLimit> = { each: "maxRows", steps: "maxSteps", teardown: "maxSteps" };
const BLANK = new Set([
  "space",
  "newline",
  "comment",
  "doc-mode",
  "doc-start",
  "directive-line",
  "anchor",
  "tag",
  "scalar",
]);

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

interface Token {
  /** Null for a scalar without quotes. */
  type: CST.TokenType | null;
  text: string;
  offset: number;
  column: number;
  /** How many brackets are open before it. */
  depth: number;
}

function* contentTokens(yaml: string): Generator<Token> {
  let [offset, lineStart, depth, isScalar] = [0, 0, 0, false];
  for (const text of new Lexer().lex(yaml)) {
    const type: CST.TokenType | null = isScalar ? null : CST.tokenType(text);
    isScalar = type === "scalar";
    if (!type || !BLANK.has(type)) yield { type, text, offset, column: offset - lineStart, depth };
    if (type === "flow-seq-start" || type === "flow-map-start") depth++;
    if (type === "flow-seq-end" || type === "flow-map-end") depth--;
    // The lexer's own marks take no room in the text.
    if (!isScalar && type !== "doc-mode" && type !== "flow-error-end") offset += text.length;
    if (text.endsWith("\n")) lineStart = offset;
  }
}

/** Counts the items of a YAML file's top-level lists from its tokens alone, which needs no memory. */
export function countYamlItems(yaml: string, check: ItemCheck): void {
  let first: Token | undefined;
  let previous: Token | undefined;
  let key: string | undefined;
  /** The first token of the file, or of the value under `key`. */
  let opening: Token | undefined;
  let items = 0;
  for (const token of contentTokens(yaml)) {
    first ??= token;
    opening ??= token;
    const { type, depth, column } = token;
    const isTopLevel = first.type === "flow-map-start" ? depth === 1 : depth === 0 && previous?.column === first.column;
    const startsItem =
      opening.type === "seq-item-ind"
        ? type === "seq-item-ind" && column === opening.column
        : opening.type === "flow-seq-start" &&
          depth === opening.depth + 1 &&
          type !== "flow-seq-end" &&
          (previous === opening || previous?.type === "comma");
    if (startsItem) check(key, ++items, token.offset);
    else if (type === "map-value-ind" && isTopLevel)
      [key, opening, items] = [previous?.text.replace(/["']/g, ""), undefined, 0];
    previous = token;
  }
}
