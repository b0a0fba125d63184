import { isDeepStrictEqual } from "node:util";
import {
  collapseSpace,
  type Deadline,
  isMap,
  matchWithin,
  numberOf,
  type Redactor,
  SnaprefError,
  textOf,
} from "../../base/index.ts";
import type { StepResult } from "../results/result.ts";
import type { Verb } from "../step/verb.ts";
import { pick, pickHint } from "../variables/pick.ts";
import { readExpectations, unmetExpectation } from "./expect.ts";
import { compilePattern } from "./pattern.ts";
import { judgesItems, listFailure } from "./text-lists.ts";

/** What a step asks of its value. */
export interface Check {
  pick?: string;
  matchers?: Record<string, unknown>;
  matchAs?: Verb["matchAs"];
  laterKeys?: Verb["laterKeys"];
  /** A regular expression is stopped when this ends. */
  deadline?: Deadline;
  /** What errors call the value, when nothing is picked from it. */
  subject?: string;
}

export interface Judgement {
  /** After `pick`; undefined if that found nothing. */
  value: unknown;
  assert?: StepResult["assert"];
  /** The matchers that held before the one in `assert`. */
  alsoMatched?: StepResult["also_matched"];
  error?: SnaprefError;
}

interface Subject {
  value: unknown;
  /** How long a regular expression may run. */
  patternMs: number;
  /** Every text that the value matches by. */
  texts: string[];
  /** Set for a list of page texts. */
  items?: string[];
  /** An expected value as text, tidied as the subject was. */
  tidy: (expected: unknown) => string;
}

function equals({ value, texts, tidy }: Subject, expected: unknown): boolean {
  if (typeof value === "number") return value === numberOf(expected) || texts.includes(tidy(expected));
  if (value === null) return tidy(expected) === "null" || expected === null;
  if (typeof value === "boolean") return String(value) === tidy(expected).toLowerCase();
  return texts.includes(tidy(expected)) || isDeepStrictEqual(value, expected);
}

function contains({ value, texts, tidy }: Subject, expected: unknown): boolean {
  const part = tidy(expected);
  // Inside a list or map, a text's quotes and line breaks are escaped.
  const forms = typeof value === "object" ? [part, JSON.stringify(part).slice(1, -1)] : [part];
  if (Array.isArray(value) && value.some((item) => isDeepStrictEqual(item, expected))) return true;
  return texts.some((text) => forms.some((form) => text.includes(form)));
}

/** A list counts as its length. What is no number fails every comparison. */
const amount = ({ value }: Subject): number => (Array.isArray(value) ? value.length : (numberOf(value) ?? Number.NaN));

const MATCHERS: Record<string, { failure: string; holds: (subject: Subject, expected: unknown) => boolean }> = {
  equals: { failure: "does not equal what was expected", holds: equals },
  not_equals: { failure: "equals what it must not", holds: (subject, expected) => !equals(subject, expected) },
  contains: { failure: "does not contain what was expected", holds: contains },
  not_contains: { failure: "contains what it must not", holds: (subject, expected) => !contains(subject, expected) },
  regex: {
    failure: "does not match the pattern",
    holds({ texts, patternMs }, expected) {
      const pattern = compilePattern(textOf(expected));
      return matchWithin(patternMs, () => texts.some((text) => pattern.test(text)));
    },
  },
  at_least: {
    failure: "is below the least allowed",
    holds: (subject, expected) => amount(subject) >= Number(expected),
  },
  at_most: { failure: "is above the most allowed", holds: (subject, expected) => amount(subject) <= Number(expected) },
};

