// The matchers of the `expect` package, which is loaded only by a step that uses one.
import { stripVTControlCharacters } from "node:util";
import { isMap, matchWithin, messageOf, numberOf } from "../../base/index.ts";
import { Mistake, unknownKey, within } from "../schema/mistake.ts";

const WITHOUT_ARGUMENT = ["toBeDefined", "toBeFalsy", "toBeNaN", "toBeNull", "toBeTruthy", "toBeUndefined"];
const WITH_TWO_ARGUMENTS = ["toBeCloseTo", "toHaveProperty"];
const WITH_NUMBER = [
  "toBeCloseTo",
  "toBeGreaterThan",
  "toBeGreaterThanOrEqual",
  "toBeLessThan",
  "toBeLessThanOrEqual",
  "toHaveLength",
];

/** Those that apply to plain data; the others need functions or mocks. */
export const EXPECT_MATCHERS: readonly string[] = [
  ...new Set([
    "toBe",
    "toContain",
    "toContainEqual",
    "toEqual",
    "toMatch",
    "toMatchObject",
    "toStrictEqual",
    ...WITHOUT_ARGUMENT,
    ...WITH_TWO_ARGUMENTS,
    ...WITH_NUMBER,
  ]),
].sort();

export interface Expectation {
  name: string;
  negated: boolean;
  args: unknown[];
}

/** Reads `{ toEqual: 1, not: { toBeNull: true } }`. */
export function readExpectations(written: unknown, negated = false): Expectation[] {
  if (!isMap(written) || Object.keys(written).length === 0) {
    throw new Mistake([], "expect takes a map of matchers", "write it like expect: { toMatchObject: { id: 7 } }");
  }
  return Object.entries(written).flatMap(([name, value]): Expectation[] => {
    if (name === "not") return within([name], () => readExpectations(value, !negated));
    if (!EXPECT_MATCHERS.includes(name)) throw unknownKey([name], "matcher of expect", [...EXPECT_MATCHERS, "not"]);
    if (WITHOUT_ARGUMENT.includes(name)) return [{ name, negated: value === false ? !negated : negated, args: [] }];
    if (WITH_TWO_ARGUMENTS.includes(name) && Array.isArray(value)) return [{ name, negated, args: value }];
    return [{ name, negated, args: [WITH_NUMBER.includes(name) ? (numberOf(value) ?? value) : value] }];
  });
}

/** The package's own account of why the expectation does not hold, or undefined if it does. */
export async function unmetExpectation(
  { name, negated, args }: Expectation,
  actual: unknown,
  patternMs: number,
): Promise<string | undefined> {
  const { expect } = await import("expect");
  const matchers = negated ? expect(actual).not : expect(actual);
  const [, source, flags] = (name === "toMatch" && /^\/(.+)\/([imsu]*)$/s.exec(String(args[0]))) || [];
  const apply = (): string | undefined => {
    try {
      Reflect.apply(Reflect.get(matchers, name), matchers, source === undefined ? args : [new RegExp(source, flags)]);
      return undefined;
    } catch (error) {
      // The first line only repeats the call.
      return stripVTControlCharacters(messageOf(error))
        .replace(/^expect\(.*\n+/, "")
        .replace(/\n{2,}/g, "\n");
    }
  };
  return source === undefined ? apply() : matchWithin(patternMs, apply);
}
