import type { Deadline, SnaprefError } from "../../base/index.ts";
import type { BrowserContext } from "../../browser/index.ts";
import type { Step } from "../playbook/playbook.ts";
import type { StepNotes, StepResult } from "../results/result.ts";
import type { Verb } from "../step/verb.ts";
import type { Substitution } from "../variables/substitution.ts";
import type { Call } from "./call.ts";

/** A step that is authorised and about to run. */
export interface ReadyStep {
  step: Step;
  verb: Verb;
  /** As the verb's `run` receives them. */
  fields: Record<string, unknown>;
  grant: "read" | "drive";
  user: string | undefined;
  deadline: Deadline;
  /** What was applied to the step as written. */
  substitution: Substitution;
}

export interface Outcome {
  step: Step;
  /** Masked by the secrets known so far. */
  result: StepResult;
  /** After `pick`, and not masked. */
  value: unknown;
  /** Not masked. */
  error?: SnaprefError;
  /** The files and warnings that the step left, not masked. */
  notes?: StepNotes & Pick<StepResult, "title">;
  /** The steps after this one must not run. */
  stops: boolean;
  /** Undefined for the main user. The key is absent for a failure outside any step. */
  user?: string;
  /** Absent if the step was skipped or refused. */
  ready?: ReadyStep;
}

type Done = Promise<void> | void;

/** Follows what a session does, as the journal, videos and live progress do. All hooks are optional, and a promise that one returns is awaited. */
export interface Observer {
  /** A user's browser context has opened, and no step has used it yet. */
  contextOpened?(context: BrowserContext): Done;
  /** Before the playbook's time starts. A throw fails the playbook. */
  beforePlaybook?(call: Call): Done;
  /** Also for an inner step, which a verb runs as a part of itself. A throw refuses the step. */
  beforeStep?(ready: ReadyStep, call: Call): Done;
  /** The step with this deadline ran page code that changed nothing. Only if someone listens is that looked into. */
  changedNothing?(step: Deadline): void;
  /** A step has passed and is not yet recorded. A throw fails it. */
  checkStep?(call: Call): Done;
  /** A step's verb has failed, and its error is not yet recorded. It may add to the error's details, and must not throw. */
  explainFailure?(error: SnaprefError, ready: ReadyStep, call: Call): Done;
  /** Whatever came of the step. An inner one has `result.inner`, and is not in the receipt. */
  afterStep?(outcome: Outcome, call: Call): Done;
  /** After teardown, while the pages are still open. A throw fails the playbook. */
  afterPlaybook?(call: Call): Done;
}
