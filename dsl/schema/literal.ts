import { Leaf, mapLeaves } from "../../base/index.ts";

/** An unquoted number, boolean or null in a file, with its spelling. The field that holds it decides which counts. */
export class Literal extends Leaf {
  readonly text: string;
  readonly value: number | boolean | null;

  constructor(text: string, value: number | boolean | null) {
    super();
    this.text = text;
    this.value = value;
  }
}

/** What a YAML key with nothing after it holds. */
export const EMPTY: Literal = new Literal("", null);

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** No value, or YAML's `null` or `~`. */
export function isNothing(value: unknown): boolean {
  return value === undefined || value === null || (value instanceof Literal && value.value === null);
}

/** Plain data that prints as it was typed: `3` is a number, but `00420` and `1.10` stay texts. */
export function asWritten(value: unknown): unknown {
  return mapLeaves(value, (leaf) => {
    if (!(leaf instanceof Literal)) return leaf;
    return String(leaf.value) === leaf.text ? leaf.value : leaf.text;
  });
}

/** Plain data for a JSON body: `1.10` is a number, but what JSON cannot say or hold (`00420`, 20 digits) stays text. */
export function asJson(value: unknown): unknown {
  return mapLeaves(value, (leaf) => {
    if (!(leaf instanceof Literal)) return leaf;
    if (typeof leaf.value !== "number") return leaf.value;
    const exact = /^-?\d+$/.test(leaf.text) ? Number.isSafeInteger(leaf.value) : Number.isFinite(leaf.value);
    return exact && JSON_NUMBER.test(leaf.text) ? leaf.value : leaf.text;
  });
}
