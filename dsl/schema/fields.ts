import type { Query } from "../../browser/index.ts";

/**
 * What a field means beyond its JSON type. The engine converts, authorises and masks by it:
 * - `target`: a text or map, given to the verb as a Query. A field named `target` may also be written `selector`.
 * - `xpath`: a text that the verb uses as a target.
 * - `duration`: given to the verb in milliseconds.
 * - `url`: resolved against the base URL and checked against the origin list.
 * - `input-path`, `output-path`: made absolute, from the folder of the file that holds the step, and authorised.
 * - `code`: page JavaScript, in which unknown `${…}` is left alone.
 * - `typed`: text for the page, kept out of audit lines and telemetry.
 * - `secret`: masked in every output.
 * - `variables`: a map of variables, whose numbers stay as written (`1.10`).
 */
export type FieldKind =
  "target" | "xpath" | "duration" | "url" | "input-path" | "output-path" | "code" | "typed" | "secret" | "variables";

/** The JSON Schema of one field. A list also accepts a single item. With no `type`, any JSON value. */
export interface FieldSchema {
  readonly type?: "string" | "number" | "integer" | "boolean" | "array" | "object";
  readonly kind?: FieldKind;
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly items?: FieldSchema;
  readonly properties?: Fields;
  readonly required?: readonly string[];
  /** A text may stand in place of this map. */
  readonly orText?: boolean;
  /** The schema of a map's values, when its keys are free. */
  readonly additionalProperties?: FieldSchema;
}
export type Fields = Readonly<Record<string, FieldSchema>>;

/** A target in its map form. */
export interface TargetMap {
  role?: string;
  name?: string;
  text?: string;
  label?: string;
  placeholder?: string;
  testid?: string;
  xpath?: string;
  css?: string;
  ref?: string;
  has_text?: string;
  has_not_text?: string;
  level?: number;
  checked?: boolean;
  pressed?: boolean;
  selected?: boolean;
  expanded?: boolean;
  disabled?: boolean;
  within?: Target;
  has?: Target;
  near?: Target;
  nth?: number;
  include_hidden?: boolean;
}
export type Target = string | TargetMap;

/** `written` is a value as a caller gives it; `converted` is what the verb's `run` receives. */
type Form = "written" | "converted";

type FieldValue<S, At extends Form> = S extends { kind: "target" }
  ? At extends "written"
    ? Target
    : Query
  : S extends { kind: "duration" }
    ? At extends "written"
      ? string
      : number
    : S extends { enum: readonly (infer Choice)[] }
      ? Choice
      : S extends { type: "string" }
        ? string
        : S extends { type: "number" | "integer" }
          ? number
          : S extends { type: "boolean" }
            ? boolean
            : S extends { items: infer Item }
              ? FieldValue<Item, At>[] | (At extends "written" ? FieldValue<Item, At> : never)
              : S extends { properties: infer Properties }
                ? | FieldValues<Properties, S extends { required: readonly (infer Name)[] } ? Name : never, At>
                  | (S extends { orText: true } ? string : never)
                : S extends { additionalProperties: infer Value }
                  ? Record<string, FieldValue<Value, At>>
                  : unknown;

/** The static type of a verb's fields. */
export type FieldValues<F, Required, At extends Form = "converted"> = {
  -readonly [Name in keyof F as Name extends Required ? Name : never]: FieldValue<F[Name], At>;
} & {
  -readonly [Name in keyof F as Name extends Required ? never : Name]?: FieldValue<F[Name], At>;
};
