import type { Call } from "../engine/call.ts";
import { invokeAll } from "../engine/run-steps.ts";
import type { Playbook } from "../playbook/playbook.ts";

export type Recording = (part: () => Promise<unknown>) => Promise<void>;

/** What a playbook does, whatever its language. Steps record themselves; anything thrown becomes a last failed step. */
export interface Program {
  run(call: Call): Promise<unknown>;
  /** `recording` turns what one part throws into a failed step, so that the next part can still run. */
  teardown(call: Call, recording: Recording): Promise<unknown>;
  /** Rows for the receipt's `outputs`, unmasked. */
  readonly outputs?: Record<string, unknown>[];
  /** Lines to show with the attempt's warnings, unmasked. */
  readonly printed?: string[];
}

export async function programOf(playbook: Playbook): Promise<Program> {
  if (playbook.source === "star") return new (await import("../starlark/program.ts")).StarlarkProgram(playbook);
  return { run: (call) => invokeAll(playbook.steps, call), teardown: (call) => invokeAll(playbook.teardown, call) };
}
