import { deeper, makeText, spend, TextBuilder } from "../budget.ts";
import { Builtin, Callable } from "./callable.ts";
import { floatText } from "./floats.ts";
import { intText } from "./integers.ts";
import { Dict, StarSet } from "./tables.ts";
import { decodeUtf8 } from "./utf8.ts";
import { Bytes, Float, isInt, List, Module, type StarObject, Struct, Tuple, typeOf, type Value } from "./values.ts";
import { Range, TextView } from "./views.ts";

const NEEDS_ESCAPE = /["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
const LETTER_ESCAPES = new Map(
  Object.entries({
    "\x07": "a",
    "\b": "b",
    "\f": "f",
    "\n": "n",
    "\r": "r",
    "\t": "t",
    "\v": "v",
    '"': '"',
    "\\": "\\",
  }),
);
/**
 * While bytes are being quoted, a byte that is not valid UTF-8 is held as the character at this code plus its value.
 */
const STRAY_BYTE_BASE = 0xdc00;

const hex = (code: number, width: number): string => code.toString(16).padStart(width, "0");

function quote(text: string, isBytes = false): string {
  makeText(text.length);
  const escaped = text.replace(NEEDS_ESCAPE, (character) => {
    spend(20);
    makeText(16);
    const code = character.codePointAt(0) ?? 0;
    if (code < 0x80) return `\\${LETTER_ESCAPES.get(character) ?? `x${hex(code, 2)}`}`;
    if (isBytes && !character.isWellFormed()) return `\\x${hex(code - STRAY_BYTE_BASE, 2)}`;
    return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`;
  });
  return `"${escaped}"`;
}

/** As `str` gives it, except that bytes keep their quotes. */
export function plainText(value: Value): string {
  return typeof value === "string" ? value : repr(value);
}

export function repr(value: Value): string {
  const simple = simpleText(value);
  if (simple !== undefined) return simple;
  const out = new TextBuilder();
  const open = new Set<StarObject>();

  function writeAll<T>(opening: string, parts: Iterable<T>, closing: string, writePart: (part: T) => void): void {
    out.add(opening);
    let isFirst = true;
    for (const part of parts) {
      if (!isFirst) out.add(", ");
      isFirst = false;
      writePart(part);
    }
    out.add(closing);
  }

  function write(each: Value, depth: number): void {
    const text = simpleText(each);
    if (text !== undefined) return out.add(text);
    const inner = (part: Value): void => write(part, deeper(depth));
    if (each instanceof Tuple) writeAll("(", each.items, each.length === 1 ? ",)" : ")", inner);
    else if (each instanceof StarSet) writeAll("set([", each.elements(), "])", inner);
    else if (each instanceof Struct) {
      writeAll("struct(", each.fields, ")", ([name, field]) => {
        out.add(`${name} = `);
        inner(field);
      });
    } else if (each instanceof List || each instanceof Dict) {
      if (open.has(each)) return out.add(each instanceof List ? "[...]" : "{...}");
      open.add(each);
      if (each instanceof List) writeAll("[", each.items, "]", inner);
      else {
        writeAll("{", each.entries(), "}", (entry) => {
          inner(entry.key);
          out.add(": ");
          inner(entry.value);
        });
      }
      open.delete(each);
    }
  }

  write(value, 0);
  return out.toString();
}

/** The text of a value that holds no others. */
function simpleText(value: Value): string | undefined {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return quote(value);
  if (isInt(value)) return intText(value);
  if (value instanceof Float) return floatText(value.value);
  if (value instanceof Bytes) {
    return `b${quote(
      decodeUtf8(value.data, (byte) => String.fromCharCode(STRAY_BYTE_BASE + byte)),
      true,
    )}`;
  }
  if (value instanceof Range) {
    const { start, stop, step } = value;
    return `range(${(step !== 1 ? [start, stop, step] : start !== 0 ? [start, stop] : [stop]).join(", ")})`;
  }
  if (value instanceof TextView) return `${repr(value.of)}.${value.method}()`;
  if (value instanceof Module) return `<module ${quote(value.name)}>`;
  if (value instanceof Builtin) {
    if (value.receiver === undefined) return `<built-in function ${value.name}>`;
    return `<built-in method ${value.name} of ${typeOf(value.receiver)} value>`;
  }
  return value instanceof Callable ? `<function ${value.name}>` : undefined;
}
