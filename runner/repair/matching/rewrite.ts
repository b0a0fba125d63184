// From a new query to the text of a target, keeping the old one's form and variables.
import { isDeepStrictEqual } from "node:util";
import { isMap, mapEntries, mapLeaves, textOf, withoutUnset } from "../../../base/index.ts";
import { describeQuery, type Query } from "../../../browser/index.ts";
import {
  NO_SUBSTITUTION,
  parseSelector,
  parseTarget,
  PLACEHOLDER,
  type Substitution,
  writeTarget,
} from "../../../dsl/index.ts";
import type { StepTarget } from "../step-targets.ts";

export interface Rewritten {
  /** What to put in the place of the target as it is written, or for a named target in the config. */
  written: unknown;
  /** What that is read as. */
  query: Query;
}

/** The name in `${targets.NAME}`, if that is all that is written. */
export function namedTargetIn(written: unknown): string | undefined {
  return typeof written === "string" ? /^\s*\$\{\s*targets\.([^{}]*?)\s*\}\s*$/.exec(written)?.[1] : undefined;
}

/** `button "Save"` as a map, for where a map was written. */
function asMap(query: Query): Record<string, unknown> {
  const { nth: _nth, ...map } = writeTarget({ ...query, nth: 0 }) as Record<string, unknown>;
  return withoutUnset({ ...map, nth: query.nth });
}

const placeholdersIn = (written: unknown): string[] => [...textOf(written).matchAll(PLACEHOLDER)].map(([text]) => text);

/** `fresh` with the variables of `old` in the place of their values. */
function withVariables(fresh: unknown, old: unknown, substitution: Substitution): unknown {
  return mapLeaves(fresh, (leaf) => {
    if (typeof leaf !== "string") return leaf;
    const escaped = substitution === NO_SUBSTITUTION ? leaf : leaf.replaceAll("${", () => "$${");
    return placeholdersIn(old).reduce((text, name) => text.replace(substitution.text(name), () => name), escaped);
  });
}

function inOldForm(old: unknown, was: Query, next: Query, substitution: Substitution): unknown {
  if (!isMap(old)) return withVariables(writeTarget(next), old, substitution);
  const [before, now] = [asMap(was), asMap(next)];
  return mapEntries(now, (value, key) => {
    if (key in old && isDeepStrictEqual(before[key], value)) return old[key];
    if (key === "within" && was.within && next.within)
      return inOldForm(old[key], was.within, next.within, substitution);
    return withVariables(value, old[key] ?? "", substitution);
  });
}

/** Undefined if no text says `next` and still holds each variable of the old target. */
export function rewrite(
  { field, written, query }: StepTarget,
  next: Query,
  given: Substitution,
): Rewritten | undefined {
  const isNamed = namedTargetIn(written) !== undefined;
  const [old, substitution] = isNamed ? [given.value(String(written).trim()), NO_SUBSTITUTION] : [written, given];
  const fresh = inOldForm(old, query, next, substitution);
  const isSelector = field === "selector";
  if ((isSelector && isMap(fresh)) || placeholdersIn(old).some((name) => !textOf(fresh).includes(name)))
    return undefined;
  const read = (isSelector ? parseSelector : parseTarget)(fresh, { substitution, live: false });
  return describeQuery(read) === describeQuery(next) ? { written: fresh, query: read } : undefined;
}
