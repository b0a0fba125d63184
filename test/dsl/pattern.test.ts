import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeRegExp } from "../../base/text.ts";
import { compilePattern, isRe2 } from "../../dsl/matchers/pattern.ts";
import { seeded } from "../support/sample.ts";

test.each([
  [String.raw`\AAda\z`, "Ada", "AAdaz"],
  [String.raw`(?im)^ada\z`, "x\nADA", "Ada\nx"],
  ["^[[:alpha:]]+$", "Ada", "a]"],
  ["^[^_[:^digit:]]$", "7", "a"],
  [String.raw`No\. (?P<n>\d+)`, "Order No. 12, paid", "No. x"],
  [String.raw`^\pL+$`, "Zoë東", "pL1"],
  [String.raw`^[\PL]$`, "1", "P"],
  [String.raw`\\\z`, "a\\", "\\z"],
  // JavaScript, though each looks a little like RE2.
  [String.raw`C:\\Ada(?=\\zip)`, String.raw`C:\Ada\zip`, "C:\\Ada"],
  [String.raw`^[\A-Z]$`, "B", "b"],
  ["^[:alpha:](?!x)", ":", "b"],
  [String.raw`^(\p{L})\1$`, "ëë", "ëe"],
])("%s matches %j and not %j", (pattern, matching, other) => {
  expect([matching, other].map((text) => compilePattern(pattern).test(text))).toEqual([true, false]);
});

const RE2_ONLY = [String.raw`\A`, String.raw`\z`, String.raw`\pL`, String.raw`[x\PN]`, "[[:alpha:]]", "(?P<n>a)"];
const JAVASCRIPT = String.raw`A z pL P< \\ \d \[ \] \( . a+ [a-z] [\]A] [(?P<] [:alpha:] (?<=a) \p{L}`.split(" ");
const text = fc.array(fc.oneof(fc.constantFrom(...RE2_ONLY, "\\", "["), fc.string())).map((parts) => parts.join(""));
const javaScript = fc
  .array(fc.oneof(fc.constantFrom(...JAVASCRIPT), text.map(escapeRegExp)))
  .map((all) => all.join(""));

test("a pattern is RE2 exactly when it has a piece that only RE2 knows", () => {
  const chosen = fc.property(javaScript, fc.constantFrom(...RE2_ONLY), javaScript, (before, piece, after) => {
    expect([isRe2(before + after), isRe2(before + piece + after)]).toEqual([false, true]);
  });
  fc.assert(chosen, seeded(500));
});

test("a variable's text matches itself in both syntaxes", () => {
  const literal = fc.property(text, (value) => {
    for (const pattern of [`^${escapeRegExp(value)}$`, `\\A${escapeRegExp(value)}\\z`])
      expect([value, `${value}!`].map((each) => compilePattern(pattern).test(each))).toEqual([true, false]);
  });
  fc.assert(literal, seeded());
});
