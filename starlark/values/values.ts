// The values of the language. None is null, and bools, strings and ints are JavaScript's own.
import { SIZE } from "../budget.ts";
import { raise } from "../errors.ts";

/** A number when it is a safe integer, and only otherwise a bigint, so that equal ints are `===`. Never -0. */
export type Int = number | bigint;
export type Value = null | boolean | Int | string | StarObject;

/** Variables. One that is not assigned yet is undefined. */
export type Slots = (Value | undefined)[];

export abstract class StarObject {
  abstract get type(): string;
  /** The last walk over the heap that saw it. */
  visit = 0;

  /** The result of `len`, if it has one. */
  get length(): number | undefined {
    return undefined;
  }

  /** Its estimated size in bytes, without what it holds. */
  get size(): number {
    return SIZE.object + (this.length ?? 0) * SIZE.item;
  }

  /** The values that a script can reach through it. */
  contents(): Iterable<Value | undefined> {
    return [];
  }

  /** The values that it keeps in memory. */
  retained(): Iterable<Value | undefined> {
    return this.contents();
  }

  /** What a `for` loop gets from it, if it is iterable. */
  elements(): Iterable<Value> | undefined {
    return undefined;
  }
}

export class Float extends StarObject {
  readonly value: number;

  constructor(value: number) {
    super();
    this.value = value;
  }

  get type(): string {
    return "float";
  }
}

export class Bytes extends StarObject {
  /** One character for each byte. */
  readonly data: string;

  constructor(data: string) {
    super();
    this.data = data;
  }

  get type(): string {
    return "bytes";
  }

  override get length(): number {
    return this.data.length;
  }

  override get size(): number {
    return SIZE.object + this.data.length;
  }
}

export abstract class Mutable extends StarObject {
  frozen = false;
  /** How many loops are going over it now. */
  iterations = 0;

  /** `action` is put before the type's name in the error, as in "cannot append to frozen list". */
  checkMutable(action: string): void {
    if (this.frozen) {
      raise(`cannot ${action} frozen ${this.type}`, { hint: `it is read-only; change a copy: ${this.type}(x)` });
    }
    if (this.iterations > 0) {
      raise(`cannot ${action} ${this.type} during iteration`, { hint: "loop over a copy: list(x)" });
    }
  }
}

export class List extends Mutable {
  readonly items: Value[];

  constructor(items: Value[]) {
    super();
    this.items = items;
  }

  get type(): string {
    return "list";
  }

  override get length(): number {
    return this.items.length;
  }

  override contents(): Value[] {
    return this.items;
  }

  override elements(): Value[] {
    return this.items;
  }
}

export class Tuple extends StarObject {
  readonly items: readonly Value[];

  constructor(items: readonly Value[]) {
    super();
    this.items = items;
  }

  get type(): string {
    return "tuple";
  }

  override get length(): number {
    return this.items.length;
  }

  override contents(): readonly Value[] {
    return this.items;
  }

  override elements(): readonly Value[] {
    return this.items;
  }
}

export class Struct extends StarObject {
  /** Sorted by name. */
  readonly fields: ReadonlyMap<string, Value>;

  constructor(fields: Iterable<[string, Value]>) {
    super();
    this.fields = new Map([...new Map(fields)].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  get type(): string {
    return "struct";
  }

  override get size(): number {
    return SIZE.object + (this.fields.size + 2) * SIZE.entry;
  }

  override contents(): Iterable<Value> {
    return this.fields.values();
  }
}

/** `json` and `math`. */
export class Module extends Struct {
  readonly name: string;

  constructor(name: string, members: Iterable<[string, Value]>) {
    super(members);
    this.name = name;
  }

  override get type(): string {
    return "module";
  }
}

export function typeOf(value: Value): string {
  if (value === null) return "NoneType";
  if (typeof value === "object") return value.type;
  if (typeof value === "boolean") return "bool";
  return typeof value === "string" ? "string" : "int";
}

export function isTrue(value: Value): boolean {
  if (typeof value !== "object" || value === null) return Boolean(value);
  return value instanceof Float ? value.value !== 0 : value.length !== 0;
}

export function isInt(value: Value): value is Int {
  return typeof value === "number" || typeof value === "bigint";
}

export function isNumber(value: Value): value is Int | Float {
  return isInt(value) || value instanceof Float;
}

export function isSequence(value: Value): value is List | Tuple {
  return value instanceof List || value instanceof Tuple;
}
