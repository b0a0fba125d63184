// The one way that any front end runs steps, and the one place that decides whether they go on after a failure.
import { limitError, SnaprefError } from "../../base/index.ts";
import type { Step } from "../playbook/playbook.ts";
import type { StepResult } from "../results/result.ts";
import { runsParts } from "../step/verb.ts";
import type { Call } from "./call.ts";
import type { Outcome } from "./observer.ts";
import { foreseeActions } from "./page-work.ts";
import { mayPassLater } from "./retry.ts";
import { openRecord } from "./step-log.ts";
import { StepRun } from "./step-run.ts";

/** Runs steps in order until one stops them. Returns that one's outcome, or else the first failure that let them go on. */
export async function runSteps(
  steps: readonly Step[],
  call: Call,
  onOutcome?: (outcome: Outcome) => void,
): Promise<Outcome | undefined> {
  let failed: Outcome | undefined;
  foreseeActions(steps, call.session.verbs);
  for (const step of steps) {
    const outcome = await runStep(step, call);
    onOutcome?.(outcome);
    if (outcome.stops) return outcome;
    if (outcome.error) failed ??= outcome;
  }
  return failed;
}

/** Runs and records one step, for a front end that gets its steps one at a time. A failure is in the outcome, never thrown. */
export async function runStep(step: Step, call: Call): Promise<Outcome> {
  const outcome = await (call.trail?.take(step, call, { run: runAndRecord, fail: recordFailure }) ??
    runAndRecord(step, call));
  if (outcome.error && call.try) call.try.failure = outcome;
  return outcome;
}

async function runAndRecord(step: Step, call: Call): Promise<Outcome> {
  const [startedAt, began] = [new Date(), performance.now()];
  const run = new StepRun(step, call, { runStep, runSteps });
  const { limits } = call.settings;
  // Teardown still runs after the steps have reached the limit.
  const isOverLimit = call.log.length >= limits.maxSteps * (call.teardown ? 2 : 1);
  const stops = (): boolean => !run.goesOn || isOverLimit || call.parent.reason !== undefined;
  let value: unknown;
  let error: SnaprefError | undefined;
  let hasPerformed = false;
  try {
    if (isOverLimit) throw limitError("maxSteps", limits, `this is step ${call.log.length + 1}`);
    value = await run.perform();
    hasPerformed = true;
    if (!run.record.skipped) for (const observer of call.observers) await observer.checkStep?.(call);
  } catch (thrown) {
    error = SnaprefError.from(thrown);
  }
  // A verb may catch the error of a file that it includes, or fail in its own way afterwards.
  const { failedPart } = run;
  const hasParts = run.ready !== undefined && runsParts(run.ready.verb);
  if (failedPart && (error ? error === failedPart.error : hasParts))
    return { ...failedPart, stops: failedPart.stops && stops() };

  const { user, ready, record: notes } = run;
  const outcome = { step, value, user, ready, notes, stops: error !== undefined && stops() };
  // An observer's failure, such as an uncaught error in the page, is not undone by a try that goes better.
  const isObserved = hasPerformed && error !== undefined;
  error ??= run.innerError;
  const isForgiven = error && call.try?.forgives(error, !isObserved && mayPassLater(error, call, ready?.verb.isUsers));
  const timing = { started_at: startedAt.toISOString(), duration_ms: Math.round(performance.now() - began) };
  if (error && ready && !hasPerformed && !isForgiven)
    for (const observer of call.observers) await observer.explainFailure?.(error, ready, call);
  const record = { ...run.record, ...timing, ok: !error, ...(error && failureOf(error, step, call)) };
  // The steps of an include or a retry are recorded in its place.
  if (!error && hasParts) return { ...outcome, result: call.log.preview(record) };
  const result = call.inner || isForgiven ? call.log.preview({ ...record, inner: true }) : call.log.add(record);
  return announce({ ...outcome, error, result }, call);
}

/** Records a failure outside any step, such as a script's own error, as a step named `name`. */
export function recordFailure(name: string, thrown: unknown, call: Call): Promise<Outcome> {
  const error = SnaprefError.from(thrown);
  const step: Step = { verb: name, fields: {}, position: error.details.position };
  const timing = { started_at: new Date().toISOString(), duration_ms: 0 };
  const result = call.log.add({ ...openRecord(step, call), ...timing, ok: false, error: error.toData() });
  return announce({ step, result, value: undefined, error, stops: true }, call);
}

/** Records something that happened to the test and is no step of its playbook, as a passed step named `name`. */
export function recordEvent(name: string, words: string, call: Call): Promise<Outcome> {
  const step: Step = { verb: name, fields: {} };
  const timing = { started_at: new Date().toISOString(), duration_ms: 0 };
  const result = call.log.add({ ...openRecord(step, call), title: `${name} ${words}`, ...timing, ok: true });
  return announce({ step, result, value: undefined, stops: false }, call);
}

async function announce(outcome: Outcome, call: Call): Promise<Outcome> {
  for (const observer of call.observers) await observer.afterStep?.(outcome, call);
  return outcome;
}

function failureOf(error: SnaprefError, step: Step, call: Call): Pick<StepResult, "error" | "assert"> {
  const { mode = step.verb, expected, actual, position = step.position, trace = call.trace } = error.details;
  const isComparison = error.errorClass === "assertion" && expected !== undefined && actual !== undefined;
  return {
    error: { ...error.toData(), ...(position && { position }), ...(trace && { trace }) },
    ...(isComparison && { assert: { ok: false, mode, expected, actual } }),
  };
}
