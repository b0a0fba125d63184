import { escapeRegExp } from "../../base/text.ts";
import type { Query, TextPattern } from "../../browser/targets/query.ts";
import type { Target, TargetMap } from "../schema/fields.ts";

/** A text that would itself be read as a regular expression is written as one that matches it. */
function written(pattern: TextPattern | undefined, whole = true): string | undefined {
  if (typeof pattern === "object") return `/${pattern.source}/${pattern.flags}`;
  if (pattern === undefined || !/^\/.+\/[gimsu]*$/s.test(pattern)) return pattern;
  return whole ? `/^${escapeRegExp(pattern)}$/` : `/${escapeRegExp(pattern)}/`;
}

/** The map form that is read back as `query`. */
export function targetMap(query: Query): Target {
  if (query.orTag && query.role) return query.role;
  const map: TargetMap = {
    role: query.role,
    name: written(query.name),
    text: written(query.text),
    label: written(query.label),
    placeholder: written(query.placeholder),
    testid: written(query.testid),
    xpath: query.xpath,
    css: query.css,
    has_text: written(query.hasText, false),
    within: query.within && targetMap(query.within),
    nth: query.nth,
    include_hidden: query.includeHidden,
  };
  return Object.fromEntries(Object.entries(map).filter(([, value]) => value !== undefined));
}
