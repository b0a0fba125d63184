import type { Call } from "../engine/call.ts";
import { runSteps } from "../engine/run-steps.ts";
import { variablesMadeBy } from "../engine/teardown.ts";
import type { Playbook } from "../playbook/playbook.ts";

/** What a playbook does, whatever its language. Steps record themselves; anything thrown becomes a last failed step. */
export interface Program {
  run(call: Call): Promise<unknown>;
  teardown(call: Call): Promise<unknown>;
  /** Rows for the receipt's `outputs`, unmasked. */
  readonly outputs?: Record<string, unknown>[];
  /** Lines to show with the attempt's result, unmasked. */
  readonly printed?: string[];
}

export async function programOf(playbook: Playbook): Promise<Program> {
  if (playbook.source === "star") return new (await import("../starlark/program.ts")).StarlarkProgram(playbook);
  return {
    run: (call) => runSteps(playbook.steps, call),
    teardown: (call) =>
      runSteps(playbook.teardown, { ...call, awaitedVariables: variablesMadeBy(playbook.steps, call.session.verbs) }),
  };
}
