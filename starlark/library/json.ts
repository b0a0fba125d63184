import { deeper, makeItems, makeText, TextBuilder } from "../budget.ts";
import { explaining, raise, StarlarkError } from "../errors.ts";
import type { Caller, Native } from "../values/callable.ts";
import { elementsOf } from "../values/iteration.ts";
import { repr } from "../values/repr.ts";
import { Dict } from "../values/tables.ts";
import { Float, isNumber, Module, Struct, typeOf, type Value } from "../values/values.ts";
import { asString, builtinsOf, checkKeywords, keywords, positional } from "./arguments.ts";
import { decodeJson, endOfString } from "./json-decode.ts";

/** Go escapes these too, but only in a string that is not all printable ASCII. */
const GO_ESCAPES = /[<>&\u2028\u2029\p{Surrogate}]/gu;

function quote(text: string): string {
  makeText(text.length);
  if (!/[^ -\x7f]/.test(text)) return JSON.stringify(text);
  const escape = (character: string): string =>
    `\\u${character.toWellFormed().charCodeAt(0).toString(16).padStart(4, "0")}`;
  const out = new TextBuilder();
  let at = 0;
  for (const { 0: character, index } of text.matchAll(GO_ESCAPES)) {
    out.add(JSON.stringify(text.slice(at, index)).slice(1, -1) + escape(character));
    at = index + 1;
  }
  return `"${out.toString()}${JSON.stringify(text.slice(at)).slice(1)}`;
}

function sortedEntries(dict: Dict): [string, Value][] {
  makeItems(8 * dict.length);
  return Array.from(dict.entries(), ({ key, value }): [string, Value] =>
    typeof key === "string" ? [key, value] : raise(`dict has ${typeOf(key)} key, want string`),
  ).sort(([a], [b]) => (a < b ? -1 : 1));
}

function encode(root: Value): string {
  const out = new TextBuilder();
  const open = new Set<Value>();

  function writeObject(members: Iterable<[string, Value]>, where: (name: string) => string): void {
    let separator = "";
    out.add("{");
    for (const [name, member] of members) {
      out.add(`${separator}${quote(name)}:`);
      explaining(
        () => where(name),
        () => write(member),
      );
      separator = ",";
    }
    out.add("}");
  }

  function writeArray(value: Value): void {
    let index = 0;
    out.add("[");
    for (const element of elementsOf(value) ?? raise(`cannot encode ${typeOf(value)} as JSON`)) {
      if (index > 0) out.add(",");
      explaining(
        () => `at ${typeOf(value)} index ${index}`,
        () => write(element),
      );
      index++;
    }
    out.add("]");
  }

  function write(value: Value): void {
    if (value instanceof Float && !Number.isFinite(value.value)) raise(`cannot encode non-finite float ${repr(value)}`);
    if (value === null || typeof value === "boolean") return out.add(String(value));
    if (typeof value === "string") return out.add(quote(value));
    if (isNumber(value)) return out.add(repr(value));
    if (open.has(value)) raise("cycle in JSON structure");
    deeper(open.size);
    open.add(value);
    if (value instanceof Dict) writeObject(sortedEntries(value), (key) => `in dict key ${repr(key)}`);
    else if (value instanceof Struct) writeObject(value.fields, (name) => `in field .${name}`);
    else writeArray(value);
    open.delete(value);
  }

  write(root);
  return out.toString();
}

/** Lays valid JSON out, leaving the text of each string and number as it is. */
function layOut(json: string, prefix: string, indent: string): string {
  const out = new TextBuilder();
  let depth = 0;
  let justOpened = false;
  const newLine = (): void => {
    makeText(indent.length * depth);
    out.add(`\n${prefix}${indent.repeat(depth)}`);
  };
  for (let at = 0, end; at < json.length; at = end) {
    end = (json[at] === '"' ? endOfString(json, at) : undefined) ?? at + 1;
    const token = json.slice(at, end);
    if (token.trim() === "") continue;
    const closes = token === "]" || token === "}";
    if (closes) depth--;
    if (closes !== justOpened) newLine();
    out.add(token === ":" ? ": " : token);
    justOpened = token === "[" || token === "{";
    if (justOpened) depth++;
    if (token === ",") newLine();
  }
  return out.toString();
}

const indenting =
  (toJson: (value: Value) => string): Native<Caller> =>
  (caller, args, named) => {
    checkKeywords(named, ["prefix", "indent"]);
    const option = (name: string, fallback: string): string =>
      named.has(name) ? asString(named.get(name) ?? null) : fallback;
    const run = positional(1, 1, (_, value) => layOut(toJson(value), option("prefix", ""), option("indent", "\t")));
    return run(caller, args, new Map());
  };

export const JSON_MODULE = new Module(
  "json",
  builtinsOf(
    {
      encode: positional(1, 1, (_, value) => encode(value)),
      encode_indent: indenting(encode),
      decode: keywords(["x", "default"], 1, (_, value, fallback?: Value) => {
        const text = asString(value);
        try {
          return decodeJson(text);
        } catch (thrown) {
          if (fallback !== undefined && thrown instanceof StarlarkError && thrown.kind === "runtime") return fallback;
          throw thrown;
        }
      }),
      indent: indenting((value) => {
        decodeJson(asString(value));
        return asString(value);
      }),
    },
    "json.",
  ),
);
