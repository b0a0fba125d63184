// The steps of this document. Each is told to Node at once, since the document may not outlive the event.
import type { PageStep, RecordingReport } from "../../recording/recording-api.ts";
import { newLook } from "../dom/look.ts";
import { tellNode } from "../input/tell-node.ts";

/** A page answers an event in its handler, in its next frames, or after a short timer. */
const LOOK_AGAIN_MS = [0, 60, 200, 400];

export interface Step {
  told: PageStep;
  /** What it acted on. */
  element: Element | undefined;
}

export interface Coming {
  /** `tab` for a press of that key, which is often taken back. */
  verb: string;
  element: Element | undefined;
}

const documentId = crypto.getRandomValues(new Uint32Array(2)).join("");
let lastId = 0;
let latest: Step | undefined;
let beforeNext: ((next: Coming | undefined) => void)[] = [];
const looks = new Set<() => boolean | void>();

export const newId = (): string => `${documentId}.${++lastId}`;

export const tell = (recorded: RecordingReport): void => tellNode({ recorded });

/** The newest step that belongs in the playbook, unless something outside this document has happened since. */
export const latestStep = (): Step | undefined => (latest?.told.state === "kept" ? latest : undefined);

export function amend(step: Step, changes: Partial<PageStep>): void {
  const told = { ...step.told, ...changes };
  if (JSON.stringify(told) === JSON.stringify(step.told)) return;
  step.told = told;
  tell({ step: told });
}

export function keep(step: Step): void {
  if (step.told.state !== "kept") amend(step, { state: "kept" });
}

export const leaveOut = (step: Step): void => amend(step, { state: "left-out" });

/** Makes an earlier step the newest again, because the person has gone on with it. */
export function resume(step: Step): void {
  latest = step;
}

/** Calls `listener` once, before the next step that is kept. It gets nothing if that step is not of this document. */
export function beforeNextStep(listener: (next: Coming | undefined) => void): void {
  beforeNext.push(listener);
}

export function announce(next: Coming | undefined): void {
  const listeners = beforeNext;
  beforeNext = [];
  for (const listener of listeners) listener(next);
  if (!next) latest = undefined;
}

export function begin(verb: string, element: Element | undefined, parts: Partial<PageStep> = {}): Step {
  const step: Step = { element, told: { id: newId(), verb, targets: {}, fields: {}, state: "kept", ...parts } };
  if (step.told.state !== "left-out") {
    announce({ verb: step.told.fields.key === "Tab" || step.told.fields.key === "Shift+Tab" ? "tab" : verb, element });
    latest = step;
  }
  tell({ step: step.told });
  return step;
}

/** Calls `look` a few times while the page answers, until it returns true or the person does something else. */
export function whileAnswering(look: () => boolean | void): void {
  const own = (): boolean | void => look();
  looks.add(own);
  for (const ms of LOOK_AGAIN_MS) {
    setTimeout(() => {
      if (!looks.has(own)) return;
      newLook();
      if (own() === true || ms === LOOK_AGAIN_MS.at(-1)) looks.delete(own);
    }, ms);
  }
}

/** The last of those looks, before the page hears of the person's next move. */
export function settle(): void {
  const last = [...looks];
  looks.clear();
  for (const look of last) look();
}
