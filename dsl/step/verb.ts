import type { Ability, Query } from "../../browser/index.ts";
import type { Fields, FieldValues } from "../schema/fields.ts";
import type { StepContext, VerbContext } from "./context.ts";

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
  Context = StepContext,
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
  /** It checks the page, so an export keeps it even though it only reads. */
  isCheck?: boolean;
  /** It needs the drive grant for what it shows, but changes nothing, so an export may leave it out. */
  onlyLooks?: boolean;
  /** For a check of the page: whether this step checks that something is not there. */
  absence?(fields: Readonly<Record<string, unknown>>, matchers: Readonly<Record<string, unknown>>): boolean;
  /** Whether it first waits for the work that earlier steps set off. By default, actions and navigations do. */
  waitsForWork?: boolean;
  /** What it clicks. It does not wait if the last action made that appear, as with a spinner's Cancel. */
  clicks?(fields: FieldValues<F, Required>): Query;
  /** False if `run` returns nothing. A step of the verb is then refused if it has a matcher. */
  hasValue?: boolean;
  /** The step is refused without a matcher. */
  needsMatcher?: boolean;
  /** How matchers see the value: `page-text` with white space collapsed, `json` also by its JSON text,
   * `text-or-absent` with null containing nothing, not even the letters of "null", and `page-texts` as a
   * list of page texts, item by item. */
  matchAs?: "page-text" | "page-texts" | "json" | "text-or-absent";
  /** Keys that the value gained after a release. A matcher on the whole value sees them only if it names one. */
  laterKeys?: readonly string[];
  /** Starlark receives the value as JSON text. */
  jsonInStarlark?: boolean;
  /** The key under which `exec` and MCP print a value that is not a map, such as `text`. Default `value`. */
  valueName?: string;
  /** A named session runs it at once, even while another step is waiting. */
  skipsQueue?: boolean;
  /** The field that names a fragment, which is loaded with the playbook. Its steps are recorded in place of this one. */
  includes?: string;
  /** The field that holds steps, which are read with the playbook. They are recorded in place of this one. */
  groups?: string;
  /** What it needs that only Chromium has. `when` tells that from the step as written; without it, only the page can. */
  needs?: { ability: Ability; when?(fields: Readonly<Record<string, unknown>>): boolean };
  /** Rules between fields, checked before any browser starts: what is wrong and its fix, or undefined. */
  validate?(fields: Readonly<Record<string, unknown>>): string | undefined;
  /** What is probably a slip in the step, or undefined. It is asked at load, when it may hold `${…}`, and as the step runs. */
  warning?(fields: Readonly<Record<string, unknown>>, matchers: Readonly<Record<string, unknown>>): string | undefined;
  /** Short playbooks in YAML, each a list of steps that passes on the page in `examples/verbs/`. */
  examples?: readonly string[];
  run(fields: FieldValues<F, Required>, context: Context): Promise<Value> | Value;
}

/** Any verb, as the registry holds it. */
export interface Verb extends Omit<VerbDefinition, "required" | "grant" | "clicks" | "run"> {
  required?: readonly string[];
  /** It comes from the config, so nobody knows which variables it reads or sets. */
  isUsers?: boolean;
  grant?: "read" | "drive" | ((fields: never) => "read" | "drive");
  clicks?(fields: never): Query;
  run(fields: never, context: StepContext): unknown;
}

/** Whether the verb does nothing but run other steps, each with its own record. */
export function runsParts({ includes, groups }: Verb): boolean {
  return (includes ?? groups) !== undefined;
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

/** `defineVerb` as users get it. It differs only in the type of the context, in which snapref's own classes are deprecated. */
export function defineOwnVerb<
  const Name extends string,
  const F extends Fields,
  const Required extends keyof F & string = never,
  Value = unknown,
>(
  definition: VerbDefinition<Name, F, Required, Value, VerbContext>,
): VerbDefinition<Name, F, Required, Value, VerbContext> {
  return definition;
}
