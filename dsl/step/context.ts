import type { Deadline, Redactor, SnaprefError } from "../../base/index.ts";
import type { BrowserContext, Page } from "../../browser/index.ts";
import type { Session } from "../engine/session.ts";
import type { SessionSettings } from "../engine/settings.ts";
import type { Check } from "../matchers/match.ts";
import type { Policy } from "../policy/policy.ts";
import type { StepNotes } from "../results/result.ts";
import type { Cut } from "../variables/cuts.ts";

/** What every verb can rely on, in any browser and any release. */
interface StableContext {
  /** Runs another step, in either form, as a part of this one. Returns its value, or throws its error. */
  step(step: string | Record<string, unknown>): Promise<unknown>;
  /** The address of the current tab. */
  url(): Promise<string>;
  /** Calls `look` until it returns something other than undefined, null or false. `what` names it in a timeout. */
  waitFor<T>(what: string, look: () => T | Promise<T>): Promise<Exclude<T, undefined | null | false>>;
  /** The value of a variable, or undefined if there is none of that name. */
  getVariable(name: string): unknown;
  /** Sets a variable for the steps that follow. */
  setVariable(name: string, value: unknown): void;
  /** Masks `value` in every output of this test. */
  addSecret(value: string): void;
  /** Shows a warning with the step. Under `--fail-on-warning` it fails the run. */
  readonly warn: (text: string) => void;
  /**
   * Applies the step's `pick` and matchers to `value`. Returns the assertion error, or undefined when all of them hold.
   * `subject` names the value in that error.
   */
  mismatch(value: unknown, subject?: string): Promise<SnaprefError | undefined>;
  /** Aborted when the step runs out of time or is interrupted. */
  readonly signal: AbortSignal;
  readonly settings: SessionSettings;
  /** The playbook, fragment or test file that holds the step, if it came from a file. */
  readonly file: string | undefined;
  /** The folder that relative input paths and baselines start from. */
  readonly folder: string;

  /** Adds to the step's record. */
  note(notes: StepNotes): void;
  /** Runs a fragment's steps, each with its own record. `variables` hold for those steps only. */
  include(file: string, variables: Record<string, unknown>): Promise<void>;
}

/** What a built-in verb's `run` is given beside its fields. */
export interface StepContext extends StableContext {
  /** Says that a part of the step's value is not whole, so that no negative matcher passes on it. */
  noteCut(cut: Cut): void;
  /** Runs the steps that this one groups, again until they all pass or its time ends. */
  retry(): Promise<void>;
  /** The step's own `pick` and matchers, for a verb that behaves in another way without them. */
  readonly check: Readonly<Pick<Check, "pick" | "matchers">>;
  readonly session: Pick<Session, "hars" | "lastAction" | "observers">;
  readonly deadline: Deadline;
  readonly policy: Policy;
  readonly redactor: Redactor;
  /** The browser context of the step's user, opened on first use. */
  browser(): Promise<BrowserContext>;
  /** That user's current tab. */
  page(): Promise<Page>;
}

/** What the `run` of a user's verb is given beside its fields. */
export interface VerbContext extends StableContext {
  /** @deprecated Use `signal` and `waitFor`. */
  readonly deadline: Deadline;
  /** @deprecated Give a field a `kind`, and snapref asks the policy about it. */
  readonly policy: Policy;
  /** @deprecated Use `addSecret`. Everything that a verb returns or throws is masked. */
  readonly redactor: Redactor;
  /** @deprecated Use `step`. This is snapref's own class for a browser context. */
  browser(): Promise<BrowserContext>;
  /** @deprecated Use `step` and `url`. This is snapref's own class for a tab. */
  page(): Promise<Page>;
}
