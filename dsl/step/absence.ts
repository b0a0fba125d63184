// A check for absence holds on a page that has not done anything yet, so it needs more care than other checks.
import { isMap, numberOf } from "../../base/index.ts";
import type { Verb } from "./verb.ts";

type Values = Readonly<Record<string, unknown>>;

/** Whether a step checks that something is not on the page. `fields` and `matchers` may still hold variables. */
export function checksAbsence(verb: Verb, fields: Values, matchers: Values = {}): boolean {
  return verb.absence?.(fields, matchers) ?? false;
}

/** Whether any matcher says what the value must not be. */
export function hasNegativeMatcher(matchers: Values): boolean {
  const expected = isMap(matchers.expect) ? Object.keys(matchers.expect) : [];
  return [...Object.keys(matchers), ...expected].some((name) => /^(not(_|$)|at_most$|toBeLessThan)/.test(name));
}

export const byMatcher: NonNullable<Verb["absence"]> = (_, matchers) => hasNegativeMatcher(matchers);

export const byCount: NonNullable<Verb["absence"]> = (_, matchers) => {
  const { toBe, toEqual, toStrictEqual } = isMap(matchers.expect) ? matchers.expect : {};
  return hasNegativeMatcher(matchers) || [matchers.equals, toBe, toEqual, toStrictEqual].some((n) => numberOf(n) === 0);
};
