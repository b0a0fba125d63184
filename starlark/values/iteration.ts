import { makeItems, SIZE } from "../budget.ts";
import { raise } from "../errors.ts";
import { isSequence, StarObject, typeOf, type Value } from "./values.ts";

export function elementsOf(value: Value): Iterable<Value> | undefined {
  return value instanceof StarObject ? value.elements() : undefined;
}

export function notIterable(value: Value): never {
  const hint = typeof value === "string" ? "for a string's characters, use .elems()" : undefined;
  return raise(`got ${typeOf(value)}, want iterable`, { hint });
}

export function iterate(value: Value): Iterable<Value> {
  return elementsOf(value) ?? notIterable(value);
}

/** A new array of an iterable's elements. */
export function collect(value: Value): Value[] {
  const elements = iterate(value);
  const length = value instanceof StarObject ? value.length : undefined;
  if (length !== undefined) makeItems(length, isSequence(value) ? SIZE.item : 2 * SIZE.item);
  if (isSequence(value)) return value.items.slice();
  const items: Value[] = [];
  for (const element of elements) {
    if (length === undefined) makeItems(4);
    items.push(element);
  }
  return items;
}

/** The `count` elements of `value`, for `a, b = value`. */
export function unpack(value: Value, count: number): Value[] {
  const items: Value[] = [];
  for (const element of elementsOf(value) ?? raise(`got ${typeOf(value)} in sequence assignment`)) {
    if (items.push(element) > count) raise(`too many values to unpack (want ${count})`);
  }
  return items.length === count ? items : raise(`too few values to unpack (got ${items.length}, want ${count})`);
}
