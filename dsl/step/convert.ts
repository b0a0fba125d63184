import { isMap, mapEntries, parseDuration, textOf } from "../../base/index.ts";
import { schemaOfEntry } from "../schema/coerce.ts";
import type { FieldKind, FieldSchema } from "../schema/fields.ts";
import { Mistake, within } from "../schema/mistake.ts";
import { validate } from "../schema/validate.ts";
import type { TargetReading } from "../targets/parse-text.ts";
import { parseSelector, parseTarget } from "../targets/parse.ts";
import type { Substitution } from "../variables/substitution.ts";
import { fieldsSchema, hasSelectorAlias } from "./step-keys.ts";
import type { Verb } from "./verb.ts";

export type Converters = Partial<Record<FieldKind, (value: unknown) => unknown>>;

/** A copy of validated fields in which each value of a given kind is converted. */
export function convertKinds(
  schema: FieldSchema,
  fields: Record<string, unknown>,
  converters: Converters,
): Record<string, unknown> {
  const convert = (field: FieldSchema | undefined, value: unknown): unknown => {
    if (!field) return value;
    const converter = field.kind && converters[field.kind];
    if (Array.isArray(value) && field.type === "array") {
      return value.map((item, index) =>
        within([index], () => (converter ? converter(item) : convert(field.items, item))),
      );
    }
    if (converter) return converter(value);
    return isMap(value) && !field.kind ? convertKinds(field, value, converters) : value;
  };
  return mapEntries(fields, (value, key) => within([key], () => convert(schemaOfEntry(schema, key), value)));
}

class NotYetKnown extends Error {}

const stopAtVariable = <T>(written: T): T => {
  if (typeof written === "string" && written.includes("${")) throw new NotYetKnown();
  return written;
};

/** For checking before a run: the check of a value ends at its first variable. */
export const PENDING: Substitution = { value: stopAtVariable, text: stopAtVariable, code: stopAtVariable };

/** The result of `read`, or undefined if it came upon a pending variable. */
export function unlessPending<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof NotYetKnown) return undefined;
    throw error;
  }
}

/** Validates coerced fields, and parses their targets and durations. */
export function parseFields(
  schema: FieldSchema,
  fields: Record<string, unknown>,
  owner: string,
  reading: TargetReading,
): Record<string, unknown> {
  const variablesPending = reading.substitution === PENDING;
  validate(schema, fields, { owner, variablesPending });
  return convertKinds(schema, fields, {
    target: (value) =>
      unlessPending(() =>
        value instanceof Selector ? parseSelector(value.written, reading) : parseTarget(value, reading),
      ),
    duration: (value) => unlessPending(() => parseDuration(textOf(variablesPending ? stopAtVariable(value) : value))),
  });
}

/** The value of the field `selector` while it stands in for `target`. */
class Selector {
  readonly written: unknown;

  constructor(written: unknown) {
    this.written = written;
  }
}

/** A verb's coerced fields as its `run` takes them, except that URLs and paths are still as written. */
export function parseVerbFields(
  verb: Verb,
  fields: Record<string, unknown>,
  reading: TargetReading,
): Record<string, unknown> {
  const { selector, ...others } = fields;
  const aliased = selector !== undefined && hasSelectorAlias(verb);
  if (aliased && "target" in others)
    throw new Mistake(["selector"], `${verb.name} has both a target and a selector`, "keep one of them", true);
  return parseFields(
    fieldsSchema(verb),
    aliased ? { ...others, target: new Selector(selector) } : fields,
    verb.name,
    reading,
  );
}

/** The verb's own rules between fields. */
export function checkRules(verb: Verb, parsed: Record<string, unknown>): void {
  const problem = verb.validate?.(parsed);
  if (problem !== undefined) throw new Mistake([], problem);
}
