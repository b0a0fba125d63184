// The JSON Schema that editors use for playbooks. It is as lenient as the loader: `00420` is a text, `${n}` a number.
import { mapEntries } from "../../base/index.ts";
import { INNER_KEYS, ROLES, STATE_KEYS } from "../../browser/index.ts";
import { EXPECT_MATCHERS } from "../matchers/expect.ts";
import type { Fields, FieldSchema } from "../schema/fields.ts";
import { type JsonSchema, toJsonSchema } from "../schema/json-schema.ts";
import type { VerbRegistry } from "../step/registry.ts";
import {
  CONDITION_FIELDS,
  hasSelectorAlias,
  MATCHER_FIELDS,
  MATCHER_GROUPS,
  OPTION_FIELDS,
} from "../step/step-keys.ts";
import type { Verb } from "../step/verb.ts";
import { TARGET_KEYS } from "../targets/parse.ts";
import { PLAYBOOK_FIELDS } from "./keys.ts";
import { ONLY_FOR_THE_FILE } from "./tests.ts";

const SCALAR = ["string", "number", "boolean", "null"];
const NOTHING = { type: "null" };
const defined = (name: string): JsonSchema => ({ $ref: `#/definitions/${name}` });
const closedMap = (properties: Record<string, unknown>): JsonSchema => ({
  type: "object",
  properties,
  additionalProperties: false,
});

function lenient(
  { description, ...schema }: JsonSchema,
  { kind, type, enum: choices, orText }: FieldSchema,
): JsonSchema {
  const note = description === undefined ? {} : { description };
  if (kind === "target" || kind === "duration") return { ...note, allOf: [defined(kind)] };
  if (type === undefined) return { ...note, ...schema };
  if (type === "string" && !choices) return { ...note, ...schema, type: SCALAR };
  if (orText) return { ...note, ...schema, type: ["object", ...SCALAR] };
  const spelt = { number: "numeral", integer: "numeral", boolean: "switch" }[String(type)];
  return { ...note, anyOf: [schema, type === "array" ? (schema.items ?? {}) : defined(spelt ?? "variable"), NOTHING] };
}

const schemaOf = (field: FieldSchema): JsonSchema => toJsonSchema(field, lenient);
const schemasOf = (fields: Fields): Record<string, JsonSchema> => mapEntries(fields, schemaOf);

const STEPS = { type: "array", items: defined("step"), minItems: 1 };

function shortForm(verb: Verb): JsonSchema[] {
  if (verb.groups) return [STEPS];
  const [first] = Object.values(verb.fields);
  if (verb.short === "contains") return [{ type: SCALAR }, defined("matchers")];
  if (verb.short)
    return [closedMap(schemasOf(verb.fields)), verb.short === "fields" ? defined("variable") : { type: SCALAR }];
  return [first ? schemaOf(first) : { enum: [true, {}] }];
}

function stepOf(verb: Verb, common: Record<string, JsonSchema>): JsonSchema {
  const [first] = Object.keys(verb.fields);
  const required = verb.short ? [] : (verb.required ?? []).filter((name) => name !== first && name !== "target");
  return {
    ...closedMap({
      verb: { const: verb.name, description: verb.summary },
      [verb.name]: { description: verb.summary, anyOf: [...shortForm(verb), NOTHING] },
      ...common,
      ...schemasOf(verb.fields),
      ...(verb.groups && { [verb.groups]: STEPS }),
      ...(hasSelectorAlias(verb) && {
        selector: { type: "string", description: "CSS or a ref; the first match wins." },
      }),
    }),
    ...(required.length > 0 && { required }),
    anyOf: [{ required: [verb.name] }, { required: ["verb"] }],
  };
}

export function playbookSchema(verbs: VerbRegistry): JsonSchema {
  const matchers = {
    ...schemasOf(MATCHER_FIELDS),
    expect: {
      description: MATCHER_FIELDS.expect.description,
      anyOf: [
        closedMap(Object.fromEntries([...EXPECT_MATCHERS, "not"].map((name) => [name, {}]))),
        defined("variable"),
      ],
    },
  };
  const matcherRefs = mapEntries(matchers, (_, name) => defined(`key_${name}`));
  const common = {
    ...schemasOf(OPTION_FIELDS),
    ...matchers,
    ...Object.fromEntries(MATCHER_GROUPS.map((name) => [name, defined("matchers")])),
    when: {
      description: "Checked once; the step is skipped unless it holds.",
      ...closedMap({ ...schemasOf(CONDITION_FIELDS), ...matcherRefs }),
    },
  };
  const commonRefs = mapEntries(common, (_, name) => defined(`key_${name}`));
  const bare = verbs.all().filter((verb) => !verb.required?.length && !verb.needsMatcher && !verb.groups);
  const overlay = { ...closedMap({ when: defined("target"), steps: STEPS }), required: ["when", "steps"] };
  const keys = {
    ...schemasOf(PLAYBOOK_FIELDS),
    each: { ...PLAYBOOK_FIELDS.each, type: ["string", "array"], items: { type: "object" }, minItems: 1 },
    steps: { ...PLAYBOOK_FIELDS.steps, ...STEPS },
    teardown: { ...PLAYBOOK_FIELDS.teardown, type: ["array", "null"], items: defined("step") },
    overlays: { ...PLAYBOOK_FIELDS.overlays, type: ["array", "null"], items: overlay },
  };
  const testKeys = Object.keys(keys).filter((key) => !ONLY_FOR_THE_FILE.includes(key));
  const test = closedMap(Object.fromEntries(testKeys.map((key) => [key, { $ref: `#/properties/${key}` }])));
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    $id: "urn:snapref:schema:playbook:v1",
    title: "snapref playbook",
    ...closedMap({
      ...keys,
      tests: { ...PLAYBOOK_FIELDS.tests, type: "array", items: { ...test, required: ["name", "steps"] }, minItems: 1 },
    }),
    anyOf: [{ required: ["steps"] }, { required: ["tests"] }],
    definitions: {
      step: {
        anyOf: [{ enum: bare.map((verb) => verb.name) }, ...verbs.names().map((name) => defined(`verb_${name}`))],
      },
      variable: { type: "string", pattern: "\\$\\{" },
      numeral: { type: "string", pattern: "\\$\\{|^[-+.\\deE]+$" },
      switch: { type: "string", pattern: "\\$\\{|^(true|false|yes|no|on|off)$" },
      duration: {
        anyOf: [
          { type: "string", pattern: "\\$\\{|\\d\\s*[a-zA-Zµ]" },
          { type: "number", minimum: 1_000_000 },
          { const: 0 },
        ],
      },
      target: {
        anyOf: [
          { type: "string", minLength: 1 },
          closedMap({
            ...Object.fromEntries(TARGET_KEYS.map((key) => [key, { type: SCALAR }])),
            role: { anyOf: [{ enum: [...ROLES] }, defined("variable")] },
            ...Object.fromEntries(INNER_KEYS.map((key) => [key, defined("target")])),
            ...Object.fromEntries(
              STATE_KEYS.map((key) => [
                key,
                { anyOf: [{ enum: [true, false, "true", "false"] }, defined("variable")] },
              ]),
            ),
          }),
        ],
      },
      matchers: closedMap(matcherRefs),
      ...Object.fromEntries(Object.entries(common).map(([name, schema]) => [`key_${name}`, schema])),
      ...Object.fromEntries(verbs.all().map((verb) => [`verb_${verb.name}`, stepOf(verb, commonRefs)])),
    },
  };
}
