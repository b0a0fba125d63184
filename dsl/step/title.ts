import { isMap, textOf } from "../../base/index.ts";
import { describeQuery, type Query } from "../../browser/index.ts";
import type { Step } from "../playbook/playbook.ts";
import type { Verb } from "./verb.ts";

/** The step on one line: its verb and first field, as written until `parsed` is known. Typed text is left out. */
export function stepTitle(verb: Verb, step: Step, parsed?: Record<string, unknown>): string {
  const subject = subjectOf(verb, step, parsed);
  return subject === undefined || subject === "" ? verb.name : `${verb.name} ${textOf(subject)}`;
}

function subjectOf(verb: Verb, step: Step, parsed: Record<string, unknown> | undefined): unknown {
  if (verb.groups !== undefined) return undefined;
  if (verb.short === "contains") return Object.values(step.matchers ?? {})[0];
  if (verb.short)
    return (
      step.short ??
      Object.entries(step.fields)
        .map(([key, value]) => `${key}=${textOf(value)}`)
        .join(" ")
    );
  const [name, field] = Object.entries(verb.fields)[0] ?? [];
  if (name === undefined || !field || field.kind === "typed" || field.kind === "secret") return undefined;
  const written = step.fields[name] ?? step.fields.selector;
  if (field.kind === "variables") return isMap(written) ? Object.keys(written).join(", ") : written;
  if (parsed?.[name] === undefined) return written;
  if (field.kind === "target") return describeQuery(parsed[name] as Query);
  return field.type && field.kind !== "duration" ? parsed[name] : written;
}
