import { entryOf, escapeRegExp, mapEntries, textOf } from "../../base/index.ts";
import { coerce } from "../schema/coerce.ts";
import type { FieldSchema } from "../schema/fields.ts";
import { asJson, asWritten, EMPTY, Literal } from "../schema/literal.ts";
import { Mistake, within } from "../schema/mistake.ts";
import { validate } from "../schema/validate.ts";
import { PENDING, unlessPending } from "../step/convert.ts";
import { MATCHER_FIELDS, MATCHERS_SCHEMA } from "../step/step-keys.ts";
import type { Verb } from "../step/verb.ts";
import { isWholeVariable, NO_SUBSTITUTION, type Substitution } from "../variables/substitution.ts";
import { readExpectations } from "./expect.ts";
import { compilePattern } from "./pattern.ts";

/** Matchers as plain data, checked. With `PENDING` their variables stay; with any other substitution they are put in. */
export function readMatchers(
  written: Record<string, unknown>,
  substitution: Substitution,
  matchAs?: Verb["matchAs"],
): Record<string, unknown> {
  const variablesPending = substitution === PENDING;
  const now = variablesPending ? NO_SUBSTITUTION : substitution;
  const matchers = mapEntries(written, (value, name) => {
    if (value === EMPTY) throw new Mistake([name], `${name} has no value`, 'give it one; an empty text is ""', true);
    if (name === "regex" && typeof value === "string" && !isWholeVariable(value)) return now.text(value, escapeRegExp);
    // `equals: 1.10` keeps its spelling for page text; a number is compared with what it spells.
    const keepsSpelling = value instanceof Literal || (matchAs === "page-texts" && name !== "expect");
    const plain = keepsSpelling ? asWritten(value) : asJson(value);
    return coerce(entryOf<FieldSchema>(MATCHER_FIELDS, name) ?? {}, plain, now);
  });
  validate(MATCHERS_SCHEMA, matchers, { owner: "the matchers", variablesPending });
  const known = (value: unknown): unknown => (variablesPending ? PENDING.value(value) : value);
  if ("regex" in matchers) unlessPending(() => within(["regex"], () => compilePattern(textOf(known(matchers.regex)))));
  if ("expect" in matchers) unlessPending(() => within(["expect"], () => readExpectations(known(matchers.expect))));
  return matchers;
}
