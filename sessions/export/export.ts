import { SnaprefError } from "../../base/index.ts";
import type { Caller, Operations } from "../client/protocol.ts";
import { playbookText } from "./playbook-text.ts";

/** Runs one operation in a session, wherever that lives. */
export type SessionLine = <Name extends "steps" | "script" | "journal" | "replay" | "resume">(
  operation: Name,
  request: Operations[Name]["request"],
) => Promise<Operations[Name]["result"]>;

export interface Exported {
  /** YAML. */
  playbook: string;
  steps: number;
  /** The environment variables that its secrets are read from. */
  env: string[];
  /** Why the replay failed, if one was asked for and did. */
  failure?: SnaprefError;
}

/** What a session did, as a playbook named `name`. With `verifier`, that caller replays it in a fresh context. */
export async function exportSession(line: SessionLine, name: string, verifier?: Caller): Promise<Exported> {
  const recording = await line("journal", {});
  if (recording.steps.length === 0) {
    throw new SnaprefError("usage", "the session has done nothing to export", {
      hint: "actions, waits and assertions that passed are exported; snapshots and other readings are not",
    });
  }
  const playbook = playbookText(name, recording);
  const exported = { playbook, steps: recording.steps.length, env: recording.secrets.map(({ env }) => env) };
  const { step, error } = verifier ? await line("replay", { ...verifier, playbook }) : {};
  if (!error) return exported;
  const place = [error.position && ` on line ${error.position.line}`, step && ` (${step})`].filter(Boolean).join("");
  const message = `the replay failed${place}: ${error.message}`;
  return { ...exported, failure: SnaprefError.fromData({ ...error, message, position: undefined }) };
}
