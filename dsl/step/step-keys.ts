// The keys that every step takes beside its verb's own fields.
import { isMap } from "../../base/index.ts";
import type { Fields, FieldSchema } from "../schema/fields.ts";
import type { Verb } from "./verb.ts";

export const OPTION_FIELDS = {
  label: { type: "string", description: "A name for the step in reports." },
  timeout: { kind: "duration", description: "How long the step may take, such as 5s." },
  on_error: {
    type: "string",
    enum: ["continue", "stop"],
    description: "With continue, the playbook goes on after a failure here, and still fails.",
  },
  capture: { type: "string", description: "The variable that keeps the step's value." },
  pick: { type: "string", description: "The part of the value to match and capture, such as json.items.0." },
  as: { type: "string", description: "Runs the step as this user, in a separate browser context." },
  wait_for_work: {
    type: "boolean",
    description: "With false, the step does not wait for the work that earlier steps set off.",
  },
} as const satisfies Fields;
export const OPTIONS_SCHEMA: FieldSchema = { type: "object", properties: OPTION_FIELDS };

export const MATCHER_FIELDS = {
  equals: { description: "The value is exactly this." },
  not_equals: { description: "The value is anything but this." },
  contains: { description: "The value's text has this in it." },
  not_contains: { description: "The value's text does not have this in it." },
  regex: {
    type: "string",
    description: "The value's text matches this JavaScript or RE2 pattern. Start with (?i) to ignore case.",
  },
  at_least: { type: "number", description: "The value is this number or more." },
  at_most: { type: "number", description: "The value is this number or less." },
  expect: { type: "object", description: "Matchers of the expect package, such as toMatchObject." },
} as const satisfies Fields;
export const MATCHERS_SCHEMA: FieldSchema = { type: "object", properties: MATCHER_FIELDS };
export const MATCHER_NAMES: readonly string[] = Object.keys(MATCHER_FIELDS);

/** Go SnapRef writes matchers under one of these. */
export const MATCHER_GROUPS: readonly string[] = ["assert", "count"];

export const CONDITION_FIELDS = {
  visible: { kind: "target", description: "Run the step only if this is visible now." },
  hidden: { kind: "target", description: "Run the step only if this is not visible now." },
  value: { description: "Run the step only if this value satisfies the matchers beside it." },
} as const satisfies Fields;
export const CONDITION_SCHEMA: FieldSchema = { type: "object", properties: CONDITION_FIELDS };

export const STEP_KEYS: readonly string[] = ["verb", "when", ...Object.keys(OPTION_FIELDS)];
/** Keys that a user's verb or field may not be named. Over a key that came after the first release, the user's own wins. */
export const RESERVED_KEYS: readonly string[] = [
  "verb",
  "when",
  "label",
  "timeout",
  "on_error",
  "capture",
  "pick",
  "as",
];

export function hasSelectorAlias(verb: Verb): boolean {
  return verb.fields.target?.kind === "target" && !verb.fields.selector;
}

export function fieldNames(verb: Verb): string[] {
  return [...Object.keys(verb.fields), ...(hasSelectorAlias(verb) ? ["selector"] : [])];
}

/** Every key that a step of this verb may have. */
export function stepKeys(verb: Verb): string[] {
  return [...fieldNames(verb), ...STEP_KEYS, ...MATCHER_NAMES, ...MATCHER_GROUPS];
}

const schemas = new WeakMap<Verb, FieldSchema>();

export function fieldsSchema(verb: Verb): FieldSchema {
  const schema = schemas.get(verb) ?? { type: "object", properties: verb.fields, required: verb.required ?? [] };
  schemas.set(verb, schema);
  return schema;
}

/** As `fieldsSchema`, with `selector` where it may stand for `target`. For coercion only. */
export function writtenFieldsSchema(verb: Verb): FieldSchema {
  return hasSelectorAlias(verb)
    ? { type: "object", properties: { ...verb.fields, selector: { kind: "target" } } }
    : fieldsSchema(verb);
}

/** The names in a step's maps of variables, such as those that `set` sets. */
export function variablesGiven(verb: Verb, fields: Record<string, unknown>): string[] {
  return Object.entries(fields).flatMap(([key, value]) =>
    verb.fields[key]?.kind === "variables" && isMap(value) ? Object.keys(value) : [],
  );
}
