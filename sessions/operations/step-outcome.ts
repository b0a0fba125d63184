import fs from "node:fs";
import path from "node:path";
import { type Deadline, isInside, isMap, quote } from "../../base/index.ts";
import { failAmbiguousAtRest } from "../../browser/index.ts";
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
import { few, watchChanges } from "./changes.ts";
import { takeFailedRequests } from "./failed-requests.ts";

/** Whoever sends a session its steps can answer an error at once, so nothing is gained by waiting out the timeout. */
const IMPATIENT: Observer = {
  beforeStep({ deadline, user, grant }, call) {
    if (call.file === undefined && call.settings.waitForWork !== false)
      failAmbiguousAtRest(deadline, {
        awaitRest: () => awaitWork({ call, user, deadline }, { forAbsence: true }),
        withRefs: !(call.actionsEndRefs && grant === "drive"),
      });
  },
};

/** Runs steps, and returns what came of each as plain, masked data. */
export async function runShown(steps: readonly Step[], call: Call, format?: "json" | "text"): Promise<StepOutcome[]> {
  const outcomes: StepOutcome[] = [];
  const observers = [...call.observers, IMPATIENT];
  await runSteps(steps, { ...call, observers }, (outcome) => outcomes.push(stepOutcome(outcome, call, format)));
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
  const users = new Set<string | undefined>();
  const watcher: Observer = {
    async beforeStep({ grant, user }, stepCall) {
      users.add(user);
      if (grant !== "drive") return;
      lastAction = { ...stepCall, user };
      changes ??= await watchChanges(() => call.session.contexts.get(user), call.parent);
    },
  };
  const shown = await runShown(steps, { ...call, observers: [...call.observers, watcher] }, format);
  const outcomes = shown.map((outcome) => takePicture(outcome, call.settings));
  const last = outcomes.at(-1);
  if (!last) return outcomes;
  if (changes && lastAction)
    last.changes = [...(await whatIsUnfinished(lastAction, call.parent)), ...(await changes())];
  // A program may parse a reply that is nothing but JSON, so failures wait for the next one.
  const isOnlyJson =
    !lastAction && outcomes.length === 1 && Object.values(last.output).some((part) => Array.isArray(part));
  const contexts = isOnlyJson ? [] : [...users].flatMap((user) => call.session.contexts.get(user) ?? []);
  last.failedRequests = few(contexts.flatMap(takeFailedRequests));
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
