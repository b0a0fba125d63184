// Starlark cannot leave out an argument by a condition, so `None` and `""` do that wherever they mean nothing else.
import { entryOf } from "../../base/index.ts";
import type { FieldSchema } from "../schema/fields.ts";
import {
  MATCHER_FIELDS,
  MATCHER_GROUPS,
  MATCHER_NAMES,
  OPTION_FIELDS,
  writtenFieldsSchema,
} from "../step/step-keys.ts";
import type { Signature } from "./signatures.ts";

type Arguments = Record<string, unknown>;

/** The matchers that can compare with null, and the others beside which such a comparison makes no sense. */
const NULL_RULED_OUT_BY: Record<string, string[]> = {
  equals: ["contains", "regex", "at_least", "at_most"],
  contains: ["equals", "regex"],
  not_equals: [],
  not_contains: [],
};

const isGiven = (value: unknown): boolean => value !== undefined && value !== null && value !== "";

/** An empty URL is the base URL, if there is one. */
function takesEmptyText(field: FieldSchema, hasBaseUrl: boolean): boolean {
  const { type, kind = field.kind, enum: choices } = field.items ?? field;
  if (choices) return choices.includes("");
  if (kind === "url") return hasBaseUrl;
  return (type === undefined || type === "string") && [undefined, "typed", "secret"].includes(kind);
}

export function withoutUnsetArguments(step: Arguments, { verb, neverNull }: Signature, hasBaseUrl: boolean): Arguments {
  const fields = { ...MATCHER_FIELDS, ...OPTION_FIELDS, ...writtenFieldsSchema(verb).properties };
  const needsNoMore = !verb.needsMatcher || MATCHER_NAMES.some((name) => (step[name] ?? null) !== null);

  function isUnset(key: string, value: unknown): boolean {
    if (isGiven(value) || verb.required?.includes(key)) return false;
    const isOwnField = Object.hasOwn(verb.fields, key);
    if (verb.hasValue === false && !isOwnField && MATCHER_NAMES.includes(key)) return true;
    const rivals = isOwnField ? undefined : entryOf(NULL_RULED_OUT_BY, key);
    if (rivals?.some((name) => isGiven(step[name]))) return true;
    if (rivals) return value === null && neverNull && needsNoMore;
    if (key === "when" || (!isOwnField && MATCHER_GROUPS.includes(key))) return true;
    const field = entryOf<FieldSchema>(fields, key);
    if (!field) return false;
    // In free data, such as the `args` of `eval`, null is a value.
    return value === null ? Boolean(field.type ?? field.kind) : !takesEmptyText(field, hasBaseUrl);
  }
  return Object.fromEntries(Object.entries(step).filter(([key, value]) => !isUnset(key, value)));
}
