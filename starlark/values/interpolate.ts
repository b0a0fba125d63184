// `template % values`.
import { TextBuilder } from "../budget.ts";
import { raise } from "../errors.ts";
import { floatText, toDouble, truncate } from "./floats.ts";
import { getItem } from "./indexing.ts";
import { intText } from "./integers.ts";
import { plainText, repr } from "./repr.ts";
import { Dict } from "./tables.ts";
import { Float, isInt, isNumber, Tuple, typeOf, type Value } from "./values.ts";

type Conversion = (value: Value, letter: string) => string;

const integer =
  (base: number): Conversion =>
  (value, letter) => {
    if (!isNumber(value)) return raise(`%${letter} format requires integer: cannot convert ${typeOf(value)} to int`);
    const text = intText(value instanceof Float ? truncate(value.value) : value, base);
    return letter === "X" ? text.toUpperCase() : text;
  };

const float =
  (style: "e" | "f" | "g"): Conversion =>
  (value, letter) => {
    if (!isNumber(value)) return raise(`%${letter} format requires float, not ${typeOf(value)}`);
    const text = floatText(toDouble(value), style);
    return letter === style ? text : text.replace("e", "E");
  };

/** Half of a surrogate pair is no character, and becomes U+FFFD. */
export function characterOf(codePoint: number): string {
  return String.fromCodePoint(codePoint).toWellFormed();
}

function character(value: Value): string {
  if (typeof value === "string") {
    return /^.$/su.test(value) ? value : raise("%c format requires a single-character string");
  }
  if (!isInt(value)) return raise(`%c format requires int or single-character string, not ${typeOf(value)}`);
  if (value < 0 || value > 0x10ffff) raise(`%c format requires a valid Unicode code point, got ${value}`);
  return characterOf(Number(value));
}

const CONVERSIONS = new Map<string, Conversion>([
  ["s", plainText],
  ["r", repr],
  ["c", character],
  ...Object.entries({ d: integer(10), i: integer(10), o: integer(8), x: integer(16), X: integer(16) }),
  ...Object.entries({ e: float("e"), E: float("e"), f: float("f"), F: float("f"), g: float("g"), G: float("g") }),
]);

export function interpolate(template: string, operand: Value): string {
  const values = operand instanceof Tuple ? operand.items : [operand];
  const out = new TextBuilder();
  let used = 0;
  let at = 0;
  for (let percent; (percent = template.indexOf("%", at)) >= 0; at++) {
    out.add(template.slice(at, percent));
    at = percent + 1;
    if (template[at] === "%") {
      out.add("%");
      continue;
    }
    let value = values[used++];
    if (template[at] === "(") {
      const closing = template.indexOf(")", at);
      if (closing < 0) raise("incomplete format key");
      if (!(operand instanceof Dict)) raise("format requires a mapping");
      value = getItem(operand, template.slice(at + 1, closing));
      at = closing + 1;
    }
    const letter = template[at] ?? raise("incomplete format", { hint: "write a percent sign as %%" });
    const convert =
      CONVERSIONS.get(letter) ??
      raise(`unknown conversion %${letter}`, { hint: "Starlark has no widths or precisions; a percent sign is %%" });
    out.add(convert(value === undefined ? raise("not enough arguments for format string") : value, letter));
  }
  if (used < values.length && !(operand instanceof Dict)) raise("too many arguments for format string");
  out.add(template.slice(at));
  return out.toString();
}
