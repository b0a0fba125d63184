// Arguments as models send them. Some fill in every field, the unused ones with nothing. Some may send only the keys
// that a schema lists, and so write a map of free keys as JSON in a text.
import { entryOf, isMap, mapEntries, messageOf, SnaprefError } from "../../base/index.ts";
import type { Fields, FieldSchema } from "../schema/fields.ts";
import { findVerb } from "./find-verb.ts";
import type { VerbRegistry } from "./registry.ts";
import { CONDITION_SCHEMA, OPTION_FIELDS, writtenFieldsSchema } from "./step-keys.ts";
import type { Verb } from "./verb.ts";

/** The one key that a schema lists for a map of free keys. It holds the whole value as JSON. */
export const AS_JSON = "as_json";

type Given = Record<string, unknown>;

export const isEmptyArgument = (value: unknown): boolean =>
  value === "" || value === null || (Array.isArray(value) && value.length === 0);

const isFreeData = ({ type, kind }: FieldSchema): boolean => !type && !kind;
const isPlainText = ({ type, kind, enum: choices }: FieldSchema): boolean => type === "string" && !kind && !choices;

/** Any data, or a map whose keys the schema cannot list. */
export const hasFreeKeys = (field: FieldSchema): boolean =>
  isFreeData(field) || (field.type === "object" && !field.properties);

/** The value that `as_json` stands for, or `value` without an unused `as_json`. Undefined if nothing else is in it. */
function unwrapped(value: unknown): unknown {
  if (!isMap(value) || !Object.hasOwn(value, AS_JSON)) return value;
  const { [AS_JSON]: text, ...rest } = value;
  const isAlone = Object.keys(rest).length === 0;
  if (isEmptyArgument(text)) return isAlone ? undefined : rest;
  if (!isAlone)
    throw new SnaprefError("usage", `${AS_JSON} holds the whole value, so no other key may stand beside it`);
  return typeof text === "string" ? parsed(text, AS_JSON) : text;
}

function parsed(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message may quote the text, which may hold a password.
    const place = /position \d+/.exec(messageOf(error))?.[0];
    throw new SnaprefError("usage", `${what} is not valid JSON${place ? ` at ${place}` : ""}`, {
      hint: 'put keys and texts in double quotes, and write a quote inside a text as \\"',
    });
  }
}

function isEmpty(field: FieldSchema, value: unknown): boolean {
  // A condition may compare an empty value with another.
  if (field === CONDITION_SCHEMA && isMap(value)) return Object.keys(value).length === 0;
  if (field.properties && isMap(value)) return Object.values(value).every(isEmptyArgument);
  return isEmptyArgument(value);
}

/** Any data may be empty, and so may a text that is typed. */
const meansSomething = (field: FieldSchema, value: unknown): boolean =>
  isFreeData(field) || (value === "" && field.kind === "typed");

type Keeps = (name: string, field: FieldSchema, value: unknown) => boolean;

function without(given: Given, fields: Fields, keeps: Keeps): Given {
  const entries = Object.entries(given).flatMap(([name, written]) => {
    const field = entryOf(fields, name);
    const value = field && hasFreeKeys(field) ? unwrapped(written) : written;
    const isNone = value === undefined || (field && isEmpty(field, value) && !keeps(name, field, value));
    return isNone ? [] : [[name, value] as const];
  });
  return Object.fromEntries(entries);
}

/** A 0 or a false that the field cannot take stands for nothing, too. */
function isFiller({ type, minimum = 0 }: FieldSchema, value: unknown): boolean {
  if (value === 0) return minimum > 0 || type === "array";
  return value === false && type !== undefined && type !== "boolean";
}

/** A list of texts or numbers may come as JSON in a text, or with an empty item in place of none. */
function plainList({ items }: FieldSchema, value: unknown): unknown {
  if (!items?.type || items.kind || items.type === "object") return value;
  const list =
    typeof value === "string" && /^\[(\s*"[^]*"|[\d,\s]*)\s*\]$/.test(value) ? parsed(value, "a list") : value;
  return Array.isArray(list) ? list.filter((item) => !isEmptyArgument(item) && !isFiller(items, item)) : list;
}

