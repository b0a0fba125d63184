import path from "node:path";
import { SnaprefError } from "../../base/index.ts";
import type { Caller, Operations } from "../client/protocol.ts";
import { playbookText } from "./playbook-text.ts";
import { everyStep, type Trim, trimmed, withInputsFrom } from "./trim.ts";

/** Runs one operation in a session, wherever that lives. */
export type SessionLine = <Name extends "steps" | "script" | "journal" | "replay" | "resume">(
  operation: Name,
  request: Operations[Name]["request"],
) => Promise<Operations[Name]["result"]>;

export interface ExportOptions extends Trim {
  /** The test's name. */
  name: string;
  tags?: readonly string[];
  /** Writes each step's number beside it, as a comment. Trimming does not change the numbers. */
  numbered?: boolean;
  /** The absolute path that the caller will write the playbook to. Input paths are then relative to its folder. */
  file?: string;
  /** This caller replays the playbook in a fresh context. */
  verifier?: Caller;
}

export interface Exported {
  /** YAML. */
  playbook: string;
  steps: number;
  /** The environment variables that its secrets are read from. */
  env: string[];
  hasAssertion: boolean;
  /** Why the replay failed, if one was asked for and did. */
  failure?: SnaprefError;
}

export const NO_ASSERTION = "This test has no assertion: it passes whenever its steps can run. Add an assert_ step.";

/** What a session did, as a playbook. */
export async function exportSession(line: SessionLine, options: ExportOptions): Promise<Exported> {
  const { name, tags, numbered, file, verifier } = options;
  if (name.trim() === "") throw new SnaprefError("usage", "the test's name is empty", { hint: "say what it checks" });
  const whole = await line("journal", {});
  if (whole.steps.length === 0) {
    throw new SnaprefError("usage", "the session has done nothing to export", {
      hint: "actions, waits and assertions that passed are exported; snapshots and other readings are not",
    });
  }
  const { recording, numbers } = trimmed(whole, options);
  // What an older session does not say may be an assertion.
  const hasAssertion = everyStep(recording.steps).some(({ asserts }) => asserts !== false);
  const heading = {
    name,
    tags,
    numbers: numbered ? numbers : undefined,
    remark: hasAssertion ? undefined : NO_ASSERTION,
  };
  // The replay runs in a folder of its own, so it gets the same lines with absolute paths.
  const replayed = playbookText(heading, recording);
  const playbook = file === undefined ? replayed : playbookText(heading, withInputsFrom(path.dirname(file), recording));
  const exported = { playbook, steps: numbers.length, env: recording.secrets.map(({ env }) => env), hasAssertion };
  const { step, error } = verifier ? await line("replay", { ...verifier, playbook: replayed }) : {};
  if (!error) return exported;
  const place = [error.position && ` on line ${error.position.line}`, step && ` (${step})`].filter(Boolean).join("");
  const message = `the replay failed${place}: ${error.message}`;
  return { ...exported, failure: SnaprefError.fromData({ ...error, message, position: undefined }) };
}
