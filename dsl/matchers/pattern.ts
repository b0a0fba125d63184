// The `regex` matcher's patterns: JavaScript's syntax, or RE2 where a pattern is plainly written for Go.
import { createRequire } from "node:module";
import { builtFile, messageOf } from "../../base/index.ts";
import { Mistake } from "../schema/mistake.ts";

/** The build puts `re2js` in a file of its own, so that only a run with such a pattern loads it. */
export const RE2_BUNDLE = "re2.cjs";

/** An escape is one token, so `\\A` is a backslash and a letter. */
const TOKEN = /\\[pP][A-Z]|\\.|\[:\^?[a-z]+:\]|\(\?P<|./gs;
const RE2_OUTSIDE_BRACKETS = /^(\\[Az]|\\[pP][A-Z]|\(\?P<)$/;
const RE2_INSIDE_BRACKETS = /^(\[:.+|\\[pP][A-Z])$/;

/** Whether a pattern holds `\A`, `\z`, `\pL`, `(?P<name>…)` or a class such as `[[:alpha:]]`. */
export function isRe2(pattern: string): boolean {
  let inBrackets = false;
  for (const [token] of pattern.matchAll(TOKEN)) {
    if ((inBrackets ? RE2_INSIDE_BRACKETS : RE2_OUTSIDE_BRACKETS).test(token)) return true;
    if (token === "[" || token === "]") inBrackets = token === "[";
  }
  return false;
}

export function compilePattern(pattern: string): Pick<RegExp, "test"> {
  return isRe2(pattern) ? compileRe2(pattern) : compileJavaScript(pattern);
}

function compileRe2(pattern: string): Pick<RegExp, "test"> {
  const { RE2JS } = createRequire(import.meta.url)(builtFile(RE2_BUNDLE)) as typeof import("re2js");
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    throw new Mistake(
      [],
      messageOf(error),
      "a pattern with \\A, \\z, \\pL, (?P<name>) or [[:alpha:]] is read as RE2, which has no lookaround and no backreferences",
    );
  }
}

/** Flags may come first, as in `(?i)`. */
function compileJavaScript(pattern: string): RegExp {
  const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  try {
    return new RegExp(pattern.slice(prefix.length), flags + (/\\p\{/i.test(pattern) ? "u" : ""));
  } catch (error) {
    throw new Mistake(
      [],
      messageOf(error),
      "put a backslash before a character that is meant as it is, or use contains",
    );
  }
}
