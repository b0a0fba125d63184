// Between Starlark values and the JSON-like data of a host. Both directions copy.
import { deeper, makeItems, makeText, SIZE } from "../budget.ts";
import { raise } from "../errors.ts";
import { elementsOf } from "./iteration.ts";
import { Dict } from "./tables.ts";
import { Float, List, Module, Struct, typeOf, type Value } from "./values.ts";

/** An int that a double cannot hold exactly becomes its digits, so that none is lost. */
export function toPlain(value: Value, open = new Set<Value>()): unknown {
  makeItems(1, SIZE.object);
  if (typeof value === "string") makeText(value.length);
  if (typeof value === "bigint") return toPlain(value.toString());
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Float) {
    return Number.isFinite(value.value) ? value.value : raise("an infinite or NaN float is not data");
  }
  if (open.has(value)) raise(`this ${value.type} contains itself`);
  deeper(open.size);
  open.add(value);
  const field = (key: Value, member: Value): [string, unknown] => {
    if (typeof key !== "string") return raise(`a dict's keys must be strings here, not ${typeOf(key)}`);
    makeText(key.length);
    return [key, toPlain(member, open)];
  };
  let plain: unknown;
  if (value instanceof Dict) {
    plain = Object.fromEntries(Array.from(value.entries(), (entry) => field(entry.key, entry.value)));
  } else if (value instanceof Struct && !(value instanceof Module)) {
    plain = Object.fromEntries(Array.from(value.fields, ([name, member]) => field(name, member)));
  } else {
    const elements = elementsOf(value) ?? raise(`got ${value.type}, want a string, number, bool, None, list or dict`);
    plain = Array.from(elements, (element) => toPlain(element, open));
  }
  open.delete(value);
  return plain;
}

export function fromPlain(data: unknown, depth = 0): Value {
  makeItems(2);
  if (typeof data === "string") makeText(data.length);
  if (typeof data === "string" || typeof data === "boolean") return data;
  if (typeof data === "number") return Number.isSafeInteger(data) ? data + 0 : new Float(data);
  if (typeof data !== "object" || data === null) return null;
  if (Array.isArray(data)) return new List(data.map((item) => fromPlain(item, deeper(depth))));
  const entries = Object.entries(data).filter(([, member]) => member !== undefined);
  return Dict.of(entries.map(([key, member]) => [key, fromPlain(member, deeper(depth))]));
}
