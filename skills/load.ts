// Reads a skill's folder. Every mistake in it is found here, before the page is opened.
import path from "node:path";
import { Script } from "node:vm";
import { type Limits, messageOf, quote, readText, SnaprefError, type SourcePosition } from "../base/index.ts";
import { compiles, type Query } from "../browser/index.ts";
import { coerce, type FieldValues, Mistake, parseSelector, readDataFile, validate, within } from "../dsl/index.ts";
import { namesIn } from "./find.ts";

const TEXT = { type: "string" } as const;
const SELECTOR_FIELDS = {
  field: { ...TEXT, description: "the name of the value" },
  selector: { ...TEXT, description: "CSS, or a target" },
  required: { type: "boolean" },
  attribute: TEXT,
  all: { type: "boolean" },
  description: TEXT,
} as const;
const SELECTORS_FILE = {
  type: "object",
  properties: {
    selectors: {
      type: "array",
      items: { type: "object", properties: SELECTOR_FIELDS, required: ["field", "selector"] },
    },
    name: TEXT,
    domain: TEXT,
    description: TEXT,
  },
  required: ["selectors"],
} as const;
const SHARED_CODE = "_helpers";
/** The semicolon that a formatter puts after the expression. Comments may follow it. */
const LAST_SEMICOLON = /;(?=(\s|\/\/[^\n]*(\n|$)|\/\*((?!\*\/)[^])*\*\/)*$)/;

type WrittenSelector = FieldValues<typeof SELECTOR_FIELDS, "field" | "selector">;
export type Selector = WrittenSelector & { query: Query; position: SourcePosition };

export interface Skill {
  name: string;
  selectors: Selector[];
  /** `extract.js` after the shared code, as one expression. */
  script?: { file: string; js: string };
}

export function loadSkill(folder: string, limits: Limits): Skill {
  const fileLike = (pattern: RegExp): string | undefined =>
    namesIn(folder)
      .filter((name) => pattern.test(name))
      .map((name) => path.join(folder, name))[0];
  const [selectors, extract] = [fileLike(/^selectors\.ya?ml$/i), fileLike(/^extract\.js$/i)];
  if (!selectors && !extract)
    throw new SnaprefError("usage", `the skill ${folder} is empty`, {
      hint: "give it a selectors.yaml or an extract.js",
    });
  return {
    name: path.basename(folder),
    selectors: selectors ? readSelectors(selectors, limits) : [],
    script: extract ? { file: extract, js: readScript(extract, limits) } : undefined,
  };
}

function readSelectors(file: string, limits: Limits): Selector[] {
  const { source, data } = readDataFile(file, limits);
  try {
    const read = coerce(SELECTORS_FILE, data);
    validate(SELECTORS_FILE, read, { owner: "a skill" });
    return (read as { selectors: WrittenSelector[] }).selectors.map((written, index, all) => {
      if (all.findIndex(({ field }) => field === written.field) < index)
        throw new Mistake(
          ["selectors", index, "field"],
          `the field ${quote(written.field)} is listed twice`,
          "rename one",
        );
      const at = ["selectors", index, "selector"];
      const query = within(at, () => parseSelector(written.selector));
      return { ...written, query, position: source.positionOf(data, at) };
    });
  } catch (error) {
    throw source.locate(error, data);
  }
}

/** The shared code of all skills comes first, then this skill's own. */
function readScript(extract: string, limits: Limits): string {
  const shared = [path.join(extract, "../..", SHARED_CODE), path.join(extract, "..", SHARED_CODE)]
    .flatMap((folder) => namesIn(folder).map((name) => path.join(folder, name)))
    .filter((file) => /\.js$/i.test(file))
    .map((file) => checked(file, `${readText(file, limits)}\n;`, "each file of _helpers holds statements"));
  const written = readText(extract, limits);
  const asBody = (expression: string): string => `return (${expression}\n);`;
  const expression = compiles(asFunction(asBody(written))) ? written : written.replace(LAST_SEMICOLON, "");
  const last = checked(extract, asBody(expression), "write one expression, such as ({ title: document.title })");
  return `(async () => {\n${[...shared, last].join("\n")}\n})()`;
}

const asFunction = (body: string): string => `(async () => {${body}})`;

/** Compiles a function body without running it, and returns it. */
function checked(file: string, body: string, hint: string): string {
  try {
    new Script(asFunction(body), { filename: "skill" });
    return body;
  } catch (error) {
    const line = Number(/^skill:(\d+)/.exec(error instanceof Error ? (error.stack ?? "") : "")?.[1] ?? 1);
    throw new SnaprefError("usage", `the JavaScript is not valid: ${messageOf(error)}`, {
      position: { file, line, column: 1 },
      hint,
    });
  }
}
