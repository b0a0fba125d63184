// A journal as the YAML that a person would have written.
import {
  Document,
  isMap as isYamlMap,
  isScalar,
  type Node,
  Scalar,
  type ToStringOptions,
  visit,
  type YAMLSeq,
} from "yaml";
import type { JournalData, RecordedStep } from "./journal.ts";

/** Texts that need quotes: `#` would look like a comment, and YAML 1.1 reads `yes` or `off` as a boolean. */
const NEEDS_QUOTES = /#|^(y|n|yes|no|on|off)$/i;

function writtenStep({ verb, short, keys, steps }: RecordedStep): unknown {
  if (steps) return { [verb]: steps.map(writtenStep), ...keys };
  if (Object.keys(keys).length === 0) return verb;
  if (short === undefined || !(short in keys)) return { verb, ...keys };
  const { [short]: first, ...rest } = keys;
  return { [verb]: first, ...rest };
}

/** Each step gets its note, and a line for each of its keys. */
function layOut(list: YAMLSeq<Node>, steps: RecordedStep[]): void {
  for (const [index, item] of list.items.entries()) {
    const { note, steps: inner } = steps[index] ?? {};
    if (note) item.commentBefore = ` ${note}`;
    if (!isYamlMap(item)) continue;
    if (inner) layOut(item.items[0]?.value as YAMLSeq<Node>, inner);
    else for (const { value } of item.items) if (!isScalar(value)) Object.assign(value as Node, { flow: true });
  }
}

export interface Heading {
  name: string;
  tags?: readonly string[];
  /** Each step's number, to be written beside it. */
  numbers?: readonly number[];
  /** A comment for the end. */
  remark?: string;
}

/** Beside the first line of each step. Beside a text of several lines it would be a part of that, so it goes above. */
function number(list: YAMLSeq<Node>, numbers: readonly number[]): void {
  for (const [index, item] of list.items.entries()) {
    const [first, comment] = [(isYamlMap(item) ? item.items[0]?.value : item) as Node, ` step ${numbers[index]}`];
    const isOneLine = isScalar(first) ? !String(first.value).includes("\n") : "flow" in first && first.flow;
    if (isOneLine) first.comment = comment;
    else item.commentBefore = [item.commentBefore, comment].filter(Boolean).join("\n");
  }
}

export function playbookText(
  { name, tags, numbers, remark }: Heading,
  { steps, secrets, login, emulate }: JournalData,
): string {
  const document = new Document(
    {
      name,
      ...(tags?.length && { tags }),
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
  layOut(document.get("steps") as YAMLSeq<Node>, steps);
  if (numbers) number(document.get("steps") as YAMLSeq<Node>, numbers);
  if (tags?.length) Object.assign(document.get("tags") as Node, { flow: true });
  if (remark) document.comment = ` ${remark}`;
  if (secrets.length > 0) {
    Object.assign(document.get("secrets") as Node, { flow: true });
    document.commentBefore = ` Before running this, set these in the environment: ${secrets.map(({ env }) => env).join(", ")}`;
  }
  return textOf(document);
}

/** One step as an entry of a list: on lines of its own, which begin with its note, or with `flow` on one line. */
export function stepText(step: RecordedStep, flow = false): string {
  const document = new Document([writtenStep(step)], { aliasDuplicateObjects: false, flow });
  if (flow) return textOf(document, { doubleQuotedMinMultiLineLength: Infinity }).trim().slice(1, -1).trim();
  layOut(document.contents as YAMLSeq<Node>, [step]);
  return textOf(document);
}

function textOf(document: Document, options?: ToStringOptions): string {
  visit(document, {
    Scalar(place, scalar) {
      if (typeof scalar.value !== "string" || (place === "key" && scalar.value === "y")) return;
      if (/[^\P{Cc}\n]|[\u2028\u2029\ufeff]|(^|\n)\s*\n$/u.test(scalar.value)) scalar.type = Scalar.QUOTE_DOUBLE;
      else if (NEEDS_QUOTES.test(scalar.value) && !scalar.value.includes("\n")) scalar.type = Scalar.QUOTE_SINGLE;
    },
  });
  return document.toString({ lineWidth: 0, ...options });
}
