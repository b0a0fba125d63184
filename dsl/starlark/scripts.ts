// What reading and running a Starlark playbook must agree on.
import path from "node:path";
import { parseScript, type Script } from "../../starlark/index.ts";
import { resolvePath } from "../engine/prepare-step.ts";
import type { VerbRegistry } from "../step/registry.ts";
import type { Variables } from "../variables/variables.ts";
import { signaturesOf } from "./signatures.ts";
import { learnWrittenSecrets } from "./written-secrets.ts";

/** The predeclared names that record no step. */
export const PLAYBOOK_NAMES = ["defer", "emit", "params", "playbook", "targets", "unique", "visible"] as const;

/** Parses a file, and teaches `variables` the secrets that it spells out. */
export function parseModule(file: string, text: string, verbs: VerbRegistry, variables: Variables): Script {
  const script = parseScript(file, text, [...signaturesOf(verbs).keys(), ...PLAYBOOK_NAMES, "worker"]);
  learnWrittenSecrets(script.body, variables);
  return script;
}

/** A path that `script` holds, made absolute. */
export function pathFrom(script: Script, written: string): string {
  return resolvePath(path.dirname(script.source.file), written);
}
