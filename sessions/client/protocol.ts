// What crosses a session's socket. A connection carries one request, then its progress, then one result or error.
import { type ErrorData, SnaprefError } from "../../base/index.ts";
import type { AttemptResult, Grants, StepResult } from "../../dsl/index.ts";
import type { JournalData } from "../export/journal.ts";

export const PROTOCOL_VERSION = 1;
/** The one message that may follow a request. */
export const INTERRUPT = "interrupt";

/** A person's own command needs no grants. */
export const OWN_GRANTS: Grants = { drive: true, hostRead: true, hostWrite: true, allowEnv: "all", env: process.env };

/** Who asks: relative paths start at `cwd`. */
export interface Caller {
  cwd: string;
  grants: Grants;
}

export interface StepOutcome {
  result: StepResult;
  /** The step's value as a map, masked: what `exec` prints. */
  output: Record<string, unknown>;
  /** The value's text form, when the format `text` was asked for. */
  text?: string;
  /** For an agent: a screenshot that was given no path, as a PNG in base64. */
  picture?: string;
  /** For an agent, on the last step of a call that drove the page: what changed, one line each. */
  changes?: string[];
  /** For an agent, on the last step of a call: the requests that have failed since the last reply, one line each. */
  failedRequests?: string[];
}

export interface ScriptOutcome {
  ok: boolean;
  run_id: string;
  /** The receipt's absolute path. */
  receipt: string;
  steps: StepResult[];
  outputs?: Record<string, unknown>[];
  /** The warnings of the playbook and of its steps, each with its file and line if it has them. */
  warnings: string[];
  notices?: string[];
}

/** A test that has paused, or that has ended after a pause. */
export interface TestState {
  /** Absent once it has ended. */
  paused?: "at-line" | "on-failure";
  attempt: AttemptResult;
  id: string;
  name: string;
  /** The absolute output folder of its run. */
  output: string;
}

/** Each operation's request and result. A step that fails is a result, not an error. */
export interface Operations {
  /** A command line after `exec NAME`. The result is a text for `--help`. */
  exec: { request: Caller & { words: string[] }; result: StepOutcome | string };
  /** Steps in either form, in order, up to the first failure. `substitute` expands `${…}` as a playbook does. */
  steps: {
    request: Caller & { steps: unknown[]; substitute?: boolean; format?: "json" | "text"; forAgent?: boolean };
    result: StepOutcome[];
  };
  script: {
    request: Caller & { file: string; vars?: Record<string, unknown>; maxSteps?: number; baseUrl?: string };
    result: ScriptOutcome[];
  };
  journal: { request: object; result: JournalData };
  /** Runs an exported playbook's text in a fresh context. With no `error`, it passed. */
  replay: { request: Caller & { playbook: string }; result: { step?: string; error?: ErrorData } };
  /** Lets a paused test go on, until it ends or pauses again. */
  resume: { request: Caller; result: TestState };
  close: { request: object; result: null };
}
export type Operation = keyof Operations;

export interface Request<Name extends Operation = Operation> {
  version: number;
  operation: Name;
  request: Operations[Name]["request"];
}

export interface Failure {
  error: ErrorData;
}

export type Reply<Result = unknown> = { step: StepResult } | { result: Result } | Failure;

export function toFailure(thrown: unknown): Failure {
  return { error: SnaprefError.from(thrown).toData() };
}
