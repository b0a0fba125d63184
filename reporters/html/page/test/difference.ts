// Where two attempts at a test part. The step that failed is often later than the one at which things went wrong.
import { cut } from "../../../../base/index.ts";
import { isFailedRequest, type RequestEntry, STEP_REQUEST } from "../../../../browser/index.ts";
import type { AttemptResult, StepResult, Trace } from "../../../../dsl/index.ts";
import { PASSED_EVIDENCE } from "../../../bounds.ts";
import { headlineOf, outcomeOf } from "../../../results.ts";
import { textsAfter } from "./page-texts.ts";

const LONGEST_TEXT = 80;

export interface Attempted {
  attempt: AttemptResult;
  trace?: Trace;
}

export interface Difference {
  /** The step's index. */
  step: number;
  /** What happened there in each attempt. */
  sides: [string, string];
}

/** Ids, times and tokens differ between any two attempts, and explain nothing. */
const steady = (text: string): string => text.replace(/[\w-]*\d[\w-]*/g, "0");
const pathOf = (url: string): string => url.replace(/^\w+:\/\/[^/]+/, "").replace(/[?#].*/s, "") || url;

function endOf(step: StepResult | undefined): string {
  if (!step) return "did not run it";
  return step.error ? `failed: ${headlineOf(step.error)}` : step.skipped ? "skipped it" : "passed";
}

/** What `one` has to tell of a step and what `other` did in its place, if they differ in one respect. */
type Comparison = (one: Attempted, other: Attempted, index: number) => [string, string] | undefined;

const stepAt = ({ attempt }: Attempted, index: number): StepResult | undefined =>
  attempt.steps.find((step) => step.index === index);

const otherStep: Comparison = (one, other, index) => {
  const [a, b] = [stepAt(one, index), stepAt(other, index)];
  if (!a || !b || (a.verb === b.verb && a.position?.line === b.position?.line)) return undefined;
  return [`ran ${a.title}`, `ran ${b.title}`];
};

/** A pass has no trace under `on-failure`. Its result keeps its last few faults, which are all of them if they are fewer. */
function logOf<Entry>(traced: Entry[] | undefined, kept: Entry[] | undefined): Entry[] | undefined {
  return traced ?? (kept && kept.length < PASSED_EVIDENCE ? kept : undefined);
}

const failedRequest: Comparison = ({ trace }, other, index) => {
  const requests = logOf<RequestEntry & { step?: number }>(other.trace?.requests, other.attempt.evidence?.requests);
  if (!trace || !requests) return undefined;
  for (const request of trace.requests.filter((each) => each.step === index && isFailedRequest(each))) {
    // A step judges the answer to its own request.
    if (request.type === STEP_REQUEST) continue;
    const name = `${request.method} ${pathOf(request.url)}`;
    const twins = requests.filter(({ method, url }) => steady(`${method} ${pathOf(url)}`) === steady(name));
    // A request that the page cancelled is a matter of timing.
    if (twins.some(isFailedRequest) || /ABORTED|cancel/i.test(request.failure ?? "")) continue;
    const twin = twins.find(({ step = index }) => step >= index) ?? twins[0];
    if (twin) return [`got ${outcomeOf(request)} for ${name}`, `got ${outcomeOf(twin)}`];
    if (/^(Fetch|XHR|Document|Script)$/.test(request.type))
      return [`got ${outcomeOf(request)} for ${name}`, other.trace ? "made no such request" : "had no such failure"];
  }
  return undefined;
};

const consoleError: Comparison = ({ trace }, other, index) => {
  const logged = logOf(other.trace?.console, other.attempt.evidence?.console);
  if (!trace || !logged) return undefined;
  const known = new Set(logged.map(({ text }) => steady(text)));
  const entry = trace.console.find(
    ({ step, level, kind, text }) => step === index && level === "error" && kind !== "log" && !known.has(steady(text)),
  );
  return entry && [`logged ${entry.text.split("\n")[0]}`, "logged no such error"];
};

const otherPage: Comparison = (one, other, index) => {
  const pathsFrom = ({ trace }: Attempted): string[] =>
    (trace?.steps ?? [])
      .filter((step) => step.index >= index)
      .flatMap(({ after }) => trace?.pages[after ?? -1]?.url ?? [])
      .map(pathOf);
  const [[a], [b, ...later]] = [pathsFrom(one), pathsFrom(other)];
  const isSame = (path: string): boolean => steady(path) === steady(a ?? "");
  // One attempt may only be a moment ahead of the other.
  if (!a || !b || isSame(b) || later.slice(0, 1).some(isSame) || pathsFrom(one)[1] === b) return undefined;
  return [`was at ${a}`, `was at ${b}`];
};

const otherEnd: Comparison = (one, other, index) => {
  const [a, b] = [endOf(stepAt(one, index)), endOf(stepAt(other, index))];
  return a === b ? undefined : [a, b];
};

/** The first text that came before step `end` and was still there after it, and that `other` had not had by then. */
function lastingText(one: Trace, other: Trace, end: number): { step: number; text: string } | undefined {
  const [own, others] = [textsAfter(one), textsAfter(other)];
  const indexes = one.steps.map(({ index }) => index).filter((index) => index < end);
  if (!others(end)) return undefined;
  const shared = new Set([...new Set([...indexes, end].flatMap((index) => others(index) ?? []))].map(steady));
  const lasting = new Set(own(end)?.filter((text) => !shared.has(steady(text))));
  for (const step of lasting.size > 0 ? indexes : []) {
    const text = own(step)?.find((each) => lasting.has(each));
    if (text) return { step, text };
  }
  return undefined;
}

function otherText({ trace: a }: Attempted, { trace: b }: Attempted, end: number): Difference | undefined {
  if (!a || !b) return undefined;
  const [first, second] = [lastingText(a, b, end), lastingText(b, a, end)];
  const step = Math.min(first?.step ?? end, second?.step ?? end);
  const told = (side: typeof first): string =>
    side?.step === step ? `had the text “${cut(side.text, LONGEST_TEXT)}”` : "had no such text";
  return step < end ? { step, sides: [told(first), told(second)] } : undefined;
}

export function firstDifference(a: Attempted, b: Attempted): Difference | undefined {
  const indexes = new Set([...a.attempt.steps, ...b.attempt.steps].map(({ index }) => index));
  for (const step of [...indexes].sort((x, y) => x - y)) {
    for (const compare of [otherStep, failedRequest, consoleError, otherPage]) {
      const sides = compare(a, b, step);
      if (sides) return { step, sides };
      const swapped = compare(b, a, step);
      if (swapped) return { step, sides: [swapped[1], swapped[0]] };
    }
    const sides = otherEnd(a, b, step);
    // Pages often differ in harmless ways, so their texts count only when nothing else explains the outcome.
    if (sides) return otherText(a, b, step) ?? { step, sides };
  }
  return undefined;
}
