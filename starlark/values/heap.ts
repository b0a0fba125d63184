// Walks over everything that some values lead to. They use no recursion, so depth is no danger.
import { SIZE, spend } from "../budget.ts";
import { wordsOf } from "./integers.ts";
import { Mutable, StarObject, type Value } from "./values.ts";

type Values = Iterable<Value | undefined>;

let walks = 0;

/** Sees each object once, and every other value wherever it occurs. */
function walk(roots: Values, edges: "contents" | "retained", see: (value: Value | undefined) => void): void {
  const visit = ++walks;
  const waiting: StarObject[] = [];
  let work = 0;
  for (let values: Values | undefined = roots; values; values = waiting.pop()?.[edges]()) {
    for (const value of values) {
      work++;
      if (value instanceof StarObject) {
        if (value.visit === visit) continue;
        value.visit = visit;
        waiting.push(value);
        work += 8;
      }
      see(value);
    }
  }
  spend(work);
}

export function freeze(roots: Values): void {
  walk(roots, "contents", (value) => {
    if (value instanceof Mutable) value.frozen = true;
  });
}

export function countBytes(roots: Values): number {
  let bytes = 0;
  walk(roots, "retained", (value) => {
    if (value instanceof StarObject) bytes += value.size;
    else if (typeof value === "string") bytes += 16 + value.length * SIZE.character;
    else if (typeof value === "bigint") bytes += 16 + wordsOf(value) * 8;
  });
  return bytes;
}
