// The pieces that the schemas of flags and config keys are made of.
import { parseDuration, SnaprefError } from "../../base/index.ts";
import { type Schema, shownValue } from "../../dsl/index.ts";

/** A check that refuses what `holds` is not true of. `wanted` is a phrase such as "a date". */
export function rule(wanted: string, holds: (value: unknown) => boolean, hint?: string): NonNullable<Schema["check"]> {
  return (value) => {
    if (!holds(value)) throw new SnaprefError("usage", `${shownValue(value)} is not ${wanted}`, { hint });
  };
}

export const text: Schema = { type: "string", check: rule("a text", (value) => String(value).trim() !== "") };
export const yesOrNo: Schema = { type: "boolean" };
export const duration: Schema = { check: (value) => parseDuration(String(value)) };

export function wholeNumber(minimum: number, maximum = Number.MAX_SAFE_INTEGER): Schema {
  return { type: "integer", minimum, maximum };
}

export function url(...schemes: string[]): Schema {
  const wanted = `a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}`;
  const holds = (value: string): boolean =>
    URL.canParse(value) && schemes.includes(new URL(value).protocol.slice(0, -1));
  return { type: "string", check: rule(wanted, (value) => holds(String(value))) };
}

export const list = (items: Schema): Schema => ({ type: "array", items });

export function oneOrMore(item: Schema): Schema {
  return { ...item, items: item, ...(item.type && { type: [item.type, "array" as const].flat() }) };
}

/** A map with free keys. */
export const map = (entry: Schema): Schema => ({ type: "object", additionalProperties: entry });

export function keys(properties: Record<string, Schema>, ...required: string[]): Schema {
  return { type: "object", properties, required };
}
