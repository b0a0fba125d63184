import { makeItems, makeText } from "../budget.ts";
import { raise } from "../errors.ts";
import { repr } from "./repr.ts";
import { Dict } from "./tables.ts";
import { Bytes, isInt, isSequence, List, Tuple, typeOf, type Value } from "./values.ts";
import { Range, TextView } from "./views.ts";

/** The place that `index` names among `length` elements, counting from the end when negative. */
export function checkIndex(owner: Value, index: Value, length: number): number {
  if (!isInt(index)) return raise(`${typeOf(owner)} index: got ${typeOf(index)}, want int`);
  if (index >= -length && index < length) return index < 0 ? Number(index) + length : Number(index);
  if (length === 0) raise(`index ${index} out of range: empty ${typeOf(owner)}`);
  return raise(`${typeOf(owner)} index ${index} out of range [${-length}:${length - 1}]`);
}

export function getItem(owner: Value, key: Value): Value {
  if (isSequence(owner)) return owner.items[checkIndex(owner, key, owner.items.length)] ?? null;
  if (owner instanceof Dict) {
    const value = owner.get(key);
    return value === undefined ? missingKey(owner, key) : value;
  }
  if (typeof owner === "string") return owner.charAt(checkIndex(owner, key, owner.length));
  if (owner instanceof Bytes) return new Bytes(owner.data.charAt(checkIndex(owner, key, owner.length)));
  if ((owner instanceof Range || owner instanceof TextView) && owner.length !== undefined) {
    return owner.at(checkIndex(owner, key, owner.length));
  }
  return raise(`unhandled index operation ${typeOf(owner)}[${typeOf(key)}]`);
}

const MAX_KEYS_SUGGESTED = 1000;

function missingKey(dict: Dict, key: Value): never {
  const known = dict.length > MAX_KEYS_SUGGESTED ? [] : [...dict.elements()].filter((each) => typeof each === "string");
  return raise(`key ${repr(key)} not in dict`, typeof key === "string" ? { misspelt: { name: key, known } } : {});
}

export function setItem(owner: Value, key: Value, value: Value): void {
  if (owner instanceof Dict) return owner.set(key, value);
  if (!(owner instanceof List)) return raise(`${typeOf(owner)} value does not support item assignment`);
  const index = checkIndex(owner, key, owner.length);
  owner.checkMutable("assign to element of");
  owner.items[index] = value;
}

/** A slice's bound, or undefined for None. It lies between `lowest` and `lowest + length`. */
function bound(value: Value, length: number, which: string, lowest = 0): number | undefined {
  if (value === null) return undefined;
  if (!isInt(value)) return raise(`invalid ${which} index: got ${typeOf(value)}, want int`);
  const index = value < 0 ? Number(value) + length : Number(value);
  return Math.min(Math.max(index, lowest), lowest + length);
}

/** The bounds that a method's optional `start` and `end` mean. */
export function span(length: number, start: Value = null, end: Value = null): [number, number] {
  return [bound(start, length, "start") ?? 0, bound(end, length, "end") ?? length];
}

/** The indexes that a slice selects. */
function selection(length: number, start: Value, end: Value, step: Value): Range {
  if (step !== null && !isInt(step)) return raise(`invalid slice step: got ${typeOf(step)}, want int`);
  if (step === 0) raise("zero is not a valid slice step");
  const stride = Math.min(Math.max(Number(step ?? 1), -length - 1), length + 1);
  if (stride > 0) return new Range(...span(length, start, end), stride);
  return new Range(bound(start, length, "start", -1) ?? length - 1, bound(end, length, "end", -1) ?? -1, stride);
}

function sliceText(text: string, indexes: Range): string {
  if (indexes.step === 1) {
    makeText(indexes.length);
    return text.slice(indexes.start, indexes.stop);
  }
  makeItems(2 * indexes.length);
  return Array.from(indexes.elements(), (index) => text.charAt(index)).join("");
}

export function getSlice(owner: Value, start: Value, end: Value, step: Value): Value {
  const select = (length: number): Range => selection(length, start, end, step);
  if (typeof owner === "string") return sliceText(owner, select(owner.length));
  if (owner instanceof Bytes) return new Bytes(sliceText(owner.data, select(owner.length)));
  if (owner instanceof Range) {
    const indexes = select(owner.length);
    return new Range(owner.at(indexes.start), owner.at(indexes.stop), owner.step * indexes.step);
  }
  if (!isSequence(owner)) return raise(`invalid slice operand ${typeOf(owner)}`);
  const indexes = select(owner.length);
  makeItems(indexes.length);
  const items =
    indexes.step === 1
      ? owner.items.slice(indexes.start, indexes.stop)
      : Array.from(indexes.elements(), (index) => owner.items[index] ?? null);
  return owner instanceof List ? new List(items) : new Tuple(items);
}
