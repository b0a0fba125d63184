// Dicts and sets: JavaScript Maps under a key that is the same for equal values.
import { deeper, makeText, SIZE, spend, touchBlock } from "../budget.ts";
import { raise } from "../errors.ts";
import { Callable } from "./callable.ts";
import { Bytes, Float, Module, Mutable, Struct, Tuple, typeOf, type Value } from "./values.ts";

type Key = null | boolean | number | string | Callable;

export interface TableEntry {
  readonly key: Value;
  value: Value;
}

/** The first character of a key that encodes a value such as a tuple, so that it cannot equal a plain string's key. */
const MARK = "\0";
const identities = new WeakMap<Callable, number>();
let identityCount = 0;

/** Undefined for a value that is not hashable. */
function keyOf(value: Value, depth: number): Key | undefined {
  if (typeof value === "string") {
    touchBlock(value.length);
    return value.startsWith(MARK) ? `${MARK}s${value}` : value;
  }
  if (typeof value === "bigint") return spelled("i", value.toString(16));
  if (typeof value !== "object" || value === null || value instanceof Callable) return value;
  if (value instanceof Float) {
    const isBigInt = Number.isInteger(value.value) && !Number.isSafeInteger(value.value);
    return isBigInt ? keyOf(BigInt(value.value), depth) : value.value;
  }
  if (value instanceof Bytes) return spelled("b", value.data);
  if (value instanceof Tuple) return compoundKey("t", value.items, depth);
  if (value instanceof Struct && !(value instanceof Module)) return compoundKey("r", [...value.fields].flat(), depth);
  return undefined;
}

function spelled(tag: string, text: string): string {
  makeText(text.length);
  return MARK + tag + text;
}

function compoundKey(tag: string, parts: readonly Value[], depth: number): string | undefined {
  let text = "";
  for (const part of parts) {
    spend(12);
    const key = keyOf(part, deeper(depth));
    if (key === undefined) return undefined;
    if (key instanceof Callable) {
      if (!identities.has(key)) identities.set(key, identityCount++);
      text += `f${identities.get(key)},`;
    } else text += typeof key === "string" ? `"${key.length}:${key}` : `${key},`;
  }
  return spelled(tag, text);
}

function unhashable(value: Value): never {
  const isCompound = value instanceof Tuple || (value instanceof Struct && !(value instanceof Module));
  const culprit = isCompound ? [...value.contents()].find((part) => !isHashable(part)) : undefined;
  return culprit === undefined ? raise(`unhashable type: ${typeOf(value)}`) : unhashable(culprit);
}

export function isHashable(value: Value): boolean {
  return keyOf(value, 0) !== undefined;
}

function requireKey(value: Value): Key {
  spend(6);
  const key = keyOf(value, 0);
  return key === undefined ? unhashable(value) : key;
}

export abstract class Table extends Mutable {
  readonly #entries = new Map<Key, TableEntry>();
  /** Kept between calls of `shift`, because a new iterator would pass every deleted entry again. */
  #front: Iterator<[Key, TableEntry], undefined> | undefined;
  #spelledLength = 0;

  override get length(): number {
    return this.#entries.size;
  }

  override get size(): number {
    return 3 * SIZE.object + this.#entries.size * SIZE.entry + this.#spelledLength * SIZE.character;
  }

  entries(): Iterable<TableEntry> {
    return this.#entries.values();
  }

  override *elements(): Generator<Value, void> {
    for (const { key } of this.#entries.values()) yield key;
  }

  override contents(): Value[] {
    const values: Value[] = [];
    for (const { key, value } of this.#entries.values()) values.push(key, value);
    return values;
  }

  get(key: Value): Value | undefined {
    return this.#entries.get(requireKey(key))?.value;
  }

  has(key: Value): boolean {
    return this.#entries.has(requireKey(key));
  }

  set(key: Value, value: Value): void {
    this.checkMutable("insert into");
    const mapKey = requireKey(key);
    const entry = this.#entries.get(mapKey);
    if (entry) entry.value = value;
    else {
      spend(12);
      this.#entries.set(mapKey, { key, value });
      this.#spelledLength += spelledLength(mapKey);
    }
  }

  /** Returns the value that was there. */
  delete(key: Value): Value | undefined {
    this.checkMutable("delete from");
    return this.#remove(requireKey(key))?.value;
  }

  /** Removes the oldest entry. */
  shift(): TableEntry | undefined {
    if (this.#entries.size === 0) return undefined;
    this.checkMutable("delete from");
    const first = (this.#front ??= this.#entries.entries()).next().value;
    return first && this.#remove(first[0]);
  }

  clear(): void {
    this.checkMutable("clear");
    this.#entries.clear();
    this.#spelledLength = 0;
  }

  #remove(key: Key): TableEntry | undefined {
    const entry = this.#entries.get(key);
    if (this.#entries.delete(key)) this.#spelledLength -= spelledLength(key);
    return entry;
  }
}

function spelledLength(key: Key): number {
  return typeof key === "string" && key.startsWith(MARK) ? key.length : 0;
}

export class Dict extends Table {
  static of(pairs: Iterable<readonly [Value, Value]>): Dict {
    const dict = new Dict();
    for (const [key, value] of pairs) dict.set(key, value);
    return dict;
  }

  get type(): string {
    return "dict";
  }

  merge(other: Dict): this {
    for (const { key, value } of other.entries()) this.set(key, value);
    return this;
  }
}

export class StarSet extends Table {
  static of(members: Iterable<Value>): StarSet {
    return new StarSet().addAll(members);
  }

  get type(): string {
    return "set";
  }

  addAll(members: Iterable<Value>): this {
    for (const member of members) this.set(member, null);
    return this;
  }

  deleteAll(members: Iterable<Value>): this {
    for (const member of members) this.delete(member);
    return this;
  }

  keepOnly(other: StarSet): this {
    return this.deleteAll([...this.elements()].filter((member) => !other.has(member)));
  }

  /** Removes the members that `other` has too, and adds the rest of `other`. */
  toggleAll(other: StarSet): this {
    for (const member of Array.from(other.elements())) if (this.delete(member) === undefined) this.set(member, null);
    return this;
  }

  isSubsetOf(other: StarSet): boolean {
    return this.length <= other.length && [...this.elements()].every((member) => other.has(member));
  }

  copy(): StarSet {
    return StarSet.of(this.elements());
  }
}
