// The tools that are one verb each. Their schemas come from the verbs' own fields.
import { SnaprefError } from "../../base/index.ts";
import {
  click,
  consoleEntries,
  evalJs,
  fetchPage,
  type Fields,
  hasSelectorAlias,
  isEmptyArgument,
  navigate,
  press,
  screenshot,
  select,
  snapshot,
  text,
  type,
  type Verb,
  wait,
} from "../../dsl/index.ts";
import { record, shot } from "../../packs/index.ts";
import { stepsReply } from "./replies.ts";
import type { McpTool } from "./tool.ts";

/** Room for several thousand elements: a snapshot's size is the caller's choice, by `max`. */
const LONGEST_SNAPSHOT = 3_000_000;

const KEEPING_A_PACK = "To keep it, give output: a new folder inside the root.";

const ELEMENT_FIELDS: Fields = {
  ref: { type: "string" },
  target: { kind: "target", description: 'Such as button "Save".' },
  selector: { type: "string" },
};

interface Tailoring {
  /** Added to the tool's description, after the verb's summary. */
  advice?: string;
  defaults?: Record<string, unknown>;
  /** Other names for fields, which are accepted but not listed. Go SnapRef's `role` is a list with commas. */
  aliases?: Record<string, string>;
  /**
   * The common keys of a step that this tool lists. Only useful ones are, because the model pays for each in tokens.
   */
  more?: Fields;
  longest?: number;
}

/** The schema says that a target is a text, so a model writes the map form as JSON inside that text. */
function targetFrom(given: unknown): unknown {
  if (typeof given !== "string" || !given.trimStart().startsWith("{")) return given;
  try {
    return JSON.parse(given);
  } catch {
    return given;
  }
}

function stepOf(verb: Verb, args: Record<string, unknown>, { defaults, aliases = {} }: Tailoring): unknown {
  const step: Record<string, unknown> = { ...defaults };
  for (const [given, value] of Object.entries(args)) {
    const key = Object.hasOwn(aliases, given) ? (aliases[given] ?? given) : given;
    // Some models fill in every field, the unused ones with nothing.
    if (isEmptyArgument(value) && (key in ELEMENT_FIELDS || key in step)) continue;
    if (given === "role" && key === "roles" && typeof value === "string") step[key] = value.match(/[^,\s]+/g);
    else step[key] = verb.fields[key]?.kind === "target" ? targetFrom(value) : value;
  }
  if (hasSelectorAlias(verb) && "ref" in step) {
    if ("target" in step || "selector" in step)
      throw new SnaprefError("usage", "give only one of ref, target and selector");
    step.target = step.ref;
    delete step.ref;
  }
  return { ...step, verb: verb.name };
}

function verbTool(verb: Verb, tailoring: Tailoring = {}): McpTool {
  const takesElement = hasSelectorAlias(verb);
  const writes = Object.values(verb.fields).some(({ kind }) => kind === "output-path");
  return {
    name: verb.name,
    description: [verb.summary, tailoring.advice].filter(Boolean).join(" "),
    fields: { ...verb.fields, ...(takesElement && ELEMENT_FIELDS), ...tailoring.more },
    required: verb.required?.filter((name) => !takesElement || name !== "target"),
    readOnly: verb.grant === "read" && !writes,
    checksItself: true,
    async run(args, { connection, line }) {
      const steps = [stepOf(verb, args, tailoring)];
      const outcomes = await (await line())("steps", { ...connection.caller, steps, forAgent: true });
      return stepsReply(outcomes, 1, tailoring.longest);
    },
  };
}

export const VERB_TOOLS: McpTool[] = [
  verbTool(snapshot, {
    advice: "Refs end at the next snapshot after an action.",
    defaults: { format: "text" },
    aliases: { role: "roles" },
    more: { format: { type: "string", enum: ["text", "json"] } },
    longest: LONGEST_SNAPSHOT,
  }),
  verbTool(navigate),
  verbTool(click, { advice: "Give a snapshot's ref, a target, or a CSS selector, whose first match counts." }),
  verbTool(type),
  verbTool(select, { aliases: { label: "option" } }),
  verbTool(press),
  verbTool(wait, { more: { timeout: { kind: "duration", description: "30s by default." } } }),
  verbTool(text),
  verbTool(evalJs, { more: { poll: { type: "boolean", description: "Repeat until the result is truthy." } } }),
  verbTool(fetchPage),
  verbTool(consoleEntries, { aliases: { duration: "window", failOnError: "fail_on_error" } }),
  verbTool(screenshot, {
    advice: "With no path, the picture is the reply.",
    more: {
      path: { type: "string", description: "A new file inside the root." },
      screenshot_mode: { type: "string", enum: ["full-page", "viewport"] },
    },
  }),
  verbTool(shot, { advice: KEEPING_A_PACK, aliases: { path: "output", include_mobile: "mobile" } }),
  verbTool(record, { advice: KEEPING_A_PACK, aliases: { path: "output" } }),
];
