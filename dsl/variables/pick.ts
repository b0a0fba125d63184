import { entryOf, isMap } from "../../base/index.ts";
import { suggestion } from "../schema/mistake.ts";

export type Picked =
  /** `parents` are the lists and maps passed on the way. */
  | { found: true; value: unknown; parents: unknown[] }
  /** `value` is the last part reached, which lacks `key`. */
  | { found: false; value: unknown; key: string };

/** Follows a path such as `a.b.0` or `a.b[0]`. In a list -1 is the last item; lists and texts have a `length`. */
export function pick(root: unknown, path: string): Picked {
  const parents: unknown[] = [];
  let value = root;
  for (const key of keysOf(path)) {
    const part = partOf(value, key);
    if (part === undefined) return { found: false, value, key };
    parents.push(value);
    value = part;
  }
  return { found: true, value, parents };
}

export function keysOf(path: string): string[] {
  return path.split(/[.[\]]/).filter((part) => part !== "");
}

function partOf(value: unknown, key: string): unknown {
  if (isMap(value)) return entryOf(value, key);
  if (key === "length" && (Array.isArray(value) || typeof value === "string")) return value.length;
  return Array.isArray(value) && /^-?\d+$/.test(key) ? value.at(Number(key)) : undefined;
}

/** What could have been written in place of a key that `value` lacks. */
export function pickHint({ value, key }: { value: unknown; key: string }): string {
  if (Array.isArray(value)) return `the list has a length of ${value.length}, and counts from 0`;
  if (!isMap(value)) return `the value before "${key}" is not a map or list`;
  const keys = Object.keys(value).slice(0, 40);
  return keys.length > 0 ? suggestion(key, keys) : "the map is empty";
}
