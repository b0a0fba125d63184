import { touchBlock } from "../budget.ts";
import { raise } from "../errors.ts";
import { equal } from "../values/compare.ts";
import { checkIndex, span } from "../values/indexing.ts";
import { extendList } from "../values/operators.ts";
import type { List, Value } from "../values/values.ts";
import { asSmallInt, type Natives, positional } from "./arguments.ts";

function removeAt(list: List, index: number): Value {
  touchBlock(list.length - index);
  return list.items.splice(index, 1)[0] ?? null;
}

export const LIST_METHODS: Natives<List> = {
  append: positional(1, 1, (list, item) => {
    list.checkMutable("append to");
    list.items.push(item);
    return null;
  }),
  clear: positional(0, 0, (list) => {
    list.checkMutable("clear");
    list.items.length = 0;
    return null;
  }),
  extend: positional(1, 1, (list, iterable) => {
    extendList(list, iterable, "extend");
    return null;
  }),
  index: positional(1, 3, (list, item, start?: Value, end?: Value) => {
    const [from, to] = span(list.length, start, end);
    for (let index = from; index < to; index++) if (equal(list.items[index] ?? null, item)) return index;
    return raise("value not in list");
  }),
  insert: positional(2, 2, (list, index, item) => {
    const [at] = span(list.length, asSmallInt(index));
    list.checkMutable("insert into");
    touchBlock(list.length - at);
    list.items.splice(at, 0, item);
    return null;
  }),
  pop: positional(0, 1, (list, index = -1) => {
    const at = checkIndex(list, index, list.length);
    list.checkMutable("pop from");
    return removeAt(list, at);
  }),
  remove: positional(1, 1, (list, item) => {
    list.checkMutable("remove from");
    const index = list.items.findIndex((each) => equal(each, item));
    if (index < 0) raise("element not found");
    removeAt(list, index);
    return null;
  }),
};
