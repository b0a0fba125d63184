// What a step's own text shows about whether it can fail. It is asked at load, and again once variables are known.
import { collapseSpace, isMap, textOf } from "../../base/index.ts";
import { INNER_KEYS, type Query } from "../../browser/index.ts";
import { isRe2 } from "../matchers/pattern.ts";
import { Mistake, within } from "../schema/mistake.ts";
import { checksAbsence } from "../step/absence.ts";
import { convertKinds } from "../step/convert.ts";
import { fieldsSchema } from "../step/step-keys.ts";
import type { Verb } from "../step/verb.ts";
import { refuseWords } from "./words-as-css.ts";

type Values = Record<string, unknown>;

/** The targets among a step's parsed fields. One that waits for a variable is left out. */
export function targetsOf(verb: Verb, parsed: Values): Query[] {
  const targets: Query[] = [];
  convertKinds(fieldsSchema(verb), parsed, { target: (query) => query && targets.push(query as Query) });
  return targets;
}

export function refuseWordsInAbsenceCheck(verb: Verb, parsed: Values, matchers: Values | undefined): void {
  if (!checksAbsence(verb, parsed, matchers)) return;
  convertKinds(fieldsSchema(verb), parsed, { target: (query) => refuseWords(query as Query | undefined) });
}

export function refuseWordsInCondition(parsed: Values): void {
  for (const [key, query] of Object.entries(parsed)) within([key], () => refuseWords(query as Query | undefined));
}

/** A matcher would see null, which contains nothing and equals nothing. */
export function refuseMatcherWithoutValue(verb: Verb, fields: Values, matchers: Values): void {
  const [name] = Object.keys(matchers);
  if (verb.hasValue !== false || name === undefined) return;
  const isField = Object.values(verb.fields).some(({ kind }) => kind === "typed");
  const target = fields.target ?? fields.selector ?? "body";
  const check = `{ ${isField ? "assert_value" : "assert_text"}: ${JSON.stringify(target)}, ${name}: ${JSON.stringify(matchers[name])} }`;
  const message = `${verb.name} has no value, so ${name} has nothing to check`;
  throw new Mistake([name], message, `check the page in a step of its own, such as ${check}`, true);
}

function emptyMatcherWarnings(matchers: Values, tidy: (text: string) => string = String): string[] {
  const { toContain, toMatch } = isMap(matchers.expect) ? matchers.expect : {};
  const parts = { contains: matchers.contains, regex: matchers.regex, toContain, toMatch };
  return Object.entries(parts)
    .filter(([, part]) => part !== undefined && tidy(textOf(part)) === "")
    .map(([name]) => `${name} is empty, so it holds for every text: to check for no text, write equals: ""`);
}

/** A target is as it was written at load, and parsed when its step runs. */
function emptyFilterWarnings(target: unknown): string[] {
  if (!isMap(target)) return [];
  const text = target.has_text ?? target.hasText;
  return typeof text === "string" && collapseSpace(text) === ""
    ? ["has_text is empty, so it rules out no element"]
    : INNER_KEYS.flatMap((key) => emptyFilterWarnings(target[key]));
}

/** JavaScript reads what it does not know as plain letters, so such a pattern would quietly match nothing. */
function patternWarnings(target: unknown): string[] {
  if (!isMap(target)) return [];
  const patterns = ["name", "text", "label", "placeholder", "testid", "hasText", "hasNotText"].map(
    (key) => target[key],
  );
  const warnings = patterns.flatMap((pattern) => {
    if (!isMap(pattern)) return [];
    const [source, flags] = [textOf(pattern.source), textOf(pattern.flags)];
    const written = `/${source}/${flags}`;
    if (isRe2(source))
      return `${written} is read as JavaScript, as every target's pattern is: write ^ for \\A, $ for \\z, and \\p{L} with the flag u for \\pL or [[:alpha:]]`;
    return /(?<!\\)\\p\{/i.test(source) && !/[uv]/.test(flags) ? `\\p{…} needs the flag u: write ${written}u` : [];
  });
  return [...warnings, ...INNER_KEYS.flatMap((key) => patternWarnings(target[key]))];
}

/** What is probably a slip in a step, though the step may be right. */
export function stepWarnings(verb: Verb, fields: Values, matchers: Values = {}): string[] {
  return [
    ...emptyMatcherWarnings(matchers, verb.matchAs?.startsWith("page-text") ? collapseSpace : String),
    ...targetsOf(verb, fields).flatMap((target) => [...emptyFilterWarnings(target), ...patternWarnings(target)]),
    verb.warning?.(fields, matchers) ?? [],
  ].flat();
}

/** As `stepWarnings`, for a step's `when` as it was written. A variable that is empty there may well be meant. */
export function conditionWarnings(when: Values | undefined): string[] {
  if (!when) return [];
  const warnings = [...emptyMatcherWarnings(when), ...[when.visible, when.hidden].flatMap(emptyFilterWarnings)];
  return warnings.map((warning) => `in when, ${warning}`);
}
