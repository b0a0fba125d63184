import { collapseSpace, isMap, numberOf, quote, textOf } from "../../base/index.ts";
import { INNER_KEYS, type Query, REF_PATTERN, ROLES, STATE_KEYS } from "../../browser/index.ts";
import { Mistake, suggestion, unknownStepKey, within } from "../schema/mistake.ts";
import { isWholeVariable, NO_SUBSTITUTION } from "../variables/substitution.ts";
import {
  parseCssOrRef,
  parseImpliedCss,
  parseNamedTarget,
  parseTargetText,
  parseTextPattern,
  type TargetReading,
} from "./parse-text.ts";

type KeyReader = (written: unknown, reading: TargetReading) => Query;

const pattern =
  (key: keyof Query): KeyReader =>
  (written, { substitution }) => ({ [key]: parseTextPattern(scalarText(written), substitution) });

const yesOrNo =
  (name: string, key: keyof Query): KeyReader =>
  (written, { substitution }) => {
    const text = textOf(substitution.value(written)).toLowerCase();
    if (text === "true" || text === "false") return { [key]: text === "true" };
    throw new Mistake([], `${name} must be true or false`);
  };

const FINDING_KEYS: Record<string, KeyReader> = {
  role(written, { substitution }) {
    const role = substitution.text(scalarText(written));
    if (ROLES.has(role)) return { role };
    throw new Mistake([], `${quote(role)} is not an ARIA role`, suggestion(role, [...ROLES]));
  },
  name: pattern("name"),
  text: pattern("text"),
  label: pattern("label"),
  placeholder: pattern("placeholder"),
  testid: pattern("testid"),
  xpath: (written, { substitution }) => ({ xpath: substitution.text(scalarText(written)) }),
  css: (written, { substitution }) => parseCssOrRef(scalarText(written), substitution),
  ref(written, { substitution }) {
    const ref = substitution.text(scalarText(written));
    if (REF_PATTERN.test(ref)) return { ref };
    throw new Mistake([], `${quote(ref)} is not a ref`, "copy one from a snapshot: it looks like sr-0123456789ab:e3");
  },
};
const NARROWING_KEYS: Record<string, KeyReader> = {
  has_text: pattern("hasText"),
  has_not_text(written, { substitution }) {
    const hasNotText = parseTextPattern(scalarText(written), substitution);
    if (typeof hasNotText !== "string" || collapseSpace(hasNotText) !== "") return { hasNotText };
    throw new Mistake(
      [],
      "has_not_text is empty, so it rules out every element",
      "for an element with no text, write /./",
    );
  },
  level(written, { substitution }) {
    const level = numberOf(substitution.value(written)) ?? 0;
    if (Number.isInteger(level) && level > 0) return { level };
    throw new Mistake([], "level must be a whole number from 1", "an <h2> has level 2");
  },
  ...Object.fromEntries(STATE_KEYS.map((key) => [key, yesOrNo(key, key)])),
  ...Object.fromEntries(
    INNER_KEYS.map((key): [string, KeyReader] => [
      key,
      (written, reading) => ({ [key]: parseTarget(written, reading) }),
    ]),
  ),
  nth(written, { substitution }) {
    const nth = numberOf(substitution.value(written));
    if (Number.isInteger(nth)) return { nth };
    throw new Mistake([], "nth must be a whole number", "0 is the first match and -1 the last");
  },
  include_hidden: yesOrNo("include_hidden", "includeHidden"),
};
const MAP_KEYS = { ...FINDING_KEYS, ...NARROWING_KEYS };
export const TARGET_KEYS: readonly string[] = Object.keys(MAP_KEYS);
const AS_IS: TargetReading = { substitution: NO_SUBSTITUTION, live: true };

/** A target in its text or map form. Variables are put in after parsing, so a value never changes the target's shape. */
export function parseTarget(written: unknown, reading: TargetReading = AS_IS): Query {
  if (isMap(written)) return parseMap(written, reading);
  const text = scalarText(written).trim();
  if (reading.substitution === NO_SUBSTITUTION || !isWholeVariable(text)) return parseTargetText(text, reading);
  return parseTarget(reading.substitution.value(text), { ...reading, substitution: NO_SUBSTITUTION });
}

/** The field `selector`: CSS or a ref, of which the first match wins. */
export function parseSelector(written: unknown, reading: TargetReading = AS_IS): Query {
  const text = scalarText(written).trim();
  const query = parseNamedTarget(text, reading) ?? parseImpliedCss(text, reading.substitution);
  return query.css === undefined ? query : { ...query, firstMatch: true };
}

function parseMap(written: Record<string, unknown>, reading: TargetReading): Query {
  const keys = Object.keys(written).filter((key) => written[key] !== undefined);
  const stray = keys.find((key) => !Object.hasOwn(MAP_KEYS, key));
  if (stray !== undefined) throw unknownStepKey([stray], "key of a target", TARGET_KEYS);
  if (keys.every((key) => Object.hasOwn(NARROWING_KEYS, key))) {
    throw new Mistake(
      [],
      "the target does not say what to find",
      "add role, text, label, placeholder, testid, xpath or css",
    );
  }
  const query: Query = {};
  for (const key of keys)
    Object.assign(
      query,
      within([key], () => MAP_KEYS[key]?.(written[key], reading)),
    );
  if (query.ref && keys.length > 1)
    throw new Mistake(
      [],
      "a ref names one element and takes no other key",
      "remove the other keys, or put the ref under within",
    );
  return query;
}

function scalarText(written: unknown): string {
  if (Array.isArray(written)) {
    throw new Mistake(
      [],
      "a target is a text or a map, not a list",
      `put CSS that starts with a bracket in quotes: '[${written.map(textOf).join(", ")}]'`,
    );
  }
  if (written === null || written === undefined || typeof written === "object")
    throw new Mistake([], "a text is needed here");
  return textOf(written);
}
