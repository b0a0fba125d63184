import fc from "fast-check";
import picocolors from "picocolors";
import { expect, test } from "vitest";
import { boundTest } from "../../reporters/bounds.ts";
import { markDifference } from "../../reporters/comparison.ts";
import { errorLines, formatErrors } from "../../reporters/terminal/error.ts";
import { failureLines } from "../../reporters/terminal/failure.ts";
import { NO_COLORS } from "../../reporters/terminal/text.ts";
import { seeded } from "../support/sample.ts";
import { attempt, result, step } from "./results.ts";

const style = { root: "/project", output: "/project/out", colors: NO_COLORS };
const shown = (details) => errorLines({ class: "assertion", message: "no", ...details }, style).join("\n");
const at = (source, column) => ({ position: { file: "/project/p/a.yaml", line: 12, column, source } });

test("an error shows its line, with carets under the word", () => {
  expect(shown({ ...at("  - { 茶: 1, clik: a }", 13), hint: "did you mean click?" })).toMatchInlineSnapshot(`
    "assertion error: no
        --> p/a.yaml:12:13
         |
      12 |   - { 茶: 1, clik: a }
         |              ^^^^

      hint        did you mean click?"
  `);
});

test("a very long line is shown around its column", () => {
  const [source, carets] = shown(at(`${"a,".repeat(5000)}here${",b".repeat(5000)}`, 10_001))
    .split("\n")
    .slice(-2);
  expect(source.slice(carets.indexOf("^"), carets.length)).toBe("here");
  expect(source.length).toBeLessThan(200);
});

test("a difference far into a long value is not cut off", () => {
  const text = shown({ expected: `${"x".repeat(5000)}left`, actual: `${"x".repeat(5000)}right` });
  expect(text).toMatch(/expected +…x+left\n +actual +…x+right$/);
});

test("texts of several lines are compared by line", () => {
  const lines = [..."abcdefghij"].join("\n");
  expect(shown({ expected: lines, actual: lines.replace("h", "H") })).toMatchInlineSnapshot(`
    "assertion error: no
      difference  - expected  + actual
                    … 5 equal lines
                    f
                    g
                  - h
                  + H
                    i
                    j"
  `);
});

test("candidates follow the message that introduces them", () => {
  const details = { message: "the nearest are", waitedFor: "a click", candidates: ["button A", "button B"] };
  expect(shown(details)).toBe("assertion error: the nearest are\n  button A\n  button B\n  waited for  a click");
});

test("only what differs is marked, and only when the two should be equal", () => {
  const values = { expected: "Total €14.40", actual: "Total €7.20" };
  expect(markDifference(values)).toEqual({ expected: ["Total €", "14.4", "0"], actual: ["Total €", "7.2", "0"] });
  expect(markDifference({ ...values, mode: "contains" }).actual).toEqual(["Total €7.20", "", ""]);
});

const pieces = [
  "\n",
  "\r",
  "::error::",
  "##[error]",
  "##vso[task]",
  " ",
  "\u001b[2J",
  "\u009b",
  "\u0085",
  "\u202e",
  "\ud83d",
  "茶",
  "a",
];
const hostile = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));

test("no text becomes a terminal or CI command", () => {
  fc.assert(
    fc.property(hostile, hostile, (a, b) => {
      const error = { class: "product", message: a, expected: a, actual: b, hint: b, candidates: [a, b], ...at(a, 2) };
      const text = formatErrors([error], "/project").replaceAll(/\p{Cc}\[\d+m/gu, "");
      expect(text.isWellFormed()).toBe(true);
      expect(text).not.toMatch(/^\s*::|##(vso)?\[|[^\P{Cc}\n]|\u202e/mu);
    }),
    seeded(),
  );
});

function flooded(text) {
  const many = (make) => Array.from({ length: 60 }, (_, index) => make(`${index}${text}`, index));
  const { position } = at(text, 90);
  const error = {
    class: "product",
    message: text,
    expected: text,
    actual: `x${text}`,
    waitedFor: text,
    hint: text,
    position,
    trace: many(() => position),
    candidates: many(String),
  };
  const evidence = {
    url: text,
    console: many((line) => ({ kind: "console", level: "error", text: line, url: line, line: 1 })),
    requests: many((url) => ({ method: "GET", url, type: "Fetch", status: 500 })),
    dropped: { console: 0, requests: 0 },
  };
  const steps = many((title, index) => step({ index, title, error: index === 9 || index > 55 ? error : undefined }));
  return result([attempt(steps, { evidence, warnings: many(String), failure_screenshot: "failure.png" })]);
}

test.each([
  "茶".repeat(3000),
  "\u001b".repeat(3000),
  "茶茶茶茶茶茶茶茶\n".repeat(400),
  `${"茶".repeat(600)}\n`.repeat(9),
])("a flood of evidence stays within its bounds (%#)", (text) => {
  const printed = failureLines(flooded(text), { ...style, colors: picocolors.createColors(true) }).join("\n");
  expect(Buffer.byteLength(printed)).toBeLessThan(18_500);
  expect(printed).toMatch(/failure\.png[^]*snapref run p\/a\.yaml/);

  const stored = boundTest(flooded(text));
  expect(Buffer.byteLength(JSON.stringify(stored))).toBeLessThan(2_000_000);
  expect(stored.truncated).toBe(true);
  expect(stored.attempts[0].steps.find(({ ok }) => !ok).index).toBe(9);
});

test("a pass keeps only its page's errors and the start of a large capture", () => {
  const requests = [200, 404, 200].map((status) => ({ method: "GET", url: "/", type: "Fetch", status }));
  const evidence = { url: "/", console: [], requests, dropped: { console: 0, requests: 1 } };
  const [kept] = boundTest(
    result([attempt([step({ captured: { page: "x".repeat(9000), id: 7 } })], { evidence })]),
  ).attempts;
  expect(kept.evidence).toMatchObject({ requests: [{ status: 404 }], dropped: { requests: 3 } });
  expect(kept.steps[0].captured).toEqual({ page: `${"x".repeat(2000)}… 7000 more`, id: 7 });
});
