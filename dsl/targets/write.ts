import { escapeRegExp, isMap, mapEntries, withoutUnset } from "../../base/index.ts";
import { describeQuery, type Query, ROLES, STATE_KEYS, type TextPattern } from "../../browser/index.ts";
import type { Target, TargetMap } from "../schema/fields.ts";
import { FINDERS } from "./parse-text.ts";
import { doubtfulTags } from "./tags.ts";

const LOOKS_LIKE_PATTERN = /^\/.+\/[gimsu]*$/s;

/** A copy of `written` in which each of the `parsed` targets is written out, so that a verb can pass its own on. */
export function withTargetsWritten(written: unknown, parsed: readonly Query[]): unknown {
  const query = parsed.find((each) => each === written);
  if (query) return writeTarget(query.firstMatch ? { ...query, nth: 0 } : query);
  if (Array.isArray(written)) return written.map((item) => withTargetsWritten(item, parsed));
  return isMap(written) ? mapEntries(written, (item) => withTargetsWritten(item, parsed)) : written;
}

/** The target that is read back as `query`: `button "Save"` where that form can say it, and otherwise a map. */
export function writeTarget(query: Query): Target {
  // Only the text form can say what a line does.
  if (query.details) return describeQuery(query);
  const map: TargetMap = withoutUnset({
    role: query.role,
    name: inMap(query.name),
    text: inMap(query.text),
    label: inMap(query.label),
    placeholder: inMap(query.placeholder),
    testid: inMap(query.testid),
    xpath: query.xpath,
    css: query.css,
    ref: query.ref,
    has_text: inMap(query.hasText, false),
    has_not_text: inMap(query.hasNotText, false),
    level: query.level,
    ...Object.fromEntries(STATE_KEYS.map((key) => [key, query[key]])),
    has: query.has && writeTarget(query.has),
    near: query.near && writeTarget(query.near),
    within: query.within && writeTarget(query.within),
    nth: query.nth,
    include_hidden: query.includeHidden,
  });
  return hasTextForm(query, Object.keys(map).join(" ")) ? describeQuery(query) : map;
}

function hasTextForm(query: Query, keys: string): boolean {
  // Alone, `button` means the role or the tag.
  if (keys === "role") return query.orTag === true;
  if (keys === "css")
    return !ROLES.has(query.css ?? "") && (query.mayBeWords ?? doubtfulTags(query.css ?? "").length === 0);
  // In the text form, a pattern ends at its first bare slash.
  const hasBareSlash = (text: unknown): boolean =>
    isMap(text) && String(text.source).replace(/\\./gs, "").includes("/");
  return ["role name", "xpath", ...FINDERS].includes(keys) && !Object.values(query).some(hasBareSlash);
}

/** A text that would itself be read as a regular expression is written as one that matches it. */
function inMap(pattern: TextPattern | undefined, whole = true): string | undefined {
  if (typeof pattern === "object") return `/${pattern.source}/${pattern.flags}`;
  if (pattern === undefined || !LOOKS_LIKE_PATTERN.test(pattern)) return pattern;
  return whole ? `/^${escapeRegExp(pattern)}$/` : `/${escapeRegExp(pattern)}/`;
}
