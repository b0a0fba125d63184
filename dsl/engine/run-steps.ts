// The one way that any front end runs a step: validate, authorise, set the deadline, run, match, mask, emit.
import { SnaprefError } from "../../base/errors.ts";
import { limitError } from "../../base/limits.ts";
import type { Call, Outcome } from "./call.ts";
import type { Step } from "../playbook/playbook.ts";
import { readStep } from "../step/read-step.ts";
import { FragmentStopped, StepRun } from "./step-run.ts";

/** Runs and records one step. Its failure is in the outcome, never thrown. */
export async function invoke(step: Step, call: Call): Promise<Outcome> {
  return (await runStep(step, call)).outcome;
}

/** Reads a step in either form and runs it. A step that cannot be read is thrown as a `usage` error. */
export async function invokeWritten(written: unknown, call: Call): Promise<Outcome> {
  return invoke(readStep(written, call.session.verbs, call), call);
}

/** Runs steps in order. Returns the outcome of the one that stopped them, if any did. */
export async function invokeAll(steps: readonly Step[], call: Call): Promise<Outcome | undefined> {
  for (const step of steps) {
    const { outcome, goesOn } = await runStep(step, call);
    if (outcome.error && (!goesOn || call.parent.reason)) return outcome;
  }
  return undefined;
}

async function runStep(step: Step, call: Call): Promise<{ outcome: Outcome; goesOn: boolean }> {
  const began = performance.now();
  const run = new StepRun(step, call, invokeAll);
  let value: unknown;
  let error: SnaprefError | undefined;
  try {
    const { limits } = call.settings;
    if (call.log.length >= limits.maxSteps && !call.teardown)
      throw limitError("maxSteps", limits, `this is step ${call.log.length + 1}`);
    value = await run.perform();
    if (!run.record.skipped) await call.hooks.verify?.();
  } catch (thrown) {
    if (thrown instanceof FragmentStopped) return { outcome: thrown.outcome, goesOn: run.goesOn };
    error = SnaprefError.from(thrown);
  }

  const record = { ...run.record, ok: !error, duration_ms: Math.round(performance.now() - began) };
  if (error) {
    const { mode, expected, actual, position = step.position, trace = call.trace } = error.details;
    record.error = { ...error.toData(), ...(position && { position }), ...(trace && { trace }) };
    if (error.errorClass === "assertion" && expected !== undefined && actual !== undefined) {
      record.assert = { ok: false, mode: mode ?? step.verb, expected, actual };
    }
  }
  const facts = { step, value, error, user: run.user, ready: run.ready };
  if (!error && run.ready?.verb.includes)
    return { outcome: { ...facts, result: call.log.preview(record) }, goesOn: run.goesOn };
  const outcome = { ...facts, result: call.log.add(record) };
  await call.hooks.after?.(outcome);
  return { outcome, goesOn: run.goesOn };
}
