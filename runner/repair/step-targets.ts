// The targets of a running step, and the memory of each.
import { isMap, mapLeaves, textOf } from "../../base/index.ts";
import { describeQuery, type Query } from "../../browser/index.ts";
import { type Call, holdsVariable, type ReadyStep } from "../../dsl/index.ts";
import type { Remembered } from "./memory.ts";

export const UNIQUE = "${unique}";

export interface StepTarget {
  /** The key of the step that holds it. */
  field: string;
  /** Which of the verb's fields that is, from 0. */
  order: number;
  /** The very object that the verb is given. */
  query: Query;
  written: unknown;
  /** The index of its step. */
  index: number;
}

export function targetsOfStep({ verb, step, fields }: ReadyStep, { log }: Call): StepTarget[] {
  return Object.entries(verb.fields).flatMap(([name, { kind }], order) => {
    if (kind !== "target" || fields[name] === undefined) return [];
    const field = name === "target" && !(name in step.fields) ? "selector" : name;
    return { field, order, query: fields[name] as Query, written: step.fields[field], index: log.length };
  });
}

/** The texts that a step gives the application: what it types, or sends as JSON. */
export function textsEnteredBy({ verb, fields }: ReadyStep): string[] {
  const textsIn = (value: unknown): string[] =>
    typeof value === "string"
      ? [value]
      : isMap(value) || Array.isArray(value)
        ? Object.values(value).flatMap(textsIn)
        : [];
  return Object.entries(verb.fields).flatMap(([name, { kind, type }]) =>
    kind === "typed" || (kind ?? type) === undefined ? textsIn(fields[name]) : [],
  );
}

/** What a test's steps have named and entered so far. */
export class StepsSoFar<Target extends StepTarget = StepTarget> {
  readonly targets: Target[] = [];
  readonly entered: string[] = [];

  /** Call before each step, and then add the step's targets. */
  begin(ready: ReadyStep, { inner, log }: Call): void {
    this.entered.push(...textsEnteredBy(ready));
    if (inner) return;
    // A `retry` or a resumed test runs steps again under their old indexes.
    while ((this.targets.at(-1)?.index ?? -1) >= log.length) this.targets.pop();
  }
}

/** A copy of plain data that is masked, and reads the same whatever the attempt's `${unique}` is. */
export function comparable<Data>(data: Data, { session: { redactor }, variables }: Call): Data {
  const change = (leaf: unknown): unknown =>
    typeof leaf === "string" ? redactor.text(leaf).replaceAll(variables.unique, () => UNIQUE) : leaf;
  return mapLeaves(data, change) as Data;
}

export function keyOfTarget({ query, written }: StepTarget, call: Call): Omit<Remembered, "seen"> {
  const key = { target: describeQuery(query), ...(holdsVariable(written) && { written: textOf(written) }) };
  return comparable(key, call);
}

/** What a target found in the last passing run. A test may use one target many times, so `earlier` counts. */
export function recall(
  target: StepTarget,
  earlier: StepTarget[],
  memory: Remembered[],
  call: Call,
): Remembered["seen"] | undefined {
  const key = keyOfTarget(target, call);
  const by = memory.some((entry) => entry.target === key.target) ? "target" : "written";
  if (key[by] === undefined) return undefined;
  const entries = memory.filter((entry) => entry[by] === key[by]);
  const uses = earlier.filter((other) => other.index < target.index && keyOfTarget(other, call)[by] === key[by]);
  return (entries[uses.length] ?? entries.at(-1))?.seen;
}
