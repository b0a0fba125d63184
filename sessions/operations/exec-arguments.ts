// Turns the words after `exec NAME VERB` into a step. `readStep` validates it, and reads numbers and booleans from text.
import { count, isMap, jsonIn, mapEntries, nearestName, SnaprefError } from "../../base/index.ts";
import {
  type Fields,
  type FieldSchema,
  MATCHER_FIELDS,
  OPTION_FIELDS,
  type Verb,
  writtenFieldsSchema,
  hintForGuess,
} from "../../dsl/index.ts";

const TEXT = { type: "string" } as const;

/** What every step takes beside its verb's fields. A text matcher stays text, so `--equals 1.10` means what it says. */
const STEP_FLAGS: Fields = {
  ...OPTION_FIELDS,
  when: { type: "object" },
  ...mapEntries<FieldSchema, FieldSchema>(MATCHER_FIELDS, (schema) => ({ ...TEXT, ...schema })),
  format: { type: "string", enum: ["json", "text"] },
};
const SHORTER_NAMES: Record<string, string> = { all: "include_hidden", rects: "include_rect", role: "roles" };
/** Lists of names, in which a comma can only be a separator. */
const COMMA_LISTS = new Set(["roles", "modifiers", "tags", "ignore"]);

export interface ExecLine {
  step: Record<string, unknown>;
  format: "json" | "text";
}

export function parseExecWords(verb: Verb, words: readonly string[]): ExecLine {
  const flags: Fields = { ...STEP_FLAGS, ...writtenFieldsSchema(verb).properties };
  const values: Record<string, unknown> = {};
  const positionals: string[] = [];
  const set = (name: string, text: string): void => {
    const [earlier, value] = [values[name], valueOf(name, flags[name] ?? TEXT, text)];
    if (earlier !== undefined && !Array.isArray(earlier)) throw usage(verb, `${flagOf(name)} is given twice`);
    values[name] = Array.isArray(earlier) ? earlier.concat(value) : value;
  };

  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, written, inline] = /^--([a-z][\w-]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (word === "--") positionals.push(...rest.splice(0));
    else if (written === undefined) positionals.push(word);
    // Every command takes a bare --json, and some verbs also have a field of that name.
    else if (word !== "--json" || (flags.json && jsonIn(rest[0] ?? "") !== undefined)) {
      const name = flagName(verb, flags, written);
      const isSwitch = flags[name]?.type === "boolean" && !/^(true|false)$/.test(rest[0] ?? "");
      const text = inline ?? (isSwitch ? "true" : rest.shift());
      if (text === undefined) throw usage(verb, `--${written} needs a value`);
      set(name, text);
    }
  }

  const whole = shortForm(verb, positionals);
  const unset = positionalNames(verb).filter(
    (name) => !(name in values) && !(name === "target" && "selector" in values),
  );
  // `type hello` gives the text, and not the target that comes before it.
  const needed = unset.filter((name) => verb.required?.includes(name) || name === verb.loneArgument);
  const free = positionals.length <= needed.length ? needed : unset;
  for (const [index, text] of whole ? [] : positionals.entries()) {
    const last = free.at(-1);
    const name = free[index] ?? (last && flags[last]?.type === "array" ? last : undefined);
    if (!name)
      throw usage(
        verb,
        `${count(positionals.length - free.length, "argument")} too many; quote a text that has spaces`,
      );
    set(name, text);
  }
  const { format = "json", ...fields } = values;
  // A verb's own `format` decides its value, which is then printed as it is.
  if (!verb.fields.format && format !== "json" && format !== "text") throw usage(verb, "--format is json or text");
  const step = { ...whole, ...(verb.fields.format ? values : fields), verb: verb.name };
  return { step, format: format === "text" ? "text" : "json" };
}

function positionalNames(verb: Verb): string[] {
  return [...Object.keys(verb.fields), ...(verb.short === "contains" ? ["contains"] : [])];
}

/** One argument that stands for several fields: `viewport 390x844`, or a JSON map. */
function shortForm(verb: Verb, [only, ...others]: string[]): Record<string, unknown> | undefined {
  if (only === undefined || others.length > 0) return undefined;
  if (typeof verb.short === "function") return { [verb.name]: only };
  const map = verb.short === "fields" ? jsonIn(only) : undefined;
  return isMap(map) ? { [verb.name]: map } : undefined;
}

function flagName(verb: Verb, flags: Fields, written: string): string {
  const typed = written.replaceAll("-", "_");
  const name = [typed, SHORTER_NAMES[typed]].find((each) => each !== undefined && Object.hasOwn(flags, each));
  if (name) return name;
  const nearest = nearestName(typed, Object.keys(flags));
  const advice =
    hintForGuess("key", typed) ??
    (nearest ? `did you mean ${flagOf(nearest)}?` : "a text that starts with -- goes after a lone --");
  throw usage(verb, `${verb.name} has no option --${written}; ${advice}`);
}

function valueOf(name: string, schema: FieldSchema, text: string): unknown {
  if (schema.kind === "target") return text.startsWith("{") ? (jsonIn(text) ?? text) : text;
  if (schema.type === "string" || schema.kind === "duration") return text;
  const json = jsonIn(text);
  if (schema.type !== "array") return json === undefined ? text : json;
  if (Array.isArray(json)) return json;
  const items = COMMA_LISTS.has(name) ? text.split(",").map((item) => item.trim()) : [text];
  return items.map((item) => valueOf(name, schema.items ?? {}, item));
}

const flagOf = (name: string): string => `--${name.replaceAll("_", "-")}`;

function usage(verb: Verb, message: string): SnaprefError {
  return new SnaprefError("usage", message, { hint: usageLine(verb) });
}

function usageLine(verb: Verb): string {
  const shown = positionalNames(verb).map((name) => (verb.required?.includes(name) ? `<${name}>` : `[${name}]`));
  return ["snapref exec NAME", verb.name, ...shown].join(" ");
}

export function verbHelp(verb: Verb): string {
  const fields = Object.entries(verb.fields).map(([name, { description = "", enum: choices }]) =>
    `  ${flagOf(name).padEnd(22)}${description}${choices ? ` (${choices.join(", ")})` : ""}`.trimEnd(),
  );
  const shared = `Every verb also takes ${Object.keys(STEP_FLAGS).map(flagOf).join(", ")}.`;
  return [`Usage: ${usageLine(verb)}`, verb.summary, fields.join("\n"), shared].filter(Boolean).join("\n\n");
}

export function verbList(verbs: readonly Verb[]): string {
  return verbs.map(({ name, summary }) => `${name.padEnd(20)}${summary}`).join("\n");
}
