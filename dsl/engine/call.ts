import type { Deadline } from "../../base/time/deadline.ts";
import type { SnaprefError, SourcePosition } from "../../base/errors.ts";
import type { Step } from "../playbook/playbook.ts";
import { ALLOW_ALL, type Policy } from "../policy/policy.ts";
import type { StepResult } from "../results/result.ts";
import type { Session } from "./session.ts";
import { StepLog } from "./step-log.ts";
import type { Substitution } from "../variables/substitution.ts";
import type { Variables } from "../variables/variables.ts";
import type { SessionSettings, Verb } from "../step/verb.ts";

/** A step that is authorised and about to run. */
export interface ReadyStep {
  step: Step;
  verb: Verb;
  /** As the verb's `run` receives them. A hook may replace one. */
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
  user: string | undefined;
  /** Absent if the step was skipped or refused. */
  ready?: ReadyStep;
}

export interface CallHooks {
  /** Before a step runs, also one that another verb runs as a part of itself. Throw to refuse it. */
  before?(ready: ReadyStep): Promise<void> | void;
  /** After a step has passed and before it is recorded. Throw to fail it. */
  verify?(): Promise<void>;
  /** After a step is recorded, whatever came of it. */
  after?(outcome: Outcome): Promise<void> | void;
}

/** One caller's terms for running steps on a session, which may serve several. */
export interface Call {
  session: Session;
  /** Every step's deadline is a child of this. */
  parent: Deadline;
  policy: Policy;
  /** Whether `${…}` is substituted. It always is in an included file. */
  substitute: boolean;
  /** Where relative input paths start, for a step that comes from no file. */
  folder: string;
  settings: SessionSettings;
  variables: Variables;
  log: StepLog;
  hooks: CallHooks;
  /** The user of steps that name none. */
  user?: string;
  teardown?: boolean;
  /** The includes or function calls that led here, innermost first. */
  trace?: (SourcePosition & { name?: string })[];
}

/** By default a call may do anything, substitutes nothing, and uses the session's settings and variables. */
export function createCall(session: Session, terms: Pick<Call, "parent"> & Partial<Omit<Call, "session">>): Call {
  const settings = terms.settings ?? session.settings;
  const variables = terms.variables ?? session.variables;
  return {
    ...terms,
    session,
    settings,
    variables,
    policy: terms.policy ?? ALLOW_ALL,
    substitute: terms.substitute ?? false,
    folder: terms.folder ?? process.cwd(),
    hooks: terms.hooks ?? {},
    log: terms.log ?? new StepLog({ redactor: session.redactor, variables, outputFolder: settings.outputFolder }),
  };
}
