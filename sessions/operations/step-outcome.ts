import fs from "node:fs";
import path from "node:path";
import { type Deadline, isInside, isMap, quote } from "../../base/index.ts";
import {
  awaitWork,
  type Call,
  maskText,
  type Observer,
  type Outcome,
  runSteps,
  type SessionSettings,
  type Step,
} from "../../dsl/index.ts";
import type { StepOutcome } from "../client/protocol.ts";
import { watchChanges } from "./changes.ts";

/** Runs steps, and returns what came of each as plain, masked data. */
export async function runShown(steps: readonly Step[], call: Call, format?: "json" | "text"): Promise<StepOutcome[]> {
  const outcomes: StepOutcome[] = [];
  await runSteps(steps, call, (outcome) => outcomes.push(stepOutcome(outcome, call, format)));
  return outcomes;
}

/** As `runShown`. Screenshots come in the outcomes, and the last outcome says what the steps changed. */
export async function runForAgent(
  steps: readonly Step[],
  call: Call,
  format?: "json" | "text",
): Promise<StepOutcome[]> {
  let changes: (() => Promise<string[]>) | undefined;
  let lastAction: Call | undefined;
  const watcher: Observer = {
    async beforeStep({ grant, user }, stepCall) {
      if (grant !== "drive") return;
      lastAction = { ...stepCall, user };
      changes ??= await watchChanges(() => call.session.contexts.get(user), call.parent);
    },
  };
  const shown = await runShown(steps, { ...call, observers: [...call.observers, watcher] }, format);
  const outcomes = shown.map((outcome) => takePicture(outcome, call.settings));
  const last = outcomes.at(-1);
  if (last && changes && lastAction)
    last.changes = [...(await whatIsUnfinished(lastAction, call.parent)), ...(await changes())];
  return outcomes;
}

/** Lets the page finish what the action set off, so that the reply tells what came of it, after a debounce too. */
async function whatIsUnfinished(call: Call, parent: Deadline): Promise<string[]> {
  const deadline = parent.child(Infinity);
  const waited = await awaitWork({ call, user: call.user, deadline }, { forAbsence: true }).catch(() => undefined);
  deadline.dispose();
  return (waited?.gave_up_on ?? []).map(
    (work) => `still unfinished ${quote(maskText(work, call.session.redactor, 300))}`,
  );
}

function stepOutcome(
  { step, result, value, ready }: Outcome,
  { session }: Call,
  format?: "json" | "text",
): StepOutcome {
  const { redactor } = session;
  // After `pick`, the value is no longer the verb's own.
  const verb = step.pick === undefined ? ready?.verb : undefined;
  const name = verb?.valueName ?? "value";
  const masked = name === "url" && typeof value === "string" ? redactor.url(value) : redactor.value(value);
  const bare = { ok: result.ok, skipped: result.skipped, element: result.element };
  const output =
    masked === undefined ? bare : isMap(masked) && verb && verb.matchAs !== "json" ? masked : { [name]: masked };
  if (format !== "text" || !result.ok) return { result, output };
  const text = typeof masked === "string" ? masked : JSON.stringify(masked ?? bare);
  return { result, output, text };
}

/** Moves a screenshot that was given no path from its file into the outcome. */
function takePicture(outcome: StepOutcome, { outputFolder, artifactFolder }: SessionSettings): StepOutcome {
  const { screenshot } = outcome.result;
  const file = screenshot && path.resolve(outputFolder, screenshot.path);
  if (!file || !isInside(artifactFolder, file)) return outcome;
  const picture = fs.readFileSync(file, "base64");
  fs.rmSync(file);
  const { width, height } = screenshot;
  return { ...outcome, picture, output: { width, height }, text: undefined };
}
