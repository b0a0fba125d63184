// A target as one line of text, which a person copies or types.
import { parse } from "yaml";
import { messageOf, SnaprefError } from "../../base/index.ts";
import type { Query } from "../../browser/index.ts";
import type { Playbook } from "../playbook/playbook.ts";
import { writeTarget } from "./write.ts";

type Language = Playbook["source"];
type Rewrite = (text: string) => string;

/** Texts that YAML reads as themselves: in a map's braces, and as the whole value of a key. */
const PLAIN = { inMap: /^\p{L}[\p{L}\d ._-]*$/u, whole: /^\p{L}(?!.*(: | #|:$))/u };
const NOT_A_TEXT = /^(true|false|null)$/i;

function inYaml(text: string, plain: RegExp): string {
  if (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(text)) return JSON.stringify(text);
  return plain.test(text) && !NOT_A_TEXT.test(text) ? text : `'${text.replaceAll("'", "''")}'`;
}

function write(value: unknown, language: Language, withVariables: Rewrite, plain = PLAIN.inMap): string {
  if (typeof value === "string") {
    if (language === "star")
      return /['\\\p{Cc}]/u.test(value) || !value.includes('"') ? JSON.stringify(value) : `'${value}'`;
    const literal = withVariables(value.replaceAll("${", () => "$${"));
    return language === "yaml" ? inYaml(literal, plain) : JSON.stringify(literal);
  }
  if (!(value instanceof Object)) return value === true && language === "star" ? "True" : JSON.stringify(value);
  const entries = Object.entries(value).map(
    ([key, part]) => `${language === "yaml" ? key : `"${key}"`}: ${write(part, language, withVariables)}`,
  );
  return language === "yaml" ? `{ ${entries.join(", ")} }` : `{${entries.join(", ")}}`;
}

/** The target on one line, ready to paste after a verb in a playbook of that language. `withVariables` may put some into its texts. */
export function targetToPaste(
  query: Query,
  language: Language = "yaml",
  withVariables: Rewrite = (text) => text,
): string {
  return write(writeTarget(query), language, withVariables, PLAIN.whole);
}

/** The reverse of `targetToPaste`, as far as the written form. CSS needs no quotes here, as in `#save`. */
export function readPastedTarget(text: string): unknown {
  if (!/^\s*[{"']/.test(text)) return text.trim();
  try {
    return parse(text, { prettyErrors: false, logLevel: "error" });
  } catch (error) {
    throw new SnaprefError("usage", `this is not a target: ${messageOf(error)}`, {
      hint: 'write it as in a playbook, such as button "Save" or { role: button, within: dialog }',
    });
  }
}
