// Maps, lists, texts and numbers, as JSON has them.

/** An object that stands for one value. It is not searched as a map is. */
export abstract class Leaf {}

export type OneOrMore<T> = T | T[];

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Leaf);
}

export function listOf<T>(value: OneOrMore<T> | undefined): T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/** The entry `key` of a map, never one that it inherits. */
export function entryOf<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function mapEntries<T, U>(
  map: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  // Filling a copy is quicker than `Object.fromEntries`, and a key `__proto__` stays a plain entry.
  const changed: Record<string, unknown> = { ...map };
  for (const key of Object.keys(map)) changed[key] = change(changed[key] as T, key);
  return changed as Record<string, U>;
}

/** A copy without the entries that are undefined, which would otherwise win when it is spread over another map. */
export function withoutUnset<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}

/** A copy of lists and maps with everything else in them changed. */
export function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  return isMap(value) ? mapEntries(value, (item) => mapLeaves(item, change)) : change(value);
}

export function someLeaf(value: unknown, holds: (leaf: unknown) => boolean): boolean {
  return Array.isArray(value) || isMap(value)
    ? Object.values(value).some((item) => someLeaf(item, holds))
    : holds(value);
}

/** A text as it is; anything else as JSON. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "null");
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A number, or a text that is one in decimal. */
export function numberOf(value: unknown): number | undefined {
  const number = typeof value === "string" && DECIMAL.test(value.trim()) ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}

/** What a JSON text holds, or undefined if it is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
