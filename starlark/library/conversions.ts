// The built-ins that turn one kind of scalar into another.
import { spend } from "../budget.ts";
import { raise } from "../errors.ts";
import type { Caller } from "../values/callable.ts";
import { parseDouble, toDouble, truncate } from "../values/floats.ts";
import { addInts, MAX_INT_DIGITS, multiplyInts, subtractInts, toInt, tooLarge } from "../values/integers.ts";
import { characterOf } from "../values/interpolate.ts";
import { collect, elementsOf } from "../values/iteration.ts";
import { plainText, repr } from "../values/repr.ts";
import { decodeUtf8, encodeUtf8 } from "../values/utf8.ts";
import { Bytes, Float, type Int, isInt, isNumber, isTrue, typeOf, type Value } from "../values/values.ts";
import { asSmallInt, keywords, type Natives, positional, wrongType } from "./arguments.ts";

const PREFIX_BASES = new Map(Object.entries({ "0b": 2, "0o": 8, "0x": 16 }));
/** A number of up to this many digits is exact as a double, in every base. */
const SAFE_DIGITS = 10;

function digitsValue(digits: string, base: number): Int {
  if (digits.length <= SAFE_DIGITS) return parseInt(digits, base);
  const lowLength = Math.floor(digits.length / 2);
  const high = multiplyInts(digitsValue(digits.slice(0, -lowLength), base), toInt(BigInt(base) ** BigInt(lowLength)));
  return addInts(high, digitsValue(digits.slice(-lowLength), base));
}

/** Base 0 goes by the prefix, as a literal does. */
function parseInteger(text: string, wantedBase: number): Int {
  if (wantedBase !== 0 && (wantedBase < 2 || wantedBase > 36)) raise("base must be 0, or from 2 to 36");
  if (text.length > MAX_INT_DIGITS) tooLarge();
  spend(20 + 4 * text.length);
  const unsigned = text.replace(/^[+-]/, "");
  const prefixBase = PREFIX_BASES.get(unsigned.slice(0, 2).toLowerCase());
  const base = wantedBase || (prefixBase ?? 10);
  const digits = prefixBase === base ? unsigned.slice(2) : unsigned;
  const isOldOctal = wantedBase === 0 && /^0+[1-9]/.test(unsigned);
  if (digits === "" || isOldOctal || Array.from(digits).some((digit) => Number.isNaN(parseInt(digit, base)))) {
    raise(`invalid literal with base ${wantedBase}: ${repr(text)}`);
  }
  return text.startsWith("-") ? subtractInts(0, digitsValue(digits, base)) : digitsValue(digits, base);
}

function byteAt(item: Value, index: number): number {
  if (!isInt(item)) return raise(`at index ${index}, got ${typeOf(item)}, want int`);
  return item >= 0 && item <= 255 ? Number(item) : raise(`at index ${index}, ${item} out of range (want 0 to 255)`);
}

/** Java's String.hashCode for a string, and 32-bit FNV-1a for bytes. */
function hash(value: Value): number {
  if (typeof value !== "string" && !(value instanceof Bytes)) return wrongType(value, "string or bytes");
  const text = typeof value === "string" ? value : value.data;
  spend(text.length);
  let sum = typeof value === "string" ? 0 : 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    sum = typeof value === "string" ? (Math.imul(sum, 31) + code) | 0 : Math.imul(sum ^ code, 0x01000193) >>> 0;
  }
  return sum;
}

export const CONVERSIONS: Natives<Caller> = {
  bool: positional(0, 1, (_, value = false) => isTrue(value)),
  bytes: positional(1, 1, (_, value) => {
    if (value instanceof Bytes) return value;
    if (typeof value === "string") return new Bytes(encodeUtf8(value));
    if (!elementsOf(value)) wrongType(value, "string, bytes, or iterable of ints");
    return new Bytes(Buffer.from(collect(value).map(byteAt)).toString("latin1"));
  }),
  chr: positional(1, 1, (_, value) => {
    const code = asSmallInt(value);
    return code < 0 || code > 0x10ffff ? raise(`Unicode code point ${code} out of range`) : characterOf(code);
  }),
  float: positional(0, 1, (_, value = 0) => {
    if (typeof value === "string") {
      spend(value.length);
      return new Float(parseDouble(value));
    }
    if (typeof value === "boolean") return new Float(Number(value));
    return isNumber(value) ? new Float(toDouble(value)) : wrongType(value, "number or string");
  }),
  hash: positional(1, 1, (_, value) => hash(value)),
  int: keywords(["x", "base"], 1, (_, value, base?: Value) => {
    if (typeof value === "string") return parseInteger(value, base === undefined ? 10 : asSmallInt(base));
    if (base !== undefined) raise("can't convert non-string with explicit base");
    if (typeof value === "boolean") return Number(value);
    if (value instanceof Float) return truncate(value.value);
    return isInt(value) ? value : wrongType(value, "number, bool or string");
  }),
  ord: positional(1, 1, (_, value) => {
    if (value instanceof Bytes) {
      return value.length === 1 ? value.data.charCodeAt(0) : raise(`bytes has length ${value.length}, want 1`);
    }
    if (typeof value !== "string") return wrongType(value, "string or bytes");
    if (!/^.$/su.test(value)) raise(`got a string of length ${value.length}, want one Unicode code point`);
    return value.toWellFormed().codePointAt(0) ?? 0;
  }),
  repr: positional(1, 1, (_, value) => repr(value)),
  str: positional(1, 1, (_, value) => (value instanceof Bytes ? decodeUtf8(value.data) : plainText(value))),
  type: positional(1, 1, (_, value) => typeOf(value)),
};
