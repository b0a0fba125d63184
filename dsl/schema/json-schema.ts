import { mapEntries } from "../../base/index.ts";
import type { FieldSchema } from "./fields.ts";

export type JsonSchema = Record<string, unknown>;

/** What `validate` takes: a field's schema, with what a config needs beyond that. */
export interface Schema extends Omit<FieldSchema, "type" | "items" | "properties" | "additionalProperties"> {
  /** With several types, each of the other keywords applies to the type that it is about. */
  readonly type?: FieldSchema["type"] | readonly NonNullable<FieldSchema["type"]>[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema;
  /** A rule that JSON Schema cannot state, for a value that has passed the rest. It throws a `usage` error. */
  readonly check?: (value: unknown) => unknown;
}

/** Standard JSON Schema for a field. `adapt` may rewrite each level, innermost first. */
export function toJsonSchema<S extends Schema>(
  field: S,
  adapt: (schema: JsonSchema, field: S) => JsonSchema,
): JsonSchema {
  const { kind: _kind, check: _check, orText, items, properties, additionalProperties, ...standard } = field;
  const schema: JsonSchema = standard;
  if (orText) schema.type = ["object", "string"];
  if (items) schema.items = toJsonSchema(items as S, adapt);
  if (properties) schema.properties = mapEntries(properties, (property) => toJsonSchema(property as S, adapt));
  if (additionalProperties) schema.additionalProperties = toJsonSchema(additionalProperties as S, adapt);
  else if (properties) schema.additionalProperties = false;
  return adapt(schema, field);
}

/** What ajv checks. Targets and durations are left to their own parsers, whose errors say more. */
export function validationSchema(field: Schema): JsonSchema {
  return toJsonSchema(field, ({ description: _description, ...schema }, { kind }) =>
    kind === "target" || kind === "duration" ? {} : schema,
  );
}
