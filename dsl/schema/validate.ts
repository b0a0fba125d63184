import type { ErrorObject } from "ajv";
import { isMap, textOf } from "../../base/plain-data.ts";
import { nearestName } from "../../base/spelling.ts";
import { quote } from "../../base/text.ts";
import { holdsVariable } from "../variables/substitution.ts";
import { schemaOfEntry } from "./coerce.ts";
import type { FieldSchema } from "./fields.ts";
import { Mistake, unknownKey } from "./mistake.ts";
import { validatorFor } from "./validators.ts";

const TYPE_NAMES: Record<string, string> = {
  string: "a text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
};

export interface Validation {
  /** Whose fields these are: a verb's name, or "a playbook". */
  owner: string;
  /** Texts that hold `${…}` pass for now. */
  variablesPending?: boolean;
}

/** Throws the most telling mistake in `value`: a misspelt key comes before the missing one that it was meant to be. */
export function validate(schema: FieldSchema, value: unknown, validation: Validation): void {
  const validator = validatorFor(schema);
  if (validator(value)) return;
  const errors = (validator.errors ?? []).toSorted((a, b) => rank(a) - rank(b));
  for (const error of errors) {
    const mistake = explain(error, schema, value, validation);
    if (mistake) throw mistake;
  }
}

const rank = (error: ErrorObject): number => (error.keyword === "additionalProperties" ? 0 : 1);

function explain(
  error: ErrorObject,
  rootSchema: FieldSchema,
  root: unknown,
  { owner, variablesPending }: Validation,
): Mistake | undefined {
  const path = error.instancePath
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
  let [schema, value, name] = [rootSchema, root, owner];
  for (const key of path) {
    schema = schema.items ?? schemaOfEntry(schema, key) ?? {};
    name = Array.isArray(value) ? `each item of ${name}` : key;
    value = Reflect.get(Object(value), key);
  }
  if (variablesPending && typeof value === "string" && holdsVariable(value)) return undefined;
  const shown = Array.isArray(value)
    ? "a list"
    : isMap(value)
      ? "a map"
      : typeof value === "string"
        ? quote(value)
        : textOf(value);

  if (error.keyword === "additionalProperties") {
    return unknownKey(
      [...path, String(error.params.additionalProperty)],
      `key of ${name}`,
      Object.keys(schema.properties ?? {}),
    );
  }
  if (error.keyword === "required") {
    const missing = String(error.params.missingProperty);
    const meaning = schema.properties?.[missing]?.description;
    return new Mistake(
      path,
      `${name} needs ${missing}`,
      `add ${missing}: …${meaning ? ` (${meaning.replace(/\.$/, "")})` : ""}`,
    );
  }
  if (schema.enum) {
    const nearest = nearestName(textOf(value), schema.enum);
    return new Mistake(
      path,
      `${name} must be one of ${schema.enum.join(", ")}, not ${shown}`,
      nearest && `did you mean ${nearest}?`,
    );
  }
  if (error.keyword === "minimum") return new Mistake(path, `${name} must be at least ${schema.minimum}, not ${shown}`);
  if (error.keyword === "maximum") return new Mistake(path, `${name} must be at most ${schema.maximum}, not ${shown}`);
  if (error.keyword !== "type")
    return new Mistake(path, `${name} breaks its schema's rule ${error.keyword} ${textOf(error.params)}`);
  const hint =
    schema.type === "string"
      ? "put a text that starts with [ or { in quotes; other fields go beside this one, not under it"
      : undefined;
  return new Mistake(
    path,
    `${name} must be ${TYPE_NAMES[schema.type ?? ""] ?? textOf(schema.type)}, not ${shown}`,
    hint,
  );
}
