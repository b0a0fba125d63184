// JSON.parse would round large ints, merge 1.0 with 1, and move keys that look like numbers to the front.
import { deeper, makeItems, makeText, SIZE } from "../budget.ts";
import { raise } from "../errors.ts";
import { MAX_INT_DIGITS, toInt, tooLarge } from "../values/integers.ts";
import { Dict } from "../values/tables.ts";
import { Float, List, type Value } from "../values/values.ts";

const SPACE = /[ \t\r\n]*/y;
const NUMBER_LIKE = /[-\d][-+.\deE]*/y;
const NUMBER = /^-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
const WORDS = Object.entries({ null: null, true: true, false: false });

/** The offset after the string that opens at `start`, or undefined if it is never closed. */
export function endOfString(text: string, start: number): number | undefined {
  for (let at = start + 1; at < text.length; at += text[at] === "\\" ? 2 : 1) if (text[at] === '"') return at + 1;
  return undefined;
}

export function decodeJson(text: string): Value {
  let at = 0;
  makeText(text.length);

  const refuse = (problem: string): never => raise(`at offset ${at}, ${problem}`);
  const match = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    return pattern.exec(text)?.[0] ?? "";
  };
  const peek = (): string => {
    if (text.charCodeAt(at) <= 32) at += match(SPACE).length;
    return text[at] ?? refuse("unexpected end of file");
  };
  const accept = (mark: string): boolean => {
    if (peek() !== mark) return false;
    at++;
    return true;
  };

  function readString(): string {
    const end = endOfString(text, at) ?? refuse("unclosed string literal");
    let parsed: unknown;
    try {
      parsed = JSON.parse(text.slice(at, end));
    } catch {
      refuse("invalid character or escape in a string");
    }
    at = end;
    return String(parsed).toWellFormed();
  }

  function readNumber(digits: string): Value {
    const parts = NUMBER.exec(digits);
    const isFloat = Boolean(parts?.[1] ?? parts?.[2]);
    const double = Number(digits);
    if (!parts || (isFloat && !Number.isFinite(double))) refuse(`invalid number: ${digits}`);
    if (digits.length > MAX_INT_DIGITS) tooLarge();
    at += digits.length;
    if (isFloat) return new Float(double);
    return Number.isSafeInteger(double) ? double + 0 : toInt(BigInt(digits));
  }

  function readMembers(closing: string, readMember: () => void): void {
    if (accept(closing)) return;
    do readMember();
    while (accept(","));
    if (!accept(closing)) refuse(`got '${peek()}', want ',' or '${closing}'`);
  }

  function read(depth: number): Value {
    makeItems(1, SIZE.object);
    if (peek() === '"') return readString();
    if (accept("[")) {
      const items: Value[] = [];
      readMembers("]", () => items.push(read(deeper(depth))));
      return new List(items);
    }
    if (accept("{")) {
      const dict = new Dict();
      readMembers("}", () => {
        const key = peek() === '"' ? readString() : refuse(`unexpected character '${peek()}', want a key in quotes`);
        if (!accept(":")) refuse(`after object key, got '${peek()}', want ':'`);
        dict.set(key, read(deeper(depth)));
      });
      return dict;
    }
    const digits = match(NUMBER_LIKE);
    if (digits) return readNumber(digits);
    const [word, value] =
      WORDS.find(([each]) => text.startsWith(each, at)) ?? refuse(`unexpected character '${peek()}'`);
    at += word.length;
    return value;
  }

  const value = read(0);
  at += match(SPACE).length;
  return at < text.length ? refuse(`unexpected character '${peek()}' after value`) : value;
}
