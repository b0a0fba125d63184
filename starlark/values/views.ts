// Iterables that hold no elements of their own.
import { SIZE } from "../budget.ts";
import { type Bytes, StarObject, type Value } from "./values.ts";

export class Range extends StarObject {
  readonly start: number;
  readonly stop: number;
  readonly step: number;

  constructor(start: number, stop: number, step: number) {
    super();
    this.start = start;
    this.stop = stop;
    this.step = step;
  }

  get type(): string {
    return "range";
  }

  override get length(): number {
    return Math.max(0, Math.ceil((this.stop - this.start) / this.step));
  }

  override get size(): number {
    return SIZE.object;
  }

  at(index: number): number {
    return this.start + index * this.step + 0;
  }

  override *elements(): Generator<number, void> {
    for (let index = 0, length = this.length; index < length; index++) yield this.at(index);
  }
}

export type TextViewMethod = "elems" | "elem_ords" | "codepoints" | "codepoint_ords";

/** What `elems()` and its kin return. */
export class TextView extends StarObject {
  readonly of: string | Bytes;
  readonly method: TextViewMethod;
  readonly #text: string;
  readonly #givesNumbers: boolean;
  readonly #byCodePoint: boolean;

  constructor(of: string | Bytes, method: TextViewMethod) {
    super();
    this.of = of;
    this.method = method;
    this.#text = typeof of === "string" ? of : of.data;
    this.#givesNumbers = typeof of !== "string" || method.endsWith("_ords");
    this.#byCodePoint = method.startsWith("codepoint");
  }

  get type(): string {
    return `${typeof this.of === "string" ? "string" : "bytes"}.${this.#byCodePoint ? "codepoints" : "elems"}`;
  }

  /** Only a string's elements can be counted and indexed. */
  override get length(): number | undefined {
    return this.#byCodePoint || typeof this.of !== "string" ? undefined : this.#text.length;
  }

  override get size(): number {
    return SIZE.object;
  }

  at(index: number): Value {
    return this.#givesNumbers ? this.#text.charCodeAt(index) : this.#text.charAt(index);
  }

  override contents(): Value[] {
    return [this.of];
  }

  override *elements(): Generator<Value, void> {
    if (this.#byCodePoint) {
      for (const character of this.#text) {
        const whole = character.toWellFormed();
        yield this.#givesNumbers ? (whole.codePointAt(0) ?? 0) : whole;
      }
    } else for (let index = 0; index < this.#text.length; index++) yield this.at(index);
  }
}
