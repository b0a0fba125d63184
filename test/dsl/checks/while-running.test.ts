import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../../base/limits.ts";
import { warningsOf } from "../../../dsl/results/warnings.ts";
import { play, received, steps } from "../harness.ts";

test.for([
  `vars: { what: Payment failed }\n${steps("assert_hidden: ${what}")}`,
  `vars: { what: Payment failed }\n${steps("{ probe: , when: { hidden: '${what}' } }")}`,
  { "x.star": 'assert_hidden("Payment failed")' },
  { "x.star": 'visible({"role": "button", "within": "Payment failed"})' },
])("%j is refused once its words are known", async (files) => {
  expect((await play(files)).error).toMatchObject({
    class: "usage",
    hint: expect.stringContaining('text "Payment failed"'),
  });
});

test.for(["regex: '^(a+)+$'", "expect: { toMatch: '/^(a+)+$/' }"])("%s ends with its step", async (matcher) => {
  const { error } = await play(steps(`{ assert_that: ${"a".repeat(60)}!, ${matcher}, timeout: 100ms }`));
  expect(error).toMatchObject({ class: "timeout", message: expect.stringContaining("regular expression") });
});

const times = (amount: number, step: string) => steps("set: { a: xxxxxxxxxx }", ...Array<string>(amount).fill(step));

test.for([
  ["a text", times(40, "set: { a: '${a}${a}' }"), "maxVariableBytes"],
  ["a list", times(40, "set: { a: ['${a}', '${a}'] }"), "maxVariableBytes"],
  ["nesting", times(200, "set: { a: ['${a}'] }"), "maxNesting"],
  ["one step", `${times(10, "set: { a: '${a}${a}' }")}  - probe: "${"${a}".repeat(200)}"`, "maxVariableBytes"],
])("growth of %s meets a limit", async ([, playbook, limit]) => {
  const { error } = await play(playbook!, { limits: { ...DEFAULT_LIMITS, maxVariableBytes: 1_000_000 } });
  expect(error).toMatchObject({ class: "policy", message: expect.stringContaining(limit!) });
});

test("teardown passes over the steps whose variables were never captured, and runs the others", async () => {
  const result = await play(`${steps("{ probe: a, capture: first }", "crash", "{ probe: b, capture: order }")}
teardown:
  - { probe: "\${order.words}", capture: refund }
  - { probe: , js: "\${refund}" }
  - probe: \${first.words}
  - probe: \${misspelt}`);
  expect(result.steps.slice(2)).toMatchObject([
    { ok: true, skipped: true, notices: [expect.stringContaining("${order}")] },
    { ok: true, skipped: true, notices: [expect.stringContaining("${refund}")] },
    { ok: true },
    { ok: false, error: { message: "unknown variable ${misspelt}" } },
  ]);
  expect(received).toEqual([{ words: "a" }, { words: "a" }]);
});

test("a name in secrets is warned about only if nothing gave it a value", async () => {
  const playbook = `secrets: [door_cod, given, inner, later]\n${steps(
    "{ probe: , data: '${parts}', capture: got }",
    "{ probe: a, capture: later, when: { value: a, equals: b } }",
  )}`;
  const { attempt } = await play(playbook, { givenVars: { given: "abcdef", parts: { inner: "ghijkl" } } });
  expect(warningsOf(attempt)).toMatchObject([{ message: expect.stringContaining("door_cod,"), position: { line: 1 } }]);
});

test("an empty variable in contains is warned about, and a literal one only once", async () => {
  const { attempt } = await play(
    `vars: { none: "" }\n${steps("{ assert_that: a, contains: '${none}' }", "{ assert_that: a, contains: '' }")}`,
  );
  expect(attempt.ok).toBe(true);
  expect(warningsOf(attempt).map(({ position }) => position!.line)).toEqual([4, 3]);
});
