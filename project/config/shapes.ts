// Checks for the values of a config or a flag. A config holds functions and patterns, which a JSON Schema cannot describe.
import { SnaprefError } from "../../base/errors.ts";
import { isMap } from "../../base/plain-data.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import { cut, quote } from "../../base/text.ts";
import { parseDuration } from "../../base/time/duration.ts";
import { Mistake, suggestion } from "../../dsl/schema/mistake.ts";

export type KeyPath = (string | number)[];

export interface Problem {
  at: KeyPath;
  /** Follows the name of the key or flag: `must be a text, not 3`. */
  message: string;
  hint?: string;
}

/** What is wrong with a value. */
export type Shape = (value: unknown, at: KeyPath) => Problem[];

function describe(value: unknown): string {
  if (typeof value === "string") return quote(cut(new Redactor().url(value), 60));
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "a list";
  return isMap(value) ? "an object" : String(value);
}

export function rule(wanted: string, holds: (value: unknown) => boolean, hint?: string): Shape {
  return (value, at) => (holds(value) ? [] : [{ at, message: `must be ${wanted}, not ${describe(value)}`, hint }]);
}

export const text: Shape = rule("a text", (value) => typeof value === "string" && value.trim() !== "");
export const yesOrNo: Shape = rule("true or false", (value) => typeof value === "boolean");

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): Shape {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  return rule(
    `a whole number ${range}`,
    (value) => typeof value === "number" && Number.isInteger(value) && value >= least && value <= most,
  );
}

export function url(...schemes: string[]): Shape {
  return rule(
    `a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}`,
    (value) =>
      typeof value === "string" && URL.canParse(value) && schemes.includes(new URL(value).protocol.slice(0, -1)),
  );
}

export function oneOf(choices: readonly string[]): Shape {
  return (value, at) =>
    choices.some((choice) => choice === value)
      ? []
      : [{ at, message: `cannot be ${describe(value)}`, hint: suggestion(String(value), choices) }];
}

/** Whatever `parse` accepts without throwing. */
export function parsedBy(parse: (value: unknown) => unknown): Shape {
  return (value, at) => {
    try {
      parse(value);
      return [];
    } catch (thrown) {
      const { message, details } = SnaprefError.from(thrown);
      const inner = thrown instanceof Mistake ? thrown.path : [];
      return [{ at: [...at, ...inner], message: `is wrong: ${message}`, hint: details.hint }];
    }
  };
}

export const duration: Shape = parsedBy((value) => parseDuration(String(value)));

/** What can be sent to a worker thread. */
export const plainData: Shape = (value, at) => {
  if (Array.isArray(value)) return list(plainData)(value, at);
  if (isMap(value)) return map(plainData)(value, at);
  return rule("a text, number, list or object", () => !["function", "symbol", "bigint"].includes(typeof value))(
    value,
    at,
  );
};

export function list(item: Shape): Shape {
  return (value, at) =>
    Array.isArray(value)
      ? value.flatMap((entry, index) => item(entry, [...at, index]))
      : rule("a list", () => false)(value, at);
}

export function oneOrMore(item: Shape): Shape {
  return (value, at) => (Array.isArray(value) ? list(item) : item)(value, at);
}

/** A map with free keys. An entry that is `undefined`, as an unset environment variable gives, counts as absent. */
export function map(entry: Shape): Shape {
  return (value, at) =>
    isMap(value)
      ? Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : entry(item, [...at, key])))
      : rule("an object", () => false)(value, at);
}

export function keys(known: Record<string, Shape>, ...required: string[]): Shape {
  const entries = map((item, at) => {
    const key = String(at.at(-1));
    const shape = Object.hasOwn(known, key) ? known[key] : undefined;
    return shape?.(item, at) ?? [{ at, message: "is not a known key", hint: suggestion(key, Object.keys(known)) }];
  });
  return (value, at) => {
    const problems = entries(value, at);
    if (problems.length > 0 || !isMap(value)) return problems;
    return required.filter((key) => value[key] === undefined).map((key) => ({ at, message: `needs the key ${key}` }));
  };
}
