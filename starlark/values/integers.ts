// Arithmetic on ints: doubles while the result is exact, bigints beyond.
import { allocate, spend } from "../budget.ts";
import { raise, StarlarkError } from "../errors.ts";
import type { Int } from "./values.ts";

const MAX_INT_BITS = 2 ** 20;
/** A literal of up to this many digits fits MAX_INT_BITS, in every base that a literal can have. */
export const MAX_INT_DIGITS = MAX_INT_BITS / 4;
const MAX_SHIFT = 511;
const WORD_BITS = 64;

/** A bigint does not tell its length, but comparing two of different lengths is immediate. */
const MAGNITUDES = Array.from({ length: Math.log2(MAX_INT_BITS / WORD_BITS) + 1 }, (_, power) => {
  const above = 1n << BigInt(WORD_BITS << power);
  return { words: 1 << power, above, below: -above };
});

export function tooLarge(): never {
  throw new StarlarkError("budget", `an integer grew beyond ${MAX_INT_BITS} bits`);
}

/** Its length in 64-bit words, rounded up to a power of two. */
export function wordsOf(value: Int): number {
  if (typeof value === "number") return 1;
  for (const { words, above, below } of MAGNITUDES) if (value < above && value > below) return words;
  return tooLarge();
}

export function toInt(value: bigint): Int {
  const words = wordsOf(value);
  spend(16 + words / 2);
  allocate(words * 8);
  const small = words === 1 ? Number(value) : Infinity;
  return Number.isSafeInteger(small) ? small : value;
}

/** Pays for multiplying or dividing the two. */
function payForProduct(a: Int, b: Int): void {
  const [left, right] = [wordsOf(a), wordsOf(b)];
  spend(Math.max(left, right) * Math.sqrt(Math.min(left, right)));
}

export function intText(value: Int, base = 10): string {
  payForProduct(value, value);
  allocate(wordsOf(value) * WORD_BITS);
  return value.toString(base);
}

export function addInts(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a + b)) return a + b;
  return toInt(BigInt(a) + BigInt(b));
}

export function subtractInts(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a - b)) return a - b;
  return toInt(BigInt(a) - BigInt(b));
}

export function multiplyInts(a: Int, b: Int): Int {
  // Adding 0 turns -0 into 0.
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a * b)) return a * b + 0;
  payForProduct(a, b);
  return toInt(BigInt(a) * BigInt(b));
}

/** Rounds down. */
export function divideInts(a: Int, b: Int): Int {
  if (b === 0) raise("floored division by zero");
  if (typeof a === "number" && typeof b === "number") {
    const rest = a % b;
    return (a - rest) / b - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0) + 0;
  }
  return toInt((BigInt(a) - BigInt(moduloInts(a, b))) / BigInt(b));
}

/** Has the sign of `b`. */
export function moduloInts(a: Int, b: Int): Int {
  if (b === 0) raise("integer modulo by zero");
  if (typeof a === "number" && typeof b === "number") {
    const rest = a % b;
    return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest + 0;
  }
  payForProduct(a, b);
  const rest = BigInt(a) % BigInt(b);
  return toInt(rest !== 0n && rest < 0 !== b < 0 ? rest + BigInt(b) : rest);
}

const is32Bit = (value: Int): value is number => typeof value === "number" && (value | 0) === value;

export const andInts = (a: Int, b: Int): Int => (is32Bit(a) && is32Bit(b) ? a & b : toInt(BigInt(a) & BigInt(b)));
export const orInts = (a: Int, b: Int): Int => (is32Bit(a) && is32Bit(b) ? a | b : toInt(BigInt(a) | BigInt(b)));
export const xorInts = (a: Int, b: Int): Int => (is32Bit(a) && is32Bit(b) ? a ^ b : toInt(BigInt(a) ^ BigInt(b)));

export function shiftLeft(value: Int, count: Int): Int {
  if (count < 0) raise(`negative shift count: ${count}`);
  if (count > MAX_SHIFT) raise(`shift count too large: ${count}`);
  return count < 32 ? multiplyInts(value, 2 ** Number(count)) : toInt(BigInt(value) << BigInt(count));
}

export function shiftRight(value: Int, count: Int): Int {
  if (count < 0) raise(`negative shift count: ${count}`);
  return is32Bit(value) && count < 32 ? value >> Number(count) : toInt(BigInt(value) >> BigInt(count));
}
