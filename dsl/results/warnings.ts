// The warnings of an attempt, wherever in its result they lie. No I/O: the HTML report's page uses this too.
import type { Warning } from "../../base/index.ts";
import { placeOf } from "./places.ts";
import type { AttemptResult } from "./result.ts";

/** One that was found at load is found again when its step runs, and a loop finds it many times. */
export function onceEach<T extends Warning>(warnings: T[]): T[] {
  const keyOf = ({ message, position }: Warning): string =>
    JSON.stringify([message, position?.file, position?.line, position?.column]);
  return [...new Map(warnings.map((warning) => [keyOf(warning), warning])).values()];
}

export function warningsOf(attempt: Pick<AttemptResult, "steps" | "warnings" | "playbook_warnings">): Warning[] {
  return onceEach([
    ...(attempt.playbook_warnings ?? []),
    ...attempt.steps.flatMap(({ warnings = [], position }) => warnings.map((message) => ({ message, position }))),
    ...attempt.warnings.map((message) => ({ message })),
  ]);
}

/** What is shown beside the warnings, and never fails a run. */
export function noticesOf(attempt: Pick<AttemptResult, "steps" | "notices"> | undefined): string[] {
  return [...(attempt?.steps ?? []).flatMap((step) => step.notices ?? []), ...(attempt?.notices ?? [])];
}

/** `playbooks/cart.yaml:3:5: message`. */
export function describeWarning({ message, position }: Warning, root: string): string {
  return position ? `${placeOf(root, position)}: ${message}` : message;
}
