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

/** Whether the matchers ask for no text or no attribute. */
function expectsNothing(matchers: Values): boolean {
  const { toBe, toEqual, toStrictEqual, toHaveLength, toBeNull, toBeFalsy } = isMap(matchers.expect)
    ? matchers.expect
    : {};
  const isEmpty = (wanted: unknown): boolean => wanted === "" || wanted === null || wanted === "null";
  return (
    [matchers.equals, toBe, toEqual, toStrictEqual].some(isEmpty) ||
    numberOf(toHaveLength) === 0 ||
    Boolean(toBeNull ?? toBeFalsy)
  );
}

export const byMatcher: NonNullable<Verb["absence"]> = (_, matchers) =>
  hasNegativeMatcher(matchers) || expectsNothing(matchers);

export const byCount: NonNullable<Verb["absence"]> = (_, matchers) => {
  const { toBe, toEqual, toStrictEqual } = isMap(matchers.expect) ? matchers.expect : {};
  return byMatcher({}, matchers) || [matchers.equals, toBe, toEqual, toStrictEqual].some((n) => numberOf(n) === 0);
};
