import { Deadline, readText } from "../../base/index.ts";
import { locate, type Page } from "../../browser/index.ts";
import { type Call, newBaselineOf, type Outcome } from "../../dsl/index.ts";
import { targetText } from "../repair/editing/target-text.ts";
import { type StepTarget, targetsOfStep } from "../repair/step-targets.ts";
import type { FailedStep } from "./messages.ts";

const LOOK_MS = 2000;

/** Of a step's several targets, as a drag has, the first that does not find just one element. */
async function targetAtFault(targets: StepTarget[], page: Page | undefined): Promise<StepTarget | undefined> {
  if (targets.length < 2 || !page) return targets[0];
  const counts = await Deadline.run(LOOK_MS, "the page", (deadline) =>
    deadline.race(Promise.all(targets.map(async ({ query }) => (await locate(page, query, deadline)).elements.length))),
  ).catch(() => []);
  return targets[counts.findIndex((count) => count !== 1)] ?? targets[0];
}

function textNow(file: string, { settings }: Call): string | undefined {
  try {
    return readText(file, settings.limits);
  } catch {
    return undefined;
  }
}

export async function failedStep({ result, ready, error, step, user }: Outcome, call: Call): Promise<FailedStep> {
  const { index } = result;
  const baseline = error && newBaselineOf(error);
  if (baseline) return { index, baseline };
  const page = call.session.contexts.get(user)?.currentPage;
  const target = ready && (await targetAtFault(targetsOfStep(ready, call), page));
  if (!target || !step.position) return { index };
  const { field, order, written } = target;
  const shown = call.session.redactor.text(targetText(written));
  const fileText = textNow(step.position.file, call);
  return { index, target: { position: step.position, verb: step.verb, field, order, written, shown, fileText } };
}
