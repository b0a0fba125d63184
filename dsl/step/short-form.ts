import { isMap, textOf } from "../../base/index.ts";
import { isLeftOut } from "../schema/coerce.ts";
import { asWritten, EMPTY, isNothing } from "../schema/literal.ts";
import { Mistake, type Path, within } from "../schema/mistake.ts";
import type { Verb } from "./verb.ts";

/** A key of a step with its value, and where in the written step it stands. */
export interface Entry {
  key: string;
  value: unknown;
  path: Path;
}

export function entriesOf(map: Record<string, unknown>, path: Path): Entry[] {
  return Object.entries(map)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, value, path: [...path, key] }));
}

/** The fields or matchers that the value under a verb's own name stands for. */
export function readShortForm(verb: Verb, value: unknown): Entry[] {
  const { short, name } = verb;
  const path = [name];
  const [first] = Object.entries(verb.fields);
  if (short === undefined && first) {
    const takesMap = first[1].type === "object" || (!first[1].type && !first[1].kind);
    if (!takesMap && isMap(value) && (Object.hasOwn(value, first[0]) || Object.hasOwn(value, "selector"))) {
      throw new Mistake(
        path,
        `the value of ${name} is its ${first[0]}, not a map of its fields`,
        `write verb: ${name} with the fields beside it, not under it`,
        true,
      );
    }
    return value === EMPTY || isLeftOut(first[1], value) ? [] : [{ key: first[0], value, path }];
  }
  if (isNothing(value)) return [];
  if (isMap(value)) return entriesOf(value, path);
  if (short === "contains") return [{ key: short, value, path }];
  if (typeof short === "function") {
    const fields = within(path, () => short(textOf(asWritten(value))));
    return Object.entries(fields).map(([key, field]) => ({ key, value: field, path }));
  }
  if (asWritten(value) === true) return [];
  throw first
    ? new Mistake(path, `${name} takes a map of its fields`, `choose from ${Object.keys(verb.fields).join(", ")}`)
    : new Mistake(path, `${name} takes no value`, `write "- ${name}" alone`);
}
