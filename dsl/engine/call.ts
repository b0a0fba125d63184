import { type Deadline, type SourcePosition, withoutUnset } from "../../base/index.ts";
import type { Overlay } from "../playbook/playbook.ts";
import { ALLOW_ALL, type Policy } from "../policy/policy.ts";
import type { RetryGroup } from "../results/result.ts";
import type { Variables } from "../variables/variables.ts";
import type { Observer } from "./observer.ts";
import type { Try } from "./retry.ts";
import type { Session } from "./session.ts";
import type { SessionSettings } from "./settings.ts";
import { StepLog } from "./step-log.ts";
import type { Trail } from "./trail.ts";

/** How one caller runs steps on a session, which may serve several callers. */
export interface Call {
  session: Session;
  /** Every step's deadline is a child of this. */
  parent: Deadline;
  policy: Policy;
  /** Whether `${…}` is substituted. It always is in an included file. */
  substitute: boolean;
  /** The playbook or fragment that holds the steps. Paths start beside it, and no ref in it can still be live. */
  file?: string;
  /** The test file whose code calls the steps. Its baselines are kept under its name. */
  codeFile?: string;
  /** Where relative input paths start, for steps that come from no file. */
  folder: string;
  settings: SessionSettings;
  variables: Variables;
  log: StepLog;
  observers: readonly Observer[];
  /** The user of steps that name none. */
  user?: string;
  /** Every action ends all refs, also one that fails, so its error offers none. */
  actionsEndRefs?: boolean;
  teardown?: boolean;
  /** In teardown: the variables that earlier steps were to set. A step that needs one that is missing is skipped. */
  awaitedVariables?: Set<string>;
  /** The steps are a part of another step, and get no record of their own. */
  inner?: boolean;
  /** The steps are a try of a `retry`. */
  try?: Try;
  /** Every `retry` around the steps, as their records name them. */
  retries?: RetryGroup[];
  /** Set when the test may pause and go on. */
  trail?: Trail;
  /** What to get out of an action's way: the playbook's, then the config's. */
  overlays?: readonly Overlay[];
  /** The includes or function calls that led here, innermost first. */
  trace?: (SourcePosition & { name?: string })[];
}

/** `settings` and `observers` are added to the session's own. */
export interface CallOptions extends Partial<Omit<Call, "session" | "settings" | "log">> {
  parent: Deadline;
  settings?: Partial<SessionSettings>;
}

/** By default a call may do anything, substitutes nothing, and uses the session's variables. */
export function createCall(session: Session, options: CallOptions): Call {
  const { policy = ALLOW_ALL, substitute = false, folder = process.cwd(), variables = session.variables } = options;
  const settings = { ...session.settings, ...withoutUnset(options.settings ?? {}) };
  const observers = [...session.observers, ...(options.observers ?? [])];
  const log = new StepLog({ redactor: session.redactor, variables, outputFolder: settings.outputFolder });
  const overlays = [...(options.overlays ?? []), ...session.overlays];
  return { ...options, session, policy, substitute, folder, variables, settings, observers, overlays, log };
}
