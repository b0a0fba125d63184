import { makeItems, SIZE } from "../budget.ts";
import { explaining, raise } from "../errors.ts";
import type { Named } from "../values/callable.ts";
import { collect, iterate, unpack } from "../values/iteration.ts";
import { repr } from "../values/repr.ts";
import { Dict, type Table } from "../values/tables.ts";
import { List, Tuple, type Value } from "../values/values.ts";
import { checkCount, type Natives, positional } from "./arguments.ts";

/** What `dict(…)` and `update(…)` share: a dict or pairs, then keywords. */
export function updateDict(dict: Dict, args: Value[], named: Named): Dict {
  checkCount(args, 0, 1);
  const [pairs] = args;
  if (pairs instanceof Dict) dict.merge(pairs);
  else if (pairs !== undefined) {
    let index = 0;
    for (const pair of iterate(pairs)) {
      const [key = null, value = null] = explaining(
        () => `element #${index} is not a pair`,
        () => unpack(pair, 2),
      );
      dict.set(key, value);
      index++;
    }
  }
  for (const [name, value] of named) dict.set(name, value);
  return dict;
}

export function clearTable(table: Table): null {
  table.clear();
  return null;
}

export const DICT_METHODS: Natives<Dict> = {
  clear: positional(0, 0, clearTable),
  get: positional(1, 2, (dict, key, fallback = null) => {
    const value = dict.get(key);
    return value === undefined ? fallback : value;
  }),
  items: positional(0, 0, (dict) => {
    makeItems(dict.length, SIZE.entry);
    return new List(Array.from(dict.entries(), ({ key, value }) => new Tuple([key, value])));
  }),
  keys: positional(0, 0, (dict) => new List(collect(dict))),
  pop: positional(1, 2, (dict, key, fallback?: Value) => {
    const value = dict.delete(key);
    if (value !== undefined) return value;
    return fallback === undefined ? raise(`missing key ${repr(key)}`) : fallback;
  }),
  popitem: positional(0, 0, (dict) => {
    const { key, value } = dict.shift() ?? raise("empty dict");
    return new Tuple([key, value]);
  }),
  setdefault: positional(1, 2, (dict, key, fallback = null) => {
    if (!dict.has(key)) dict.set(key, fallback);
    return dict.get(key) ?? null;
  }),
  update(dict, args, named) {
    updateDict(dict, args, named);
    return null;
  },
  values: positional(0, 0, (dict) => {
    makeItems(dict.length, 2 * SIZE.item);
    return new List(Array.from(dict.entries(), ({ value }) => value));
  }),
};
