import { expect, test } from "vitest";
import { play, steps } from "./harness.ts";

const HOLD = [
  "{page_text: 00420, equals: 00420}",
  "{page_text: 1.10, equals: 1.10, at_least: 1, at_most: 1.1}",
  '{page_text: " Total:\\n 12\\u00a0€ ", equals: "Total:  12 €", regex: "(?i)^total: \\\\d+ €$"}',
  '{page_text: "", equals: ""}',
  "{page_text: 2, equals: 2, not_equals: 2.0}",
  "{assert_that: 1.1, equals: 1.10}",
  "{assert_that: 0, equals: 0}",
  "{assert_that: null, equals: null}",
  "{assert_that: true, equals: True}",
  "{assert_that: {b: 1, a: [2]}, equals: {a: [2], b: 1}, contains: '\"b\":1'}",
  "{assert_that: ['say \"hi\"', b], contains: 'say \"hi\"', at_least: 2}",
  "{assert_that: {a: [1, {b: 5}]}, pick: a.-1.b, equals: 5}",
  "{assert_that: {a: 1, b: 2}, expect: {toMatchObject: {a: 1}, toHaveProperty: [b, 2], not: {toBeNull: true}}}",
  "{assert_that: Invoice, expect: {toMatch: /^inv/i, toBeFalsy: false}}",
];
const FAIL = [
  "{page_text: 420, equals: 00420}",
  "{page_text: 1.1, equals: 1.10}",
  '{page_text: something, equals: ""}',
  '{assert_that: 0, equals: ""}',
  "{assert_that: 1, equals: 0}",
  "{page_text: many, at_most: 3}",
  '{page_text: "", at_most: 3}',
  "{page_text: abc, contains: a, not_contains: b}",
  "{assert_that: {a: 1}, pick: b, not_equals: 2}",
  "{assert_that: {a: 1}, pick: constructor, not_equals: 2}",
  "{assert_that: [1], expect: {toHaveLength: 2}}",
];

test("matchers hold and fail as written", async () => {
  const run = await play(steps(...[...HOLD, ...FAIL].map((step) => step.replace(/}$/, ", on_error: continue}"))));
  expect(run.steps.map((step) => [step.position!.source, step.assert!.ok, step.error?.class])).toEqual(
    run.steps.map((step, index) => [
      step.position!.source,
      index < HOLD.length,
      index < HOLD.length ? undefined : "assertion",
    ]),
  );
  expect(run.steps).toHaveLength(HOLD.length + FAIL.length);
});

test("a failure says what was expected and found", async () => {
  const run = await play(steps("{page_text: ' Cart  is empty', equals: 2 items}"));
  expect(run.steps[0]!.assert).toEqual({ ok: false, mode: "equals", expected: "2 items", actual: "Cart is empty" });
  expect((await play(steps("{assert_that: {a: 1}, expect: {toEqual: {a: 2}}}"))).error!.message).toMatch(
    /-\s+"a": 2,\n\+\s+"a": 1/,
  );
  expect((await play(steps("{assert_that: {items: []}, pick: item.0, equals: 1}"))).error!.hint).toBe(
    "did you mean items?",
  );
});

test("long texts are shown from near their first difference", async () => {
  const { error } = await play(steps(`{assert_that: ${"x".repeat(5000)}A, equals: ${"x".repeat(5000)}B}`));
  expect([error!.actual, error!.expected]).toEqual(["A", "B"].map((end) => `…${"x".repeat(100)}${end}`));
});

test("a variable in a pattern is text, unless it is the whole pattern", async () => {
  const run = await play(
    `vars: {name: C++ (new), digits: '^\\d+$'}\n${steps("{page_text: I like C++ (new), regex: 'like ${name}$'}", "{page_text: 12, regex: '${digits}'}")}`,
  );
  expect(run.steps.map((step) => step.ok)).toEqual([true, true]);
});
