import type { ErrorObject } from "ajv";
import { entryOf, isMap, nearestName, quote, Redactor, SnaprefError, textOf } from "../../base/index.ts";
import { holdsVariable } from "../variables/substitution.ts";
import { hintForGuess } from "./guesses.ts";
import type { Schema } from "./json-schema.ts";
import { Mistake, type Path, unknownKey } from "./mistake.ts";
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
  /** What messages call the value at a path. By default, its own key. */
  nameOf?: (path: Path) => string;
}

/** Throws the most telling mistake in `value`: a misspelt key comes before the missing one that it was meant to be. */
export function validate(schema: Schema, value: unknown, validation: Validation): void {
  const validator = validatorFor(schema);
  const errors = (validator(value) ? [] : (validator.errors ?? [])).toSorted((a, b) => rank(a) - rank(b));
  for (const error of errors) {
    const mistake = explain(error, schema, value, validation);
    if (mistake) throw mistake;
  }
  runChecks(schema, value, [], validation);
}

/** `logins.admin.maxAge`, or `reporter[1]`. */
export function dottedName(path: Path): string {
  return path.map((key, index) => (typeof key === "number" ? `[${key}]` : index > 0 ? `.${key}` : key)).join("");
}

const partOf = (schema: Schema, key: string | number): Schema | undefined =>
  typeof key === "number" ? schema.items : (entryOf(schema.properties, key) ?? schema.additionalProperties);

function runChecks(schema: Schema, value: unknown, path: Path, validation: Validation): void {
  const isList = Array.isArray(value) && schema.items !== undefined;
  for (const [key, part] of isList ? value.entries() : isMap(value) ? Object.entries(value) : []) {
    const inner = partOf(schema, key);
    if (inner && part !== undefined) runChecks(inner, part, [...path, key], validation);
  }
  try {
    if (!isList) schema.check?.(value);
  } catch (thrown) {
    const { message, details } = SnaprefError.from(thrown);
    const at = [...path, ...(thrown instanceof Mistake ? thrown.path : [])];
    throw new Mistake(at, `${validation.nameOf?.(at) ?? validation.owner}: ${message}`, details.hint);
  }
}

/** A URL may hold a password. Other secrets are masked with the finished error. */
export function shownValue(value: unknown): string {
  if (typeof value === "string") return quote(new Redactor().url(value));
  if (typeof value === "function") return "a function";
  return Array.isArray(value) ? "a list" : isMap(value) ? "a map" : String(value);
}

const rank = (error: ErrorObject): number => (error.keyword === "additionalProperties" ? 0 : 1);

function explain(
  error: ErrorObject,
  rootSchema: Schema,
  root: unknown,
  { owner, variablesPending, nameOf }: Validation,
): Mistake | undefined {
  const path: (string | number)[] = [];
  let [schema, value, name] = [rootSchema, root, owner];
  for (const part of error.instancePath.split("/").slice(1)) {
    const key = Array.isArray(value) ? Number(part) : part.replaceAll("~1", "/").replaceAll("~0", "~");
    path.push(key);
    schema = partOf(schema, key) ?? {};
    name = nameOf?.(path) ?? (typeof key === "number" ? `each item of ${name}` : key);
    value = Reflect.get(Object(value), key);
  }
  // An entry that is undefined, as an unset environment variable gives, counts as absent.
  if (value === undefined && typeof path.at(-1) === "string") return undefined;
  if (variablesPending && typeof value === "string" && holdsVariable(value)) return undefined;
  const shown = shownValue(value);
  if (error.keyword === "additionalProperties") {
    const key = String(error.params.additionalProperty);
    if (Reflect.get(Object(value), key) === undefined) return undefined;
    return unknownKey([...path, key], `key of ${name}`, Object.keys(schema.properties ?? {}), "setting");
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
      (name === "state" && hintForGuess("state", textOf(value))) || (nearest && `did you mean ${nearest}?`),
    );
  }
  if (error.keyword === "minimum") return new Mistake(path, `${name} must be at least ${schema.minimum}, not ${shown}`);
  if (error.keyword === "maximum") return new Mistake(path, `${name} must be at most ${schema.maximum}, not ${shown}`);
  if (error.keyword !== "type")
    return new Mistake(path, `${name} breaks its schema's rule ${error.keyword} ${textOf(error.params)}`);
  const hint =
    schema.type === "string" && !nameOf
      ? "put a text that starts with [ or { in quotes; other fields go beside this one, not under it"
      : undefined;
  const types = [schema.type ?? [], schema.orText ? "string" : []].flat().map((type) => TYPE_NAMES[type] ?? type);
  return new Mistake(path, `${name} must be ${types.join(" or ")}, not ${shown}`, hint);
}
