// Gives each written value the type that its field asks for. What does not fit is left for validation to explain.
import { entryOf, isMap, numberOf } from "../../base/index.ts";
import { isWholeVariable, NO_SUBSTITUTION, type Substitution } from "../variables/substitution.ts";
import type { FieldSchema } from "./fields.ts";
import { asJson, asWritten, EMPTY, isNothing, Literal } from "./literal.ts";

const BOOLEANS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };

export function schemaOfEntry(schema: FieldSchema, key: string): FieldSchema | undefined {
  return entryOf(schema.properties, key) ?? schema.additionalProperties;
}

/** Whether a field counts as left out. In a text, YAML's `null` is four letters; in free data it is a value. */
export function isLeftOut(schema: FieldSchema, written: unknown): boolean {
  // Go SnapRef writes an empty text for a choice that is not made, as in `on_error: ""`.
  if (written === "" && schema.enum) return !schema.enum.includes("");
  if (!isNothing(written)) return false;
  if (!schema.type && !schema.kind) return written === undefined;
  const isFreeText =
    (schema.items ?? schema).type === "string" &&
    !schema.enum &&
    [undefined, "typed", "secret"].includes((schema.items ?? schema).kind);
  return !(isFreeText && written instanceof Literal && written !== EMPTY);
}

export function coerce(schema: FieldSchema, written: unknown, substitution: Substitution = NO_SUBSTITUTION): unknown {
  if (schema.orText && !isMap(written) && !Array.isArray(written))
    return coerce({ type: "string" }, written, substitution);
  // A target takes its variables while it is parsed.
  if (schema.kind === "target") return asWritten(written);
  if (typeof written === "string" && substitution !== NO_SUBSTITUTION && schema.type !== "array") {
    if (schema.kind === "code") return substitution.code(written);
    return coerce(schema, schema.type === "string" ? substitution.text(written) : substitution.value(written));
  }
  if (schema.kind === "duration" || schema.kind === "variables") return substitution.value(asWritten(written));
  if (schema.type === "array") {
    const { items = {} } = schema;
    return (Array.isArray(written) ? written : [written]).flatMap((item) => {
      // An item that is one whole `${name}` may turn out to be a list of items.
      const whole =
        typeof item === "string" && isWholeVariable(item) && items.type !== "array" && items.kind !== "code";
      const value = whole ? substitution.value(item) : undefined;
      return Array.isArray(value) ? value.map((part) => coerce(items, part)) : [coerce(items, item, substitution)];
    });
  }
  if (isMap(written) && (schema.properties ?? schema.additionalProperties))
    return coerceMap(schema, written, substitution);
  if (!schema.type || (typeof written === "object" && !(written instanceof Literal)))
    return substitution.value(asJson(written));
  return coerceScalar(schema, written);
}

export function coerceMap(
  schema: FieldSchema,
  written: Record<string, unknown>,
  substitution: Substitution = NO_SUBSTITUTION,
): Record<string, unknown> {
  const entries: [string, unknown][] = [];
  for (const key of Object.keys(written)) {
    const field = schemaOfEntry(schema, key) ?? {};
    if (!isLeftOut(field, written[key]))
      entries.push([substitution.text(key), coerce(field, written[key], substitution)]);
  }
  return Object.fromEntries(entries);
}

function coerceScalar({ type }: FieldSchema, written: unknown): unknown {
  const text = written instanceof Literal ? written.text : String(written);
  if (type === "string") return text;
  if (type === "boolean") return entryOf(BOOLEANS, text.toLowerCase()) ?? asWritten(written);
  return (type === "object" ? undefined : numberOf(text)) ?? asWritten(written);
}
