// `sorted`, `min` and `max`. Their `key` function may call a verb, so they must be able to wait for the browser.
import { makeItems, spend } from "../budget.ts";
import { raise } from "../errors.ts";
import { type Caller, type Native, type Outcome, Pending, type Task } from "../values/callable.ts";
import { order } from "../values/compare.ts";
import { collect } from "../values/iteration.ts";
import { List, Mutable, Tuple, type Value } from "../values/values.ts";
import { asBool, asCallable, checkKeywords, keywords, type Natives } from "./arguments.ts";

/** Gives `finish` the key of each item. Meanwhile `source`, where the items came from, may not change. */
function withKeys(
  caller: Caller,
  source: Value,
  items: Value[],
  key: Value | undefined,
  finish: (keys: Value[]) => Value,
): Outcome {
  if (key === undefined) return finish(items);
  const keyOf = asCallable(key);
  const keys: Value[] = [];
  const inUse = new Tuple([new List(items), new List(keys)]);
  function* task(): Task {
    caller.held.add(inUse);
    if (source instanceof Mutable) source.iterations++;
    try {
      for (const item of items) {
        const outcome = caller.call(keyOf, [item]);
        keys.push(outcome instanceof Pending ? yield* outcome.task : outcome);
      }
      return finish(keys);
    } finally {
      caller.held.delete(inUse);
      if (source instanceof Mutable) source.iterations--;
    }
  }
  return new Pending(task());
}

const extreme =
  (operator: "<" | ">", sign: number): Native<Caller> =>
  (caller, args, named) => {
    checkKeywords(named, ["key"]);
    const [only] = args;
    if (only === undefined) return raise("requires at least one positional argument");
    const items = args.length === 1 ? collect(only) : args;
    if (items.length === 0) raise("argument is an empty sequence");
    return withKeys(caller, args.length === 1 ? only : null, items, named.get("key"), (keys) => {
      spend(2 * keys.length);
      let best = 0;
      keys.forEach((key, index) => {
        if (index > 0 && sign * order(key, keys[best] ?? null, operator) > 0) best = index;
      });
      return items[best] ?? null;
    });
  };

export const ORDERING: Natives<Caller> = {
  max: extreme(">", 1),
  min: extreme("<", -1),
  sorted: keywords(["iterable", "key", "reverse"], 1, (caller, iterable, key?: Value, reverse: Value = false) => {
    const items = collect(iterable);
    const sign = asBool(reverse) ? -1 : 1;
    return withKeys(caller, iterable, items, key, (keys) => {
      makeItems(2 * items.length);
      const indexes = items
        .map((_, index) => index)
        .sort((a, b) => {
          spend(4);
          return sign * order(keys[a] ?? null, keys[b] ?? null, "<");
        });
      return new List(indexes.map((index) => items[index] ?? null));
    });
  }),
};
