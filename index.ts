export { SnaprefError, type ErrorClass } from "./base/errors.ts";
export type { Target } from "./dsl/fields.ts";
export { defineVerb, type VerbContext } from "./dsl/verb.ts";
