import { isMap } from "../../base/index.ts";

/** About what it costs to hold one item of a list or map. */
const ITEM_BYTES = 32;

export interface Size {
  bytes: number;
  depth: number;
}

/** A list may hold the same list many times over, so each is measured only once. */
const measured = new WeakMap<object, Size>();

/** How large a value would be if it were written out. */
export function sizeOf(value: unknown): Size {
  if (!Array.isArray(value) && !isMap(value)) return { bytes: typeof value === "string" ? value.length : 0, depth: 0 };
  let size = measured.get(value);
  if (size) return size;
  size = { bytes: 0, depth: 1 };
  for (const [key, item] of Object.entries(value)) {
    const { bytes, depth } = sizeOf(item);
    size.bytes += ITEM_BYTES + key.length + bytes;
    size.depth = Math.max(size.depth, depth + 1);
  }
  measured.set(value, size);
  return size;
}
