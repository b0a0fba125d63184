import { allocate, makeItems, makeText, SIZE, spend } from "../budget.ts";
import { raise } from "../errors.ts";
import type { ArithmeticOperator, BinaryOperator, UnaryOperator } from "../syntax/tree.ts";
import { equal, order } from "./compare.ts";
import { toDouble } from "./floats.ts";
import * as ints from "./integers.ts";
import { interpolate } from "./interpolate.ts";
import { collect, elementsOf } from "./iteration.ts";
import { findFirst } from "./search.ts";
import { Dict, isHashable, StarSet } from "./tables.ts";
import {
  Bytes,
  Float,
  type Int,
  isInt,
  isNumber,
  isSequence,
  isTrue,
  List,
  Module,
  Struct,
  Tuple,
  typeOf,
  type Value,
} from "./values.ts";
import { Range } from "./views.ts";

export type Operation = (a: Value, b: Value) => Value;

function unknown(a: Value, operator: string, b: Value): never {
  const mixesText = operator === "+" && (typeof a === "string" || typeof b === "string");
  const hint = mixesText ? "convert one side with str() or int()" : undefined;
  return raise(`unknown binary op: ${typeOf(a)} ${operator} ${typeOf(b)}`, { hint });
}

function onFloats(a: Value, operator: string, b: Value, compute: (a: number, b: number) => number): Float {
  spend(3);
  return isNumber(a) && isNumber(b) ? new Float(compute(toDouble(a), toDouble(b))) : unknown(a, operator, b);
}

function add(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return ints.addInts(a, b);
  if (typeof a === "string" && typeof b === "string") return concatenate(a, b);
  if (a instanceof Bytes && b instanceof Bytes) return new Bytes(concatenate(a.data, b.data));
  if (isSequence(a) && isSequence(b) && a.type === b.type) {
    makeItems(a.length + b.length);
    return a instanceof List ? new List(a.items.concat(b.items)) : new Tuple(a.items.concat(b.items));
  }
  if (a instanceof Struct && b instanceof Struct && !(a instanceof Module || b instanceof Module)) {
    makeItems(a.fields.size + b.fields.size, SIZE.entry);
    return new Struct([...a.fields, ...b.fields]);
  }
  return onFloats(a, "+", b, (x, y) => x + y);
}

/** The engine copies only when the result is read, so building a text piece by piece is charged lightly. */
function concatenate(a: string, b: string): string {
  allocate((a.length + b.length) * SIZE.character);
  spend(4 + (a.length + b.length) / 4096);
  return a + b;
}

function subtract(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return ints.subtractInts(a, b);
  if (a instanceof StarSet && b instanceof StarSet) return a.copy().deleteAll(b.elements());
  return onFloats(a, "-", b, (x, y) => x - y);
}

function multiply(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return ints.multiplyInts(a, b);
  const repeated = isInt(b) ? repeat(a, b) : isInt(a) ? repeat(b, a) : undefined;
  return repeated ?? onFloats(a, "*", b, (x, y) => x * y);
}

function repeat(value: Value, count: Int): Value | undefined {
  const times = Math.min(Math.max(Number(count), 0), Number.MAX_SAFE_INTEGER);
  const repeatText = (text: string): string => {
    makeText(text.length * times);
    return text.repeat(times);
  };
  if (typeof value === "string") return repeatText(value);
  if (value instanceof Bytes) return new Bytes(repeatText(value.data));
  if (!isSequence(value)) return undefined;
  const length = value.length * times;
  makeItems(length);
  const items: Value[] = [];
  while (items.length < length) for (const item of value.items) items.push(item);
  return value instanceof List ? new List(items) : new Tuple(items);
}

function floorDivide(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return ints.divideInts(a, b);
  return onFloats(a, "//", b, (x, y) => (y === 0 ? raise("floored division by zero") : Math.floor(x / y)));
}

function modulo(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return ints.moduloInts(a, b);
  if (typeof a === "string") return interpolate(a, b);
  return onFloats(a, "%", b, (x, y) => {
    const rest = y === 0 ? raise("floating-point modulo by zero") : x % y;
    return rest !== 0 && rest < 0 !== y < 0 ? rest + y : rest;
  });
}

