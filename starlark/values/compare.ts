import { spend, touchBlock } from "../budget.ts";
import { raise } from "../errors.ts";
import { Dict, StarSet } from "./tables.ts";
import { Bytes, Float, type Int, isNumber, isSequence, Module, Struct, typeOf, type Value } from "./values.ts";
import { Range } from "./views.ts";

/** Comparing a value that holds itself would never end. */
const MAX_DEPTH = 500;

function inside(depth: number): number {
  return depth < MAX_DEPTH ? depth + 1 : raise("comparison exceeded maximum recursion depth");
}

export function equal(a: Value, b: Value, depth = 0): boolean {
  spend(1);
  if (typeof a === "string" && typeof b === "string" && a.length === b.length) touchBlock(a.length);
  if (typeof a !== "object" && typeof b !== "object") return a === b;
  if (isNumber(a) && isNumber(b)) return orderNumbers(a, b) === 0;
  if (typeOf(a) !== typeOf(b)) return false;
  if (isSequence(a) && isSequence(b)) {
    return a.length === b.length && firstDifference(a.items, b.items, inside(depth)) === a.length;
  }
  if (a instanceof Dict && b instanceof Dict) {
    if (a.length !== b.length) return false;
    for (const { key, value } of a.entries()) if (!holds(b.get(key), value, depth)) return false;
    return true;
  }
  if (a instanceof Struct && b instanceof Struct && !(a instanceof Module)) {
    if (a.fields.size !== b.fields.size) return false;
    for (const [name, value] of a.fields) if (!holds(b.fields.get(name), value, depth)) return false;
    return true;
  }
  if (a instanceof StarSet && b instanceof StarSet) return a.length === b.length && a.isSubsetOf(b);
  if (a instanceof Bytes && b instanceof Bytes) return equal(a.data, b.data);
  if (a instanceof Range && b instanceof Range) {
    return a.length === b.length && (a.length === 0 || (a.start === b.start && (a.length === 1 || a.step === b.step)));
  }
  return a === b;
}

function holds(found: Value | undefined, wanted: Value, depth: number): boolean {
  return found !== undefined && equal(found, wanted, inside(depth));
}

function firstDifference(a: readonly Value[], b: readonly Value[], depth: number): number {
  const shared = Math.min(a.length, b.length);
  spend(4);
  let index = 0;
  while (index < shared && equal(a[index] ?? null, b[index] ?? null, depth)) index++;
  return index;
}

/** Exact, even between an int and a float. NaN equals itself and comes after every other number. */
function orderNumbers(a: Int | Float, b: Int | Float): number {
  const left = a instanceof Float ? a.value : a;
  const right = b instanceof Float ? b.value : b;
  if (left < right) return -1;
  return left > right ? 1 : Number(Number.isNaN(left)) - Number(Number.isNaN(right));
}

/**
 * Negative when `a` comes first, 0 when they are equal, positive when `b` does, and NaN for two sets of which neither
 * holds the other. `operator` is for the error about values that have no order.
 */
export function order(a: Value, b: Value, operator: string, depth = 0): number {
  if (isNumber(a) && isNumber(b)) return orderNumbers(a, b);
  if (typeof a === "string" && typeof b === "string") {
    touchBlock(Math.min(a.length, b.length));
    return a < b ? -1 : Number(a > b);
  }
  if (typeof a === "boolean" && typeof b === "boolean") return Number(a) - Number(b);
  if (a instanceof Bytes && b instanceof Bytes) return order(a.data, b.data, operator);
  if (isSequence(a) && isSequence(b) && a.type === b.type) {
    const index = firstDifference(a.items, b.items, inside(depth));
    const [left, right] = [a.items[index], b.items[index]];
    return left === undefined || right === undefined ? a.length - b.length : order(left, right, operator, depth + 1);
  }
  if (a instanceof StarSet && b instanceof StarSet) {
    return a.isSubsetOf(b) || b.isSubsetOf(a) ? a.length - b.length : NaN;
  }
  return raise(`${typeOf(a)} ${operator} ${typeOf(b)} not implemented`);
}
