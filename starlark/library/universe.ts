// The names that every script has.
import { makeItems, SIZE, spend, TextBuilder } from "../budget.ts";
import { raise, StarlarkError } from "../errors.ts";
import type { Caller, Named } from "../values/callable.ts";
import { addInts, subtractInts } from "../values/integers.ts";
import { collect, elementsOf, iterate } from "../values/iteration.ts";
import { plainText } from "../values/repr.ts";
import { Dict, StarSet } from "../values/tables.ts";
import { Float, isInt, isTrue, List, StarObject, Struct, Tuple, typeOf, type Value } from "../values/values.ts";
import { Range } from "../values/views.ts";
import {
  asSmallInt,
  asString,
  builtinsOf,
  checkKeywords,
  keywords,
  type Natives,
  positional,
  variadic,
  wrongType,
} from "./arguments.ts";
import { attributeNames, findAttribute, getAttribute } from "./attributes.ts";
import { CONVERSIONS } from "./conversions.ts";
import { updateDict } from "./dict-methods.ts";
import { JSON_MODULE } from "./json.ts";
import { MATH } from "./math.ts";
import { ORDERING } from "./ordering.ts";
import { setOf } from "./set-methods.ts";

function messageOf(args: Value[], named: Named): string {
  checkKeywords(named, ["sep"]);
  const separator = named.has("sep") ? asString(named.get("sep") ?? null) : " ";
  const out = new TextBuilder();
  args.forEach((value, index) => out.add((index > 0 ? separator : "") + plainText(value)));
  return out.toString();
}

function hasElement(iterable: Value, truth: boolean): boolean {
  for (const element of iterate(iterable)) {
    spend(3);
    if (isTrue(element) === truth) return true;
  }
  return false;
}

function zip(iterables: Value[]): List {
  const iterators = iterables.map((value, index) =>
    (elementsOf(value) ?? raise(`argument #${index + 1} is not iterable: ${typeOf(value)}`))[Symbol.iterator](),
  );
  const rows: Value[] = [];
  while (iterators.length > 0) {
    makeItems(1, SIZE.object + 2 * SIZE.item * iterators.length);
    const row: Value[] = [];
    for (const iterator of iterators) {
      const next = iterator.next();
      if (next.done) return new List(rows);
      row.push(next.value);
    }
    rows.push(new Tuple(row));
  }
  return new List(rows);
}

const FUNCTIONS: Natives<Caller> = {
  ...CONVERSIONS,
  ...ORDERING,
  abs: positional(1, 1, (_, number) => {
    if (number instanceof Float) return new Float(Math.abs(number.value));
    if (!isInt(number)) return wrongType(number, "int or float");
    return number < 0 ? subtractInts(0, number) : number;
  }),
  all: positional(1, 1, (_, iterable) => !hasElement(iterable, false)),
  any: positional(1, 1, (_, iterable) => hasElement(iterable, true)),
  dict: (_, args, named) => updateDict(new Dict(), args, named),
  dir: positional(1, 1, (_, value) => new List(attributeNames(value))),
  enumerate: keywords(["iterable", "start"], 1, (_, iterable, start = 0) => {
    const first = asSmallInt(start);
    const items = collect(iterable);
    makeItems(items.length, SIZE.entry);
    return new List(items.map((item, index) => new Tuple([addInts(first, index), item])));
  }),
  fail(_, args, named) {
    throw new StarlarkError("fail", `fail: ${messageOf(args, named)}`.trimEnd());
  },
  getattr: positional(2, 3, (_, value, name, fallback?: Value) =>
    fallback !== undefined && findAttribute(value, asString(name)) === undefined
      ? fallback
      : getAttribute(value, asString(name)),
  ),
  hasattr: positional(2, 2, (_, value, name) => findAttribute(value, asString(name)) !== undefined),
  len: positional(1, 1, (_, value) => {
    const length = typeof value === "string" || value instanceof StarObject ? value.length : undefined;
    return length ?? raise(`value of type ${typeOf(value)} has no len`);
  }),
  list: positional(0, 1, (_, iterable?: Value) => new List(iterable === undefined ? [] : collect(iterable))),
  print(caller, args, named) {
    caller.print(messageOf(args, named));
    return null;
  },
  range: positional(1, 3, (_, first, second?: Value, step: Value = 1) => {
    const [start, stop] = second === undefined ? [0, asSmallInt(first)] : [asSmallInt(first), asSmallInt(second)];
    if (step === 0) raise("step argument must not be zero");
    if (!Number.isSafeInteger(stop - start)) raise("the bounds are too far apart");
    return new Range(start, stop, asSmallInt(step));
  }),
  reversed: positional(1, 1, (_, iterable) => new List(collect(iterable).reverse())),
  set: positional(0, 1, (_, iterable?: Value) => (iterable === undefined ? new StarSet() : setOf(iterable))),
  struct(_, args, named) {
    makeItems(named.size + 2, SIZE.entry);
    return args.length > 0 ? raise("unexpected positional arguments") : new Struct(named);
  },
  tuple: positional(0, 1, (_, iterable?: Value) => new Tuple(iterable === undefined ? [] : collect(iterable))),
  zip: variadic((_, iterables) => zip(iterables)),
};

export const UNIVERSE: ReadonlyMap<string, Value> = new Map([
  ...Object.entries({ None: null, True: true, False: false, json: JSON_MODULE, math: MATH }),
  ...builtinsOf(FUNCTIONS),
]);
