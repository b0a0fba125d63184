/** An unquoted number, boolean or null in a file, with its spelling. The field that holds it decides which counts. */
export class Literal {
  readonly text: string;
  readonly value: number | boolean | null;

  constructor(text: string, value: number | boolean | null) {
    this.text = text;
    this.value = value;
  }
}

/** What a YAML key with nothing after it holds. */
export const EMPTY: Literal = new Literal("", null);

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Literal);
}

/** No value, or YAML's `null` or `~`. */
export function isNothing(value: unknown): boolean {
  return value === undefined || value === null || (value instanceof Literal && value.value === null);
}

/** The entry `key` of a map, never one that it inherits. */
export function entryOf<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function mapEntries<T, U>(
  map: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

/** A copy of lists and maps with everything else in them changed. */
function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  return isMap(value) ? mapEntries(value, (item) => mapLeaves(item, change)) : change(value);
}

export function someLeaf(value: unknown, holds: (leaf: unknown) => boolean): boolean {
  return Array.isArray(value) || isMap(value)
    ? Object.values(value).some((item) => someLeaf(item, holds))
    : holds(value);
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

/** A text as it is; anything else as JSON. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "null");
}

/** A number, or a text that is one in decimal. */
export function numberOf(value: unknown): number | undefined {
  const number = typeof value === "string" && DECIMAL.test(value.trim()) ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}
