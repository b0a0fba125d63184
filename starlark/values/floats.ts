// Floats to and from ints and text.
import { spend } from "../budget.ts";
import { raise } from "../errors.ts";
import { toInt } from "./integers.ts";
import { Float, type Int } from "./values.ts";

const DECIMALS = 6;

export function toDouble(number: Int | Float): number {
  if (number instanceof Float) return number.value;
  const double = Number(number);
  return Number.isFinite(double) ? double : raise("int too large to convert to float");
}

/** Rounds towards zero. */
export function truncate(double: number): Int {
  if (!Number.isFinite(double)) raise(`cannot convert float ${Number.isNaN(double) ? "NaN" : "infinity"} to integer`);
  const whole = Math.trunc(double) + 0;
  return Number.isSafeInteger(whole) ? whole : toInt(BigInt(whole));
}

export function isNegative(double: number): boolean {
  return double < 0 || Object.is(double, -0);
}

/** As Go prints it: `g` is the shortest text that reads back the same, `e` and `f` have six decimals. */
export function floatText(double: number, style: "g" | "e" | "f" = "g"): string {
  spend(40);
  if (Number.isNaN(double)) return "nan";
  if (!Number.isFinite(double)) return double > 0 ? "+inf" : "-inf";
  const size = Math.abs(double);
  const text = style === "g" ? shortest(size) : style === "e" ? scientific(size) : fixed(size);
  return (isNegative(double) ? "-" : "") + text.replace(/e([+-])(\d)$/, "e$10$2");
}

function shortest(size: number): string {
  if (size !== 0 && (size < 1e-4 || size >= 1e6)) return size.toExponential();
  return Number.isInteger(size) ? `${size}.0` : String(size);
}

function scientific(size: number): string {
  return halfToEven((decimals) => size.toExponential(decimals));
}

function fixed(size: number): string {
  if (size >= 1e21) return `${BigInt(size)}.${"0".repeat(DECIMALS)}`;
  return halfToEven((decimals) => size.toFixed(decimals));
}

/** JavaScript rounds an exact half up, where C and Go round it to the even digit. */
function halfToEven(format: (decimals: number) => string): string {
  const tie = /^(\d+\.\d{5}[02468])50+(e.*)?$/.exec(format(100));
  return tie ? `${tie[1]}${tie[2] ?? ""}` : format(DECIMALS);
}

export function parseDouble(text: string): number {
  if (/^[+-]?nan$/i.test(text)) return NaN;
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  if (!/^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text)) raise(`invalid float literal: ${text}`);
  const double = Number(text);
  return Number.isFinite(double) ? double : raise("floating-point number too large");
}
