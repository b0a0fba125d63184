import type { Deadline } from "../../base/time/deadline.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import type { ContextOptions, Emulation, StorageState } from "../../browser/model/options.ts";
import type { Target } from "../schema/fields.ts";
import type { Policy } from "../policy/policy.ts";
import type { VerbRegistry } from "../step/registry.ts";
import type { StepResult } from "../results/result.ts";
import type { Session } from "../engine/session.ts";
import type { SessionSettings } from "../step/verb.ts";

/** What `runPlaybook(playbook, host): Promise<AttemptResult>` needs from whoever runs it. */
export interface PlaybookHost {
  verbs: VerbRegistry;
  settings: Omit<SessionSettings, "screenshotMode">;
  /** Everything is allowed by default. */
  policy?: Policy;
  /** Called once for each user, by the first step that needs a browser. */
  openContext(options: ContextOptions): Promise<BrowserContext>;
  /** What the playbook's `login` starts from. The time it takes is not the playbook's. */
  login?(name: string): Promise<StorageState>;
  /** The config's variables. The playbook's own win. */
  vars?: Record<string, unknown>;
  /** `--var`: these win over all others. */
  overrides?: Record<string, unknown>;
  secrets?: readonly string[];
  targets?: Record<string, Target>;
  ready?: Target;
  /** The config's emulation. The playbook's own keys win. */
  emulate?: Emulation;
  /** Abort it to interrupt the playbook. Teardown still runs. */
  parent: Deadline;
  /** Keep a picture of the page after each step. */
  trace?: boolean;
  /** Called after each step, with its result masked by the secrets known so far. */
  onStep?(result: StepResult): void;
  /** Called when the steps have failed, before teardown, while the pages are as the failure left them. */
  onFailure?(session: Session): Promise<void>;
  /** Called for each open context after teardown; `user` is its `as` name, if it has one. A throw fails the attempt. */
  beforeClose?(context: BrowserContext, ok: boolean, user?: string): Promise<void>;
}
