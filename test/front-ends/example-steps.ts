// An example's steps, for the front ends that substitute no variables: there, the caller's own language holds them.
import { Redactor } from "../../base/secrets/redactor.ts";
import type { Step } from "../../dsl/playbook/playbook.ts";
import { ALLOW_ALL } from "../../dsl/policy/policy.ts";
import { readStep } from "../../dsl/step/read-step.ts";
import { Variables } from "../../dsl/variables/variables.ts";
import { createRegistry } from "../../project/verbs.ts";

export interface Example {
  verb: string;
  name: string;
  yaml: string;
  steps: unknown[];
}
type LongForm = { verb: string; capture?: string; [key: string]: unknown };

export const longForms = (steps: unknown[]): LongForm[] =>
  steps.map((written) => longForm(readStep(written, createRegistry(), { substitute: true })));

function longForm({ fields, matchers, fragment, ...options }: Step): LongForm {
  return { ...fields, ...matchers, ...options, ...(fragment && { steps: fragment.steps.map(longForm) }) };
}

/** Runs each step with its variables filled in. */
export async function replay(steps: unknown[], run: (step: LongForm) => Promise<unknown>) {
  const variables = Variables.create(new Redactor());
  const fill = (_: string, value: unknown) => variables.substitution(ALLOW_ALL).value(value);
  for (const written of longForms(steps)) {
    const step = JSON.parse(JSON.stringify(written), fill);
    const value = await run(step);
    variables.define({ ...step.vars, ...(step.capture && { [step.capture]: value }) });
  }
}

/** A variable becomes the script's own, with a prefix that keeps it from hiding a built-in. */
function expression(value: unknown): string {
  const [name, ...parts] = (typeof value === "string" && /^\$\{(.+)\}$/.exec(value)?.[1]?.split(".")) || [];
  if (name === undefined) return `json.decode(${JSON.stringify(JSON.stringify(value))})`;
  return parts.reduce((whole, part) => (part === "length" ? `len(${whole})` : `${whole}["${part}"]`), `my_${name}`);
}

export function asStarlark(steps: unknown[]) {
  const lines = longForms(steps).flatMap(({ verb, capture, ...fields }) => {
    if (verb === "set") return Object.entries(fields.vars!).map(([name, value]) => `my_${name} = ${expression(value)}`);
    if (verb === "retry") {
      const body = asStarlark(fields.steps as unknown[]).replace(/^(?=.)/gm, "    ");
      return `def attempt():\n${body}retry(attempt, timeout=${expression(fields.timeout ?? "5s")})`;
    }
    const call = `${verb}(${Object.entries(fields)
      .map(([key, value]) => `${key === "pass" ? "pass_" : key}=${expression(value)}`)
      .join(", ")})`;
    if (!capture) return call;
    return `my_${capture} = ${createRegistry().get(verb)!.jsonInStarlark ? `json.decode(${call})` : call}`;
  });
  return `${lines.join("\n")}\n`;
}
