import { raise } from "../errors.ts";
import type { Native } from "../values/callable.ts";
import { iterate } from "../values/iteration.ts";
import { repr } from "../values/repr.ts";
import { StarSet } from "../values/tables.ts";
import type { Value } from "../values/values.ts";
import { type Natives, positional, variadic } from "./arguments.ts";
import { clearTable } from "./dict-methods.ts";

type Change = (set: StarSet, other: StarSet) => StarSet;

export const setOf = (iterable: Value): StarSet => StarSet.of(iterate(iterable));

const unite: Change = (set, other) => set.addAll(other.elements());
const intersect: Change = (set, other) => set.keepOnly(other);
const subtract: Change = (set, other) => set.deleteAll(other.elements());

const onCopy = (change: Change): Native<StarSet> =>
  variadic((set, others) => others.reduce((result: StarSet, other) => change(result, setOf(other)), set.copy()));

const inPlace = (action: string, change: Change): Native<StarSet> =>
  variadic((set, others) => {
    set.checkMutable(action);
    for (const other of others) change(set, setOf(other));
    return null;
  });

export const SET_METHODS: Natives<StarSet> = {
  add: positional(1, 1, (set, member) => {
    set.set(member, null);
    return null;
  }),
  clear: positional(0, 0, (set) => (set.length === 0 ? null : clearTable(set))),
  difference: onCopy(subtract),
  difference_update: inPlace("delete from", subtract),
  discard: positional(1, 1, (set, member) => set.delete(member) ?? null),
  intersection: onCopy(intersect),
  intersection_update: inPlace("delete from", intersect),
  isdisjoint: positional(1, 1, (set, other) => setOf(other).keepOnly(set).length === 0),
  issubset: positional(1, 1, (set, other) => set.isSubsetOf(setOf(other))),
  issuperset: positional(1, 1, (set, other) => setOf(other).isSubsetOf(set)),
  pop: positional(0, 0, (set) => (set.shift() ?? raise("empty set")).key),
  remove: positional(1, 1, (set, member) =>
    set.delete(member) === undefined ? raise(`missing key ${repr(member)}`) : null,
  ),
  symmetric_difference: positional(1, 1, (set, other) => set.copy().toggleAll(setOf(other))),
  symmetric_difference_update: positional(1, 1, (set, other) => {
    set.checkMutable("insert into");
    set.toggleAll(setOf(other));
    return null;
  }),
  union: onCopy(unite),
  update: inPlace("insert into", unite),
};
