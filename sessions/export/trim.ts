// Cuts a journal down to the steps that belong in a test, and fits it to the place where it will be kept.
import path from "node:path";
import { count, mapLeaves, SnaprefError } from "../../base/index.ts";
import { rootOf, variablesIn } from "../../dsl/index.ts";
import type { JournalData, RecordedStep } from "./journal.ts";

/** By the numbers that the steps have in the whole export, from 1. A `retry` is one step. */
export interface Trim {
  /** The first step to keep. */
  from?: number;
  /** The last step to keep. */
  to?: number;
  leaveOut?: readonly number[];
}

/** With the steps of each group in the group's place. */
export const everyStep = (steps: RecordedStep[]): RecordedStep[] =>
  steps.flatMap((step) => (step.steps ? everyStep(step.steps) : step));

/** A map's keys may hold variables too. */
const usedBy = ({ keys }: RecordedStep): string[] =>
  [...variablesIn(keys), ...variablesIn(JSON.stringify(keys))].map(rootOf);

function numbersKept(total: number, { from = 1, to = total, leaveOut = [] }: Trim): number[] {
  const hint = "a numbered export shows each step's number";
  const unknown = [from, to, ...leaveOut].find((number) => !Number.isInteger(number) || number < 1 || number > total);
  if (unknown !== undefined)
    throw new SnaprefError("usage", `there is no step ${unknown}: the export has ${count(total, "step")}`, { hint });
  const numbers = Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
  const kept = numbers.filter((number) => !leaveOut.includes(number));
  if (kept.length === 0) throw new SnaprefError("usage", `no step is left of those from ${from} to ${to}`, { hint });
  return kept;
}

function refuseLostCaptures(steps: RecordedStep[], kept: Set<number>): void {
  const capturedAt = new Map<unknown, number>();
  for (const [index, whole] of steps.entries()) {
    for (const step of everyStep([whole])) {
      for (const name of kept.has(index + 1) ? usedBy(step) : []) {
        const source = capturedAt.get(name);
        if (source === undefined || kept.has(source)) continue;
        throw new SnaprefError("usage", `step ${index + 1} uses \${${name}}, which step ${source} captures`, {
          hint: `keep step ${source}, or leave out step ${index + 1} too`,
        });
      }
      capturedAt.set(step.keys.capture, index + 1);
    }
  }
}

/** The steps that are left with their numbers, and only the secrets that they need. */
export function trimmed(whole: JournalData, trim: Trim): { recording: JournalData; numbers: number[] } {
  const numbers = numbersKept(whole.steps.length, trim);
  const kept = new Set(numbers);
  refuseLostCaptures(whole.steps, kept);
  const steps = whole.steps.filter((_, index) => kept.has(index + 1));
  const used = new Set(everyStep(steps).flatMap(usedBy));
  return { recording: { ...whole, steps, secrets: whole.secrets.filter(({ name }) => used.has(name)) }, numbers };
}

/** With input paths that start at `folder`, and have slashes on every system. */
export function withInputsFrom(folder: string, recording: JournalData): JournalData {
  const moved = (step: RecordedStep): RecordedStep => ({
    ...step,
    steps: step.steps?.map(moved),
    keys: mapLeaves(step.keys, (leaf) =>
      typeof leaf === "string" && step.inputs?.includes(leaf)
        ? path.relative(folder, leaf).replaceAll(path.sep, "/")
        : leaf,
    ) as RecordedStep["keys"],
  });
  return { ...recording, steps: recording.steps.map(moved) };
}
