import { CHROMIUM_ONLY } from "../browser/driver/abilities.ts";
import { formatDuration } from "../base/time/duration.ts";
import type { FieldSchema } from "../dsl/schema/fields.ts";
import type { VerbRegistry } from "../dsl/step/registry.ts";
import type { Verb } from "../dsl/step/verb.ts";
import * as packVerbs from "../packs/verbs.ts";
import * as skillVerbs from "../skills/verbs.ts";

const INTRODUCTION = `# Verbs

<!-- Written by \`npm run generate\` from the definitions in dsl/verbs/. -->

In the short form of a step, what follows the verb is its first field, unless its entry says otherwise. Every step also takes the
[common keys](../guide/playbooks.md#keys-of-every-step) and [matchers](../guide/playbooks.md#matchers), and may run for 10s by default.
A field of type target is described in [Targets](../guide/targets.md).`;

const KINDS: Record<string, string> = {
  target: "target",
  duration: "duration",
  url: "URL",
  "input-path": "path",
  "output-path": "path",
  code: "JavaScript",
};
const TYPES: Record<string, string> = {
  string: "text",
  number: "number",
  integer: "whole number",
  boolean: "true or false",
  object: "map",
};

const code = (text: string): string => `\`${text}\``;
const row = (cells: string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |`;
const table = (header: string[], rows: string[][]): string =>
  [header, header.map(() => "---"), ...rows].map(row).join("\n");

function typeOf(field: FieldSchema): string {
  if (field.items) return `${typeOf(field.items)}, or a list`;
  if (field.enum) return field.enum.map(code).join(", ");
  if (field.properties) return code(`{ ${Object.keys(field.properties).join(", ")} }`);
  return KINDS[field.kind ?? ""] ?? TYPES[field.type ?? ""] ?? "any";
}

function entry(verb: Verb): string {
  const fields = Object.entries(verb.fields).map(([name, field]) => [
    code(name) + (verb.required?.includes(name) ? " (required)" : ""),
    typeOf(field),
    field.description ?? "",
  ]);
  const facts = [
    verb.short === "fields" && "The short form takes a map of the fields.",
    verb.short === "contains" && "The short form's value is the matcher `contains`.",
    verb.needsMatcher && "It needs a matcher.",
    Number.isFinite(verb.timeoutMs) && `Its default timeout is ${formatDuration(verb.timeoutMs ?? 0)}.`,
  ];
  return [
    `### ${verb.name}`,
    [verb.summary, ...facts].filter(Boolean).join(" "),
    fields.length > 0 && table(["Field", "Type", "Meaning"], fields),
    verb.notes?.trim(),
    verb.needs &&
      `[Firefox](../guide/firefox.md#what-firefox-cannot-do) does not support ${CHROMIUM_ONLY[verb.needs.ability]}.`,
    ...(verb.examples ?? []).map((example) => `\`\`\`yaml\n${example.trim()}\n\`\`\``),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function section(title: string, introduction: string, verbs: Verb[]): string {
  const contents = table(
    ["Verb", "Use it to"],
    verbs.map(({ name, summary }) => [`[${code(name)}](#${name})`, summary]),
  );
  return [`## ${title}`, introduction, contents, ...verbs.map(entry)].join("\n\n");
}

/** The text of docs/reference/verbs.md. */
export function verbReference(verbs: VerbRegistry): string {
  const apart = new Set<unknown>(Object.values({ ...packVerbs, ...skillVerbs }));
  const forTests = section(
    "Verbs for tests",
    "The [verbs for packs and skills](#verbs-for-packs-and-skills) are listed apart, at the end.",
    verbs.all().filter((verb) => !apart.has(verb)),
  );
  const others = section(
    "Verbs for packs and skills",
    "These make [framed pictures and videos](packs.md), or [extract data](skills.md) from a page. Tests do not need them.",
    verbs.all().filter((verb) => apart.has(verb)),
  );
  return `${[INTRODUCTION, forTests, others].join("\n\n")}\n`;
}
