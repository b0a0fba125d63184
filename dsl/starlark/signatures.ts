// The built-in of each verb, and how its arguments become a step.
import { entryOf, isMap } from "../../base/index.ts";
import { checkCount, type Named, raise, toPlain, UNIVERSE, type Value } from "../../starlark/index.ts";
import { hintForGuess } from "../schema/guesses.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { stepKeys } from "../step/step-keys.ts";
import type { Verb } from "../step/verb.ts";
import { withoutUnsetArguments } from "./unset.ts";

export interface Signature {
  verb: Verb;
  /** What the positional arguments stand for. */
  order: readonly string[];
  /** Other spellings of the step's keys. */
  aliases: Readonly<Record<string, string>>;
  /** The value is always a text or a number, so `equals = None` cannot be a comparison. */
  neverNull: boolean;
}

/** Go SnapRef's built-ins, where they differ from what the verb's definition gives. */
const GO_SIGNATURES: Record<string, { verb?: string } & Partial<Pick<Signature, "order" | "aliases">>> = {
  nav: { verb: "navigate" },
  select_option: { verb: "select" },
  click_xpath: { aliases: { xpath: "selector" } },
  wait_xpath: { aliases: { xpath: "selector" } },
  screenshot: { aliases: { mode: "screenshot_mode" } },
  snapshot: { order: ["max", "role", "filter", "include_hidden", "include_rect"], aliases: { role: "roles" } },
  assert_text: { order: ["target", "equals", "contains", "regex"] },
  assert_count: { order: ["target", "equals", "at_least", "at_most"] },
  assert_url: { order: ["equals", "contains", "regex"] },
};

const NEVER_NULL = new Set(["text", "assert_text", "assert_value", "assert_count", "assert_url", "assert_title"]);

/** The one name that a verb shares with the language. With a single argument it is the language's. */
export const SHARED_NAME = "type";

function defaultOrder(verb: Verb): string[] {
  const matcher = verb.short === "contains" ? [verb.short] : verb.needsMatcher ? ["equals"] : [];
  return [...Object.keys(verb.fields), ...matcher];
}

/** By the built-in's name. The language has its own ways to set a variable and to include a file. */
export function signaturesOf(verbs: VerbRegistry): Map<string, Signature> {
  const signatures = new Map<string, Signature>();
  for (const name of [...verbs.names(), ...Object.keys(GO_SIGNATURES)]) {
    const go = entryOf(GO_SIGNATURES, name);
    const verb = verbs.get(name) ?? verbs.get(go?.verb ?? name);
    if (!verb || verb.includes || (UNIVERSE.has(name) && name !== SHARED_NAME)) continue;
    signatures.set(name, {
      verb,
      order: go?.order ?? defaultOrder(verb),
      aliases: go?.aliases ?? {},
      neverNull: NEVER_NULL.has(name),
    });
  }
  return signatures;
}

/** A key that is a reserved word, such as `as`, is written with a trailing underscore. */
function keyOf({ verb, aliases }: Signature, keyword: string): string {
  const keys = stepKeys(verb).filter((key) => key !== "verb");
  const key = entryOf(aliases, keyword) ?? keys.find((each) => each === keyword || `${each}_` === keyword);
  const known = [...keys, ...Object.keys(aliases)];
  if (key !== undefined) return key;
  const hint = hintForGuess("key", keyword);
  return raise(`unexpected keyword argument ${keyword}`, hint ? { hint } : { misspelt: { name: keyword, known } });
}

/** The step that a call stands for, as it could be written in JSON. */
export function writtenStep(
  signature: Signature,
  args: Value[],
  named: Named,
  hasBaseUrl: boolean,
): Record<string, unknown> {
  const { verb, order } = signature;
  const step = new Map<string, unknown>([["verb", verb.name]]);
  const give = (keyword: string, value: unknown): void => {
    const key = keyOf(signature, keyword);
    if (step.has(key)) raise(`got multiple values for ${key}`);
    const isCommaList = key !== keyword && verb.fields[key]?.type === "array" && typeof value === "string";
    step.set(key, isCommaList ? value.match(/[^,\s]+/g) : value);
  };

  checkCount(args, 0, order.length);
  const values = args.map((value) => toPlain(value));
  if (values.length === 1 && isShortForm(verb, values[0])) step.set(verb.name, values.pop());
  values.forEach((value, index) => {
    const key = order[index] ?? "";
    // None skips a position, but a last `equals` may be a comparison with null.
    if (value !== null || verb.required?.includes(key) || (key === "equals" && index === values.length - 1))
      give(key, value);
  });
  for (const [keyword, value] of named) give(keyword, toPlain(value));
  return withoutUnsetArguments(Object.fromEntries(step), signature, hasBaseUrl);
}

/** `snapshot({"max": 5})` and `viewport("390x844")`. */
function isShortForm({ short }: Verb, value: unknown): boolean {
  if (short === undefined || short === "contains") return false;
  return isMap(value) || (short !== "fields" && typeof value === "string" && !/^\d+$/.test(value));
}
