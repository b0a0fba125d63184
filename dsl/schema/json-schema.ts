import { mapEntries } from "../../base/plain-data.ts";
import type { FieldSchema } from "./fields.ts";

export type JsonSchema = Record<string, unknown>;

/** Standard JSON Schema for a field. `adapt` may rewrite each level, innermost first. */
export function toJsonSchema(
  field: FieldSchema,
  adapt: (schema: JsonSchema, field: FieldSchema) => JsonSchema,
): JsonSchema {
  const { kind: _kind, items, properties, additionalProperties, ...standard } = field;
  const schema: JsonSchema = standard;
  if (items) schema.items = toJsonSchema(items, adapt);
  if (properties) schema.properties = mapEntries(properties, (property) => toJsonSchema(property, adapt));
  if (additionalProperties) schema.additionalProperties = toJsonSchema(additionalProperties, adapt);
  else if (properties) schema.additionalProperties = false;
  return adapt(schema, field);
}

/** What ajv checks. Targets and durations are left to their own parsers, whose errors say more. */
export function validationSchema(field: FieldSchema): JsonSchema {
  return toJsonSchema(field, ({ description: _description, ...schema }, { kind }) =>
    kind === "target" || kind === "duration" ? {} : schema,
  );
}
