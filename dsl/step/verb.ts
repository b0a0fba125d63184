import type { Deadline } from "../../base/time/deadline.ts";
import type { SnaprefError } from "../../base/errors.ts";
import type { Limits } from "../../base/limits.ts";
import type { Redactor } from "../../base/secrets/redactor.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import type { Page } from "../../browser/model/page.ts";
import type { Fields, FieldValues } from "../schema/fields.ts";
import type { Policy } from "../policy/policy.ts";
import type { ScreenshotMode, StepNotes } from "../results/result.ts";

/** A download that a step asks to release. */
export interface QuarantinedFile {
  name: string;
  size: number;
  sha256: string;
  /** Where it waits, so that it can be scanned. */
  path: string;
  destination: string;
}

/** What a session's verbs need to know about where they run. */
export interface SessionSettings {
  baseUrl?: string;
  /** Receipts give paths relative to it, and the output paths of a step that comes from no file start here. */
  outputFolder: string;
  /** This test's own folder, inside the output folder, for screenshots and downloads that have no path. */
  artifactFolder: string;
  screenshotMode: ScreenshotMode;
  /** `write-missing` locally, `compare` when CI is set, `update` under --update-baselines. */
  baselines: "write-missing" | "compare" | "update";
  limits: Limits;
  /** A screenshot with no path is shrunk until neither side is longer. */
  maxImageSide?: number;
  /** Downloads wait here until `download_release`, which asks `approveRelease` first. */
  quarantine?: {
    folder: string;
    approveRelease?(file: QuarantinedFile): Promise<boolean>;
  };
}

/** What a verb's `run` is given beside its fields. */
export interface VerbContext {
  readonly deadline: Deadline;
  readonly settings: SessionSettings;
  readonly policy: Policy;
  readonly redactor: Redactor;
  /** The playbook or fragment that holds the step, if it came from a file. */
  readonly file: string | undefined;
  /** The folder that relative input paths and baselines start from. */
  readonly folder: string;
  /** The browser context of the step's user, opened on first use. */
  browser(): Promise<BrowserContext>;
  /** That user's current tab. */
  page(): Promise<Page>;
  /** Applies the step's `pick` and matchers to `value`: the assertion error, or undefined when all hold. */
  mismatch(value: unknown): Promise<SnaprefError | undefined>;
  /** Adds to the step's record. */
  note(notes: StepNotes): void;
  /** Runs another step, in either form, as part of this one, and returns its value. */
  step(step: Record<string, unknown>): Promise<unknown>;
  setVariable(name: string, value: unknown): void;
  /** Runs a fragment's steps, each with its own record. `variables` hold for those steps only. */
  include(file: string, variables: Record<string, unknown>): Promise<void>;
}

/** The class of what a step does beyond reading, as an embedding host is told. */
export type Effect =
  | "navigation"
  | "reload"
  | "interaction"
  | "upload"
  | "download"
  | "release"
  | "write"
  | "network"
  | "environment"
  | "code";

export interface VerbDefinition<
  Name extends string = string,
  F extends Fields = Fields,
  Required extends keyof F = never,
  Value = unknown,
> {
  name: Name;
  /** One sentence, for help, the editor, the MCP tool and the reference. */
  summary: string;
  /** More for the reference page: the value, and what is worth knowing. Markdown. */
  notes?: string;
  /** In order: positional arguments follow it, and the short form's value is the first. */
  fields: F;
  required?: readonly Required[];
  /**
   * What the short form's value is, when not the first field: `fields` for a map of them (the long form may then hold
   * that map under the verb's name), a matcher's name, or a function that reads a text into fields.
   */
  short?: "fields" | "contains" | ((text: string) => Record<string, unknown>);
  /** The optional field that a single argument of `snapref exec` stands for, when not the first. */
  loneArgument?: string;
  /** `read` needs no grant; `drive` is the default. Paths add their own grants. */
  grant?: "read" | "drive" | ((fields: FieldValues<F, Required>) => "read" | "drive");
  /** The class of its side effect, when not `interaction`. A `code` field that is given makes it `code`. */
  effect?: Effect;
  /** The default timeout in milliseconds, when not 10 seconds. */
  timeoutMs?: number;
  /** The step is refused without a matcher. */
  needsMatcher?: boolean;
  /** How matchers see the value: `page-text` with white space collapsed, `json` also by its JSON text,
   * `text-or-absent` with null containing nothing, not even the letters of "null". */
  matchAs?: "page-text" | "json" | "text-or-absent";
  /** Starlark receives the value as JSON text. */
  jsonInStarlark?: boolean;
  /** The key under which `exec` and MCP print a value that is not a map, such as `text`. Default `value`. */
  valueName?: string;
  /** A named session runs it at once, even while another step is waiting. */
  skipsQueue?: boolean;
  /** The field that names a fragment, which is loaded with the playbook. Its steps are recorded in place of this one. */
  includes?: string;
  /** Rules between fields, checked before any browser starts: what is wrong and its fix, or undefined. */
  validate?(fields: Readonly<Record<string, unknown>>): string | undefined;
  /** Short playbooks in YAML, each a list of steps that passes on the page in `examples/verbs/`. */
  examples?: readonly string[];
  run(fields: FieldValues<F, Required>, context: VerbContext): Promise<Value> | Value;
}

/** Any verb, as the registry holds it. */
export interface Verb extends Omit<VerbDefinition, "required" | "grant" | "run"> {
  required?: readonly string[];
  grant?: "read" | "drive" | ((fields: never) => "read" | "drive");
  run(fields: never, context: VerbContext): unknown;
}

/** Defines a step. Validation, the editor schema, Starlark, `exec`, MCP, the SDK and the reference all follow from it. */
export function defineVerb<
  const Name extends string,
  const F extends Fields,
  const Required extends keyof F & string = never,
  Value = unknown,
>(definition: VerbDefinition<Name, F, Required, Value>): VerbDefinition<Name, F, Required, Value> {
  return definition;
}
