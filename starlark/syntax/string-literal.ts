import { encodeUtf8 } from "../values/utf8.ts";
import { Bytes } from "../values/values.ts";
import type { Source } from "./source.ts";

const SIMPLE_ESCAPES = new Map(
  Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\n": "" }),
);
const NUMERIC_ESCAPE = /[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/y;

/** Reads the literal at `start`, whose `opening` is its prefix and quotes, such as `rb"""`. */
export function scanString(source: Source, start: number, opening: string): { value: string | Bytes; end: number } {
  const { text } = source;
  const quote = opening.replace(/^[rb]+/, "");
  const [isRaw, isBytes] = [opening.includes("r"), opening.includes("b")];
  const encode = isBytes ? encodeUtf8 : (piece: string): string => piece;
  let value = "";
  let plainFrom = start + opening.length;
  let at = plainFrom;
  while (!text.startsWith(quote, at)) {
    if (at >= text.length || (text[at] === "\n" && quote.length === 1)) {
      throw source.error(start, "this string is never closed", { hint: `end it with ${quote}` });
    }
    if (text[at] !== "\\") at++;
    else if (isRaw || at + 1 === text.length) at += 2;
    else {
      const escape = scanEscape(source, at, isBytes);
      value += encode(text.slice(plainFrom, at)) + escape.text;
      plainFrom = at += escape.length;
    }
  }
  value += encode(text.slice(plainFrom, at));
  return { value: isBytes ? new Bytes(value) : value, end: at + quote.length };
}

function scanEscape(source: Source, at: number, isBytes: boolean): { text: string; length: number } {
  const letter = source.text.charAt(at + 1);
  const simple = "\\'\"".includes(letter) ? letter : SIMPLE_ESCAPES.get(letter);
  if (simple !== undefined) return { text: simple, length: 2 };

  NUMERIC_ESCAPE.lastIndex = at + 1;
  const digits = NUMERIC_ESCAPE.exec(source.text)?.[0];
  if (digits === undefined) {
    throw source.error(at, `invalid escape sequence \\${letter}`, {
      hint: 'write a backslash as \\\\, or use a raw string: r"…"',
    });
  }
  const length = digits.length + 1;
  const code = /\d/.test(letter) ? parseInt(digits, 8) : parseInt(digits.slice(1), 16);
  if (letter === "u" || letter === "U") {
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
      throw source.error(at, `\\${digits} is not a Unicode code point`);
    }
    const character = String.fromCodePoint(code);
    return { text: isBytes ? encodeUtf8(character) : character, length };
  }
  if (code > 255) throw source.error(at, `invalid escape sequence \\${digits}`);
  if (code > 127 && !isBytes) {
    throw source.error(at, `non-ASCII escape \\${digits} in a string`, {
      hint: `write \\u${code.toString(16).padStart(4, "0")}`,
    });
  }
  return { text: String.fromCharCode(code), length };
}
