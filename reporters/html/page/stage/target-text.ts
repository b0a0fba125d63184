import { parse } from "yaml";
import type { Query } from "../../../../browser/index.ts";
import { parseTarget, writeTarget } from "../../../../dsl/index.ts";
import type { TestInfo } from "../../../events.ts";

type Language = NonNullable<TestInfo["source"]>;

/** Texts that YAML reads as themselves: in a map's braces, and as the whole value of a key. */
const PLAIN = { inMap: /^\p{L}[\p{L}\d ._-]*$/u, whole: /^\p{L}(?!.*(: | #|:$))/u };
const NOT_A_TEXT = /^(true|false|null)$/i;

function inYaml(text: string, plain: RegExp): string {
  if (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(text)) return JSON.stringify(text);
  return plain.test(text) && !NOT_A_TEXT.test(text) ? text : `'${text.replaceAll("'", "''")}'`;
}

function write(value: unknown, language: Language, plain = PLAIN.inMap): string {
  if (typeof value === "string") {
    if (language === "star")
      return /['\\\p{Cc}]/u.test(value) || !value.includes('"') ? JSON.stringify(value) : `'${value}'`;
    const literal = value.replaceAll("${", () => "$${");
    return language === "yaml" ? inYaml(literal, plain) : JSON.stringify(literal);
  }
  if (!(value instanceof Object)) return value === true && language === "star" ? "True" : JSON.stringify(value);
  const entries = Object.entries(value).map(
    ([key, part]) => `${language === "yaml" ? key : `"${key}"`}: ${write(part, language)}`,
  );
  return language === "yaml" ? `{ ${entries.join(", ")} }` : `{${entries.join(", ")}}`;
}

/** The target on one line, ready to paste after a verb in a playbook of that language. */
export function targetText(query: Query, language: Language = "yaml"): string {
  return write(writeTarget(query), language, PLAIN.whole);
}

/** The reverse of `targetText`. CSS needs no quotes here, as in `#save`. Throws for a text that is no target. */
export function readTargetText(text: string, language: Language = "yaml"): Query {
  const literal = language === "star" ? text : text.replaceAll("$${", "${");
  return parseTarget(/^\s*[{"']/.test(literal) ? parse(literal, { prettyErrors: false, logLevel: "error" }) : literal);
}
