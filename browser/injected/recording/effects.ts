// Steps whose place in the playbook depends on what follows them.
import { changeCounts } from "./changes.ts";
import { beforeNextStep, keep, type Step, whileAnswering } from "./steps.ts";

let hasFocusMoved = false;

/** The person has moved the focus in a way that is no step, so a replay's focus is elsewhere. */
export function noteFocusMoved(): void {
  hasFocusMoved = true;
  beforeNextStep(() => (hasFocusMoved = false));
}

export const isFocusUnwritten = (): boolean => hasFocusMoved;

/** Keeps the step if the page changes soon. Node keeps it too, if a request or a dialog follows. */
export function keepIfEffect(step: Step, changesBefore: number = changeCounts.unhovered): void {
  whileAnswering(() => {
    if (changeCounts.unhovered > changesBefore && step.told.state === "if-effect") keep(step);
  });
}

/** For selecting text, which a `fill` does by itself. */
export function keepUnlessTyping(step: Step): void {
  beforeNextStep((next) => {
    if (next && !["fill", "type"].includes(next.verb)) keep(step);
  });
}
