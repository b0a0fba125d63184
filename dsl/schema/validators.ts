import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import type { Ajv, Options, ValidateFunction } from "ajv";
import { builtFile } from "../../base/index.ts";
import { type Schema, validationSchema } from "./json-schema.ts";

/** Written by the build: each built-in schema's validator, under the schema's JSON text. */
export const COMPILED_VALIDATORS = "validators.cjs";
export const AJV_OPTIONS: Options = { allErrors: true, strict: false, messages: false };

const load = createRequire(import.meta.url);
const validators = new WeakMap<Schema, ValidateFunction>();
let compiled: Record<string, ValidateFunction> | undefined;
let ajv: Ajv | undefined;

/** ajv itself is loaded only for a schema that the build did not see: a user's own verb, or an agent's tool. */
export function validatorFor(field: Schema): ValidateFunction {
  let validator = validators.get(field);
  if (!validator) {
    const schema = validationSchema(field);
    const file = builtFile(COMPILED_VALIDATORS);
    compiled ??= existsSync(file) ? (load(file) as Record<string, ValidateFunction>) : {};
    validator =
      compiled[JSON.stringify(schema)] ??
      (ajv ??= new (load("ajv") as typeof import("ajv")).Ajv(AJV_OPTIONS)).compile(schema);
    validators.set(field, validator);
  }
  return validator;
}
