import type { Call } from "./call.ts";
import { invokeAll } from "./invoke.ts";
import type { Playbook } from "./playbook.ts";

/** What a playbook does, whatever its language. Steps record themselves; anything thrown becomes a last failed step. */
export interface Program {
  run(call: Call): Promise<unknown>;
  teardown(call: Call): Promise<unknown>;
  /** Rows for the receipt's `outputs`, unmasked. */
  readonly outputs?: Record<string, unknown>[];
}

export async function programOf(playbook: Playbook): Promise<Program> {
  return { run: (call) => invokeAll(playbook.steps, call), teardown: (call) => invokeAll(playbook.teardown, call) };
}
