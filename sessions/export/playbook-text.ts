// A recording as the YAML that a person would have written.
import { Document, isMap as isYamlMap, isScalar, type Node, Scalar, visit, type YAMLSeq } from "yaml";
import { isMap, mapEntries } from "../../base/plain-data.ts";
import { quote } from "../../base/text.ts";
import { ROLES } from "../../browser/targets/query.ts";
import { FINDERS } from "../../dsl/targets/parse-text.ts";
import type { RecordedStep, Recording } from "./journal.ts";

const PATTERN = /^\/.+\/[gimsu]*$/s;
/** Without quotes, the loader would take these for a value that a comment has cut, or YAML 1.1 for another type. */
const NEEDS_QUOTES = /#|^(y|n|yes|no|on|off)$/i;

/** The text form where there is one: `button "Save"`. */
function shortTarget(target: unknown): unknown {
  if (Array.isArray(target)) return target.map(shortTarget);
  if (!isMap(target)) return target;
  const keys = Object.keys(target).join(" ");
  const named = (text: unknown): string => (PATTERN.test(String(text)) ? String(text) : quote(String(text)));
  if (keys === "role name") return `${String(target.role)} ${named(target.name)}`;
  if (FINDERS.some((finder) => finder === keys)) return `${keys} ${named(target[keys])}`;
  if (keys === "xpath") return `xpath ${quote(String(target.xpath))}`;
  // Alone, `button` would be read as a role.
  if (keys === "css" && !ROLES.has(String(target.css))) return target.css;
  return target.within === undefined ? target : { ...target, within: shortTarget(target.within) };
}

function writtenStep({ verb, short, targets, keys }: RecordedStep): unknown {
  const shown = mapEntries(keys, (value, key) => {
    // A list of one may be written as its item.
    const single = Array.isArray(value) && value.length === 1;
    return targets.includes(key) ? shortTarget(single ? value[0] : value) : value;
  });
  if (Object.keys(shown).length === 0) return verb;
  if (short === undefined || !(short in shown)) return { verb, ...shown };
  const { [short]: first, ...rest } = shown;
  return { [verb]: first, ...rest };
}

export function playbookText(name: string, { steps, secrets, login, emulate }: Recording): string {
  const document = new Document(
    {
      name,
      login,
      emulate,
      ...(secrets.length > 0 && {
        secrets: secrets.map((secret) => secret.name),
        vars: Object.fromEntries(secrets.map((secret) => [secret.name, `\${env.${secret.env}}`])),
      }),
      steps: steps.map(writtenStep),
    },
    { aliasDuplicateObjects: false },
  );
  for (const [index, item] of (document.get("steps") as YAMLSeq<Node>).items.entries()) {
    const note = steps[index]?.note;
    if (note) item.commentBefore = ` ${note}`;
    if (!isYamlMap(item)) continue;
    for (const { value } of item.items) if (!isScalar(value)) Object.assign(value as Node, { flow: true });
  }
  if (secrets.length > 0) {
    Object.assign(document.get("secrets") as Node, { flow: true });
    document.commentBefore = ` Before running this, set these in the environment: ${secrets.map(({ env }) => env).join(", ")}`;
  }
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value !== "string") return;
      if (/[^\P{Cc}\n]|[\u2028\u2029\ufeff]/u.test(scalar.value)) scalar.type = Scalar.QUOTE_DOUBLE;
      else if (NEEDS_QUOTES.test(scalar.value) && !scalar.value.includes("\n")) scalar.type = Scalar.QUOTE_SINGLE;
    },
  });
  return document.toString({ lineWidth: 0 });
}