/** A tool's arguments, without the optional ones that are empty. */
export function argumentsFromModel(given: Given, fields: Fields, required: readonly string[]): Given {
  const meant = mapEntries(given, (value, name) => {
    const field = entryOf(fields, name);
    if (!field || required.includes(name)) return value;
    return isFiller(field, value) ? undefined : plainList(field, value);
  });
  return without(meant, fields, (name, field, value) => required.includes(name) || meansSomething(field, value));
}

/** A verb's fields, and whatever else stands beside them. */
function fieldsFromModel(given: Given, verb: Verb): Given {
  const fields: Fields = { ...OPTION_FIELDS, when: CONDITION_SCHEMA, ...writtenFieldsSchema(verb).properties };
  // `selector` may be given in place of a required target.
  const isRequired = (name: string): boolean =>
    verb.required?.includes(name) === true && !(name === "target" && "selector" in given);
  const keeping = (keeps: Keeps): Given =>
    without(given, fields, (name, field, value) => isRequired(name) || keeps(name, field, value));
  const couldMatter = (name: string): boolean => {
    const field = entryOf(verb.fields, name);
    return (
      field !== undefined && (Array.isArray(given[name]) ? field.type === "array" : isPlainText(field.items ?? field))
    );
  };
  // Nobody knows what a user's verb makes of an empty text or list.
  const usual = keeping((name, field, value) => meansSomething(field, value) || (!!verb.isUsers && couldMatter(name)));
  const empty = Object.keys(given).filter((name) => isEmptyArgument(given[name]));
  if (verb.isUsers || !verb.validate || empty.length === 0) return usual;

  // The verb's own rules settle the rest: `value: ""` chooses an option, unless `option` has chosen one.
  const textsFirst = empty.filter(couldMatter).sort((a, b) => Number(given[b] === "") - Number(given[a] === ""));
  const readings = [usual, keeping(() => false), ...textsFirst.map((kept) => keeping((name) => name === kept))];
  const isValid = ({ selector, ...rest }: Given): boolean =>
    verb.validate?.(selector === undefined ? rest : { target: selector, ...rest }) === undefined;
  return readings.find(isValid) ?? usual;
}

function verbOf(step: Given, verbs: VerbRegistry): Verb | undefined {
  try {
    return findVerb(step, verbs);
  } catch {
    // Reading the step says what is wrong with it.
    return undefined;
  }
}

/** A step as `readStep` takes it. */
export function stepFromModel(written: unknown, verbs: VerbRegistry): unknown {
  const step = typeof written === "string" && /^\s*\{/.test(written) ? parsed(written, "a step") : unwrapped(written);
  const verb = isMap(step) && verbOf(step, verbs);
  if (!isMap(step) || !verb) return step;
  const { name, short, groups } = verb;
  const [first] = Object.keys(verb.fields);
  const inner = (fields: Given): Given => {
    const steps = groups === undefined ? undefined : fields[groups];
    return groups && Array.isArray(steps)
      ? { ...fields, [groups]: steps.map((one) => stepFromModel(one, verbs)) }
      : fields;
  };
  const { [name]: value, ...beside } = step;
  if (first === undefined && short === undefined && isEmptyArgument(value))
    return { verb: name, ...fieldsFromModel(beside, verb) };
  if ("verb" in step || (short === undefined && (first === undefined || first in beside)) || short === "contains")
    return inner(fieldsFromModel(step, verb));
  if (short !== undefined || first === undefined) {
    const fields = isMap(value) ? fieldsFromModel(value, verb) : isEmptyArgument(value) ? {} : value;
    return { [name]: fields, ...fieldsFromModel(beside, verb) };
  }
  const { [first]: kept, ...rest } = inner(fieldsFromModel({ [first]: value, ...beside }, verb));
  return kept === undefined ? { verb: name, ...rest } : { [name]: kept, ...rest };
}
