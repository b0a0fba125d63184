// A session's methods and their types, all derived from the verbs' definitions.
import { isMap, mapEntries } from "../base/index.ts";
import {
  type FieldValues,
  hasSelectorAlias,
  type MATCHER_FIELDS,
  type OPTION_FIELDS,
  type Target,
  type Verb,
} from "../dsl/index.ts";

export type Matchers = FieldValues<typeof MATCHER_FIELDS, never, "written">;
export type Condition = { visible?: Target; hidden?: Target; value?: unknown } & Matchers;

/** What every step takes. `pick`, `when` and `on_error` change what it returns, so `Method` adds them. */
type Options = Omit<FieldValues<typeof OPTION_FIELDS, never, "written">, "pick" | "on_error"> & Matchers;
/** A user's own field wins over `wait_for_work`. */
type OptionsOf<V extends Verb> = Omit<Options, keyof V["fields"] & "wait_for_work">;
type MayYieldNothing = { when?: Condition; on_error?: "continue" | "stop" };

type RequiredOf<V extends Verb> = NonNullable<V["required"]>[number] & keyof V["fields"];
type Written<V extends Verb> = FieldValues<V["fields"], RequiredOf<V>, "written">;

/**
 * The fields that could be the verb's first. A type cannot tell which is, because it does not know the order of keys.
 */
type First<V extends Verb> = [RequiredOf<V>] extends [never]
  ? keyof V["fields"]
  : RequiredOf<V> | (keyof V["fields"] & "target");

type Trailing<Keys> = {} extends Keys ? [others?: Keys] : [others: Keys];

type ShortForms<V extends Verb, Extra, Name = First<V>> = Name extends keyof Written<V>
  ? [first: Exclude<Written<V>[Name], undefined>, ...Trailing<Omit<Written<V>, Name> & Extra>]
  : never;

type Arguments<V extends Verb, Extra> =
  | ShortForms<V, OptionsOf<V> & Extra>
  | Trailing<Written<V> & OptionsOf<V> & Extra>
  // A verb with no fields may take a matcher, as in `assert_title("Orders")`.
  | ([keyof V["fields"]] extends [never] ? [contains: string, ...Trailing<Options & Extra>] : never);

type ValueOf<V extends Verb> = Awaited<ReturnType<V["run"]>>;

/** A verb with a `format` gives text only when asked to. */
type Formatted<V extends Verb> = V["fields"] extends { format: { enum: readonly ["json", "text"] } }
  ? ((...step: Arguments<V, { format: "text" }>) => Promise<string>) &
      ((...step: Arguments<V, { format?: "json" }>) => Promise<Exclude<ValueOf<V>, string>>)
  : (...step: Arguments<V, {}>) => Promise<ValueOf<V>>;

type Method<V extends Verb> = ((...step: Arguments<V, MayYieldNothing & { pick: string }>) => Promise<unknown>) &
  ((
    ...step: Arguments<V, MayYieldNothing & ({ when: Condition } | { on_error: "continue" | "stop" })>
  ) => Promise<ValueOf<V> | undefined>) &
  Formatted<V>;

type Group = (steps: (() => unknown) | (string | object)[], options?: Options & MayYieldNothing) => Promise<void>;

/** `HTMLElement`, in a program that has the DOM's types. */
type PageElement = typeof globalThis extends { HTMLElement: { prototype: infer Element } } ? Element : unknown;
type EvalOptions<Args> = Options & { args?: Args; poll?: boolean };

/** `eval` with a function, which is sent to the page as text. */
interface EvalFunction {
  <Result, Args = undefined, Element = PageElement>(
    code: (element: Element, args: Args) => Result,
    options: EvalOptions<Args> & { target: Target },
  ): Promise<Awaited<Result>>;
  <Result, Args = undefined>(code: (args: Args) => Result, options?: EvalOptions<Args>): Promise<Awaited<Result>>;
}

type WithFunction<V extends Verb> = V extends { name: "eval"; fields: { js: object } } ? EvalFunction : unknown;

export type Methods<Verbs extends readonly Verb[]> = {
  [V in Verbs[number] as V["name"]]: [V["name"], keyof V["fields"]] extends ["retry", "steps"]
    ? Group
    : Method<V> & WithFunction<V>;
};

/** The step that a call stands for: `click(first, others)` is the short form, and `click(fields)` the long one. */
export function stepOfCall(verb: Verb, first: unknown, others: object | undefined): Record<string, unknown> {
  const isLong = first === undefined || (others === undefined && isMap(first) && holdsFields(verb, first));
  const step = isLong ? { ...first, ...others, verb: verb.name } : shortStep(verb, first, others);
  return mapEntries<unknown, unknown>(step, (value, name) =>
    typeof value === "function" && verb.fields[name]?.kind === "code" ? sourceOf(value) : value,
  );
}

/** Tools such as tsx wrap inner functions in a `__name` helper, which the page does not have. */
function sourceOf(code: object): string {
  const source = Function.prototype.toString.call(code);
  return /\b__name\(/.test(source)
    ? `(...given) => { const __name = (f) => f; return (${source})(...given); }`
    : source;
}

function shortStep(verb: Verb, first: unknown, others: object | undefined): Record<string, unknown> {
  const [name] = Object.keys(verb.fields);
  return { ...others, [verb.short === undefined && name ? name : verb.name]: first, verb: verb.name };
}

/**
 * Whether `map` holds the verb's fields, or is itself the first field, like the target in `click({ role: "button" })`.
 */
function holdsFields(verb: Verb, map: Record<string, unknown>): boolean {
  const [name, field] = Object.entries(verb.fields)[0] ?? [];
  if (name === undefined || !verb.required?.includes(name) || (field?.type && field.type !== "object")) return true;
  return name in map || (hasSelectorAlias(verb) && "selector" in map);
}
