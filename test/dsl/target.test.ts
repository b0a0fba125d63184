import fc from "fast-check";
import { expect, test } from "vitest";
import { SnaprefError } from "../../base/errors.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import { quote } from "../../base/text.ts";
import { ALLOW_ALL } from "../../dsl/policy/policy.ts";
import { parseSelector, parseTarget } from "../../dsl/targets/parse.ts";
import { Variables } from "../../dsl/variables/variables.ts";
import { seeded } from "../support/sample.ts";

const REF = "sr-0123456789ab:e3";

function inFile(target: unknown, values = {}) {
  const variables = Variables.create(new Redactor(), { targets: { cart: { testid: "cart" } } });
  variables.define(values);
  return parseTarget(target, { substitution: variables.substitution(ALLOW_ALL), live: false });
}

test.each([
  ['button "Save"', { role: "button", name: "Save" }],
  ["button 'Save'", { role: "button", name: "Save" }],
  ["button “Save”", { role: "button", name: "Save" }],
  ['textbox ""', { role: "textbox", name: "" }],
  ["link /a[/]b c/gi", { role: "link", name: { source: "a[/]b c", flags: "i" } }],
  ['text "/usr/"', { text: "/usr/" }],
  ['text "C:\\Users \\"x\\""', { text: 'C:\\Users "x"' }],
  ['xpath "//h1"', { xpath: "//h1" }],
  ["searchbox", { role: "searchbox", orTag: true }],
  ["label", { css: "label" }],
  ['button [type="submit"]', { css: 'button [type="submit"]' }],
  [REF, { ref: REF }],
  [`  checkbox "Agree" [${REF}] checked`, { role: "checkbox", name: "Agree" }],
  [
    { role: "button", name: "/^pay/i", nth: "-1", within: { css: "tr", has_text: 7 } },
    { role: "button", name: { source: "^pay", flags: "i" }, nth: -1, within: { css: "tr", hasText: "7" } },
  ],
  [{ text: "/usr/bin" }, { text: "/usr/bin" }],
])("%j is read", (target, query) => {
  expect(inFile(target)).toEqual(query);
});

test("a pasted line means its ref outside a file", () => {
  expect(parseTarget(`button "Save" [${REF}] disabled`)).toEqual({ ref: REF });
});

test("a selector is CSS whose first match wins, or a ref", () => {
  expect(["button", REF].map((selector) => parseSelector(selector))).toEqual([
    { css: "button", firstMatch: true },
    { ref: REF },
  ]);
});

test("a value stays text wherever it is put, and a whole variable is a target", () => {
  const values = { odd: 'a"b (c)', slashes: "/x/", whole: 'link "${odd}"' };
  expect(inFile('button "${odd}"', values)).toEqual({ role: "button", name: 'a"b (c)' });
  expect(inFile("text /^${odd}$/", values)).toEqual({ text: { source: '^a"b \\(c\\)$', flags: "" } });
  expect(inFile('[title="${odd}"]', values)).toEqual({ css: '[title="a\\"b (c)"]' });
  expect(inFile({ text: "${slashes}" }, values)).toEqual({ text: "/x/" });
  expect(inFile("${whole}", values)).toEqual({ role: "link", name: "${odd}" });
  expect(inFile({ role: "row", within: "${targets.cart}" })).toEqual({ role: "row", within: { testid: "cart" } });
});

test.each([
  ['buton "Save"', "button?"],
  ['h2 "Cart"', "heading?"],
  ['button "Save', "closing quote"],
  ['button "Save" nth=2', "map form"],
  ["link /(/", "regular expression"],
  ["text=Save", 'write text "Save"'],
  ["//h1", 'write xpath "//h1"'],
  [{ role: "button", hastext: "x" }, "has_text?"],
  [{ nth: 1 }, "what to find"],
  [{ ref: REF, nth: 1 }, "no other key"],
  [" ", "empty"],
])("%j is refused", async (target, words) => {
  const error = await (async () => parseTarget(target))().catch((thrown) => thrown.toData());
  expect(`${error.class} ${error.message} ${error.hint}`).toMatch(
    new RegExp(`^usage .*${words.replace(/[?]/, "\\?")}`),
  );
});

test("any name survives quoting", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (name) => {
      expect(parseTarget(`button ${quote(name)}`)).toEqual({ role: "button", name });
    }),
    seeded(),
  );
});

test("any text is a target or a usage error", () => {
  const pieces = fc.constantFrom("button", "text", " ", '"', "'", "/", "\\", "[", "]", "${", "}", "u12", REF, "i", "(");
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      try {
        return Object.keys(inFile(parts.join(""))).length > 0;
      } catch (error) {
        return error instanceof SnaprefError && error.errorClass === "usage";
      }
    }),
    seeded(1000),
  );
});