/** Applies `pick`, then every matcher. The judgement describes the first that fails, or else the last. */
export async function judge(whole: unknown, check: Check, redactor: Redactor): Promise<Judgement> {
  // Only a list or map is masked here, by its keys. Texts are masked with the finished result.
  const show = (value: unknown): string => textOf(typeof value === "object" ? redactor.value(value) : value);
  const picked = pick(whole ?? null, check.pick ?? "");
  if (!picked.found) {
    const details = { mode: "pick", expected: `a value at ${check.pick}`, actual: show(picked.value) };
    const error = new SnaprefError("assertion", `pick ${check.pick} finds no "${picked.key}"`, {
      ...details,
      hint: pickHint(picked),
    });
    return { value: undefined, assert: { ok: false, ...details }, error };
  }
  const judgement: Judgement = { value: picked.value };
  if (!check.matchers) return judgement;

  const seen = check.pick ? picked.value : withoutLaterKeys(picked.value, check);
  const subject = { ...subjectOf(seen, check.matchAs), patternMs: check.deadline?.remainingMs ?? Infinity };
  const actual = show(subject.value);
  const noun = check.pick ?? check.subject ?? (check.matchAs === "page-text" ? "the text" : "the value");
  for (const [mode, wanted] of Object.entries(check.matchers)) {
    const failure = await failureOf(mode, wanted, subject, redactor);
    const details = { mode, expected: show(wanted), actual };
    if (judgement.assert)
      (judgement.alsoMatched ??= []).push({ mode: judgement.assert.mode, expected: judgement.assert.expected });
    judgement.assert = { ok: failure === undefined, ...details };
    if (failure !== undefined)
      return { ...judgement, error: new SnaprefError("assertion", `${noun} ${failure}`, details) };
  }
  return judgement;
}

/** So `contains` on a whole request, written before it had a `response`, is not met by what the server answered. */
function withoutLaterKeys(value: unknown, { laterKeys, matchers = {} }: Check): unknown {
  if (!laterKeys || !isMap(value)) return value;
  const written = textOf(Object.values(matchers).filter((wanted) => typeof wanted === "object"));
  const isSeen = (key: string): boolean => !laterKeys.includes(key) || new RegExp(`"${key}[".]`).test(written);
  return Object.fromEntries(Object.entries(value).filter(([key]) => isSeen(key)));
}

function subjectOf(value: unknown, matchAs: Verb["matchAs"]): Omit<Subject, "patternMs"> {
  if (Array.isArray(value) && matchAs === "page-texts")
    return { value, items: value.map(textOf), texts: [textOf(value)], tidy: textOf };
  if (typeof value === "string" && (matchAs === "page-text" || matchAs === "page-texts")) {
    const text = collapseSpace(value);
    return { value: text, texts: [text], tidy: (expected) => collapseSpace(textOf(expected)) };
  }
  if (value === null && matchAs === "text-or-absent") return { value, texts: [], tidy: textOf };
  const texts = typeof value === "string" && matchAs === "json" ? [value, JSON.stringify(value)] : [textOf(value)];
  return { value, texts, tidy: textOf };
}

async function failureOf(
  mode: string,
  wanted: unknown,
  subject: Subject,
  redactor: Redactor,
): Promise<string | undefined> {
  if (subject.items && judgesItems(mode))
    return listFailure(mode, subject.items, wanted, (text) => redactor.text(text));
  const matcher = MATCHERS[mode];
  if (matcher) {
    if (matcher.holds(subject, wanted)) return undefined;
    return mode.startsWith("at_") && Number.isNaN(amount(subject)) ? "is not a number" : matcher.failure;
  }
  for (const expectation of readExpectations(wanted)) {
    if ((await unmetExpectation(expectation, subject.value, subject.patternMs)) === undefined) continue;
    // The package shortens and splits texts, after which a secret could not be recognised: it explains masked copies.
    const args = expectation.args.map((argument) => redactor.value(argument));
    const difference = await unmetExpectation(
      { ...expectation, args },
      redactor.value(subject.value),
      subject.patternMs,
    );
    return `fails ${expectation.negated ? "not." : ""}${expectation.name}${difference ? `\n${difference}` : ""}`;
  }
  return undefined;
}