function bitwise(
  operator: string,
  onInts: (a: Int, b: Int) => Int,
  onSets?: (a: StarSet, b: StarSet) => StarSet,
): Operation {
  return (a, b) => {
    if (isInt(a) && isInt(b)) return onInts(a, b);
    return onSets && a instanceof StarSet && b instanceof StarSet ? onSets(a.copy(), b) : unknown(a, operator, b);
  };
}

const union = bitwise("|", ints.orInts, (a, b) => a.addAll(b.elements()));

function isIn(item: Value, container: Value): boolean {
  if (isSequence(container)) return container.items.some((each) => equal(each, item));
  if (container instanceof Dict) return isHashable(item) && container.has(item);
  if (container instanceof StarSet) return container.has(item);
  const needs = (what: string): never =>
    raise(`'in ${typeOf(container)}' requires ${what} as left operand, not ${typeOf(item)}`);
  if (typeof container === "string")
    return findFirst(container, typeof item === "string" ? item : needs("string")) >= 0;
  if (container instanceof Bytes) {
    if (item instanceof Bytes) return isIn(item.data, container.data);
    if (!isInt(item)) return needs("bytes or int");
    if (item < 0 || item > 255) raise(`int in bytes: ${item} out of range`);
    return isIn(String.fromCharCode(Number(item)), container.data);
  }
  if (!(container instanceof Range)) return unknown(item, "in", container);
  if (!isNumber(item)) return needs("integer");
  const index = ((item instanceof Float ? Math.trunc(item.value) : Number(item)) - container.start) / container.step;
  return Number.isInteger(index) && index >= 0 && index < container.length;
}

export const BINARY: Readonly<Record<BinaryOperator, Operation>> = {
  "+": add,
  "-": subtract,
  "*": multiply,
  "/": (a, b) => onFloats(a, "/", b, (x, y) => (y === 0 ? raise("floating-point division by zero") : x / y)),
  "//": floorDivide,
  "%": modulo,
  "&": bitwise("&", ints.andInts, (a, b) => a.keepOnly(b)),
  "|": (a, b) => (a instanceof Dict && b instanceof Dict ? new Dict().merge(a).merge(b) : union(a, b)),
  "^": bitwise("^", ints.xorInts, (a, b) => a.toggleAll(b)),
  "<<": bitwise("<<", ints.shiftLeft),
  ">>": bitwise(">>", ints.shiftRight),
  "==": (a, b) => equal(a, b),
  "!=": (a, b) => !equal(a, b),
  "<": (a, b) => order(a, b, "<") < 0,
  ">": (a, b) => order(a, b, ">") > 0,
  "<=": (a, b) => order(a, b, "<=") <= 0,
  ">=": (a, b) => order(a, b, ">=") >= 0,
  in: isIn,
  "not in": (a, b) => !isIn(a, b),
};

export function extendList(list: List, iterable: Value, action: string): List {
  const items = collect(iterable);
  list.checkMutable(action);
  for (const item of items) list.items.push(item);
  return list;
}

/** `x += y` and its kin. A list's `+=` and a dict's `|=` change it in place. */
export const UPDATE: Readonly<Record<ArithmeticOperator, Operation>> = {
  ...BINARY,
  "+": (a, b) => (a instanceof List && elementsOf(b) ? extendList(a, b, "apply += to") : add(a, b)),
  "|": (a, b) => {
    if (!(a instanceof Dict && b instanceof Dict)) return union(a, b);
    a.checkMutable("apply |= to");
    return a.merge(b);
  },
};

const unknownUnary = (operator: string, value: Value): never => raise(`unknown unary op: ${operator}${typeOf(value)}`);

export const UNARY: Readonly<Record<UnaryOperator, (value: Value) => Value>> = {
  not: (value) => !isTrue(value),
  "+": (value) => (isNumber(value) ? value : unknownUnary("+", value)),
  "-": (value) => {
    if (value instanceof Float) return new Float(-value.value);
    return isInt(value) ? ints.subtractInts(0, value) : unknownUnary("-", value);
  },
  "~": (value) => (isInt(value) ? ints.subtractInts(-1, value) : unknownUnary("~", value)),
};
