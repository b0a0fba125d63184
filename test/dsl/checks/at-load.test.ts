import { expect, test } from "vitest";
import { parseTarget } from "../../../dsl/targets/parse.ts";
import { writeTarget } from "../../../dsl/targets/write.ts";
import { load, steps } from "../harness.ts";

test.for([
  ["assert_hidden: Payment failed", 'text "Payment failed"'],
  ["assert_hidden: Summary", 'text "Summary"'],
  ["assert_hidden: ERROR", 'text "ERROR"'],
  ["assert_hidden: Hello, world", 'text "Hello, world"'],
  ["assert_hidden: ошибка", 'text "ошибка"'],
  ["assert_hidden: button Publish", 'button "Publish"'],
  ["assert_hidden: buton Save now", 'button "Save now"'],
  ["assert_hidden: alrt", "alert"],
  ["assert_hidden: Sign-in failed", 'text "Sign-in failed"'],
  ["assert_hidden: Sign-in", 'text "Sign-in"'],
  ["assert_hidden: Wi-Fi lost", 'text "Wi-Fi lost"'],
  ["assert_hidden: link details", 'link "details"'],
  ["assert_hidden: img logo", 'img "logo"'],
  ["assert_hidden: alrt, dialg", "alert and dialog, each in a step of its own"],
  ["assert_hidden: lnik", "link"],
  ["assert_hidden: .toast > Saved", '{ text: "Saved", within: ".toast" }'],
  ["assert_hidden: { role: button, within: Danger zone }", 'text "Danger zone"'],
  ["{ wait: Loading, state: hidden }", 'text "Loading"'],
  ["{ assert_count: Publish, equals: 0 }", 'text "Publish"'],
  ["{ assert_count: Publish, at_most: 2 }", 'text "Publish"'],
  ["{ click: h1, when: { visible: Accept cookies } }", 'text "Accept cookies"'],
])("%s is refused with the target that was meant", async ([step, meant]) => {
  const { errors } = await load(steps(step!));
  expect(errors).toMatchObject([{ class: "usage", position: { line: 2 } }]);
  expect(errors[0]!.hint).toContain(`write ${meant};`);
});

test.for([
  "dialog",
  "main table td",
  "main > other-card",
  "BUTTON",
  "My-Card",
  "APP-ROOT span",
  "button save-draft",
  "label address",
  "svg foreignObject",
  "math mfrac",
  "Div.error",
  "spinner",
  "logo",
  "tabs",
  "{ css: Legacy }",
  "'p[title=\"Payment Failed\"]'",
  "'li:not(Draft)'",
  "'#Main .Card'",
])("assert_hidden: %s is loaded", async (target) => {
  expect((await load(steps(`assert_hidden: ${target}`))).errors).toEqual([]);
});

test("words are left alone where the step needs a match, or says that they are a selector", async () => {
  const written = steps(
    "click: Publish",
    "{ assert_count: Publish, equals: 1 }",
    "{ verb: assert_hidden, selector: Legacy }",
  );
  expect((await load(written)).errors).toEqual([]);
});

test("CSS that looks like words is exported as CSS", () => {
  expect(writeTarget(parseTarget({ css: "Legacy" }))).toEqual({ css: "Legacy" });
});

test.for([
  ['{ assert_visible: "#e", not_contains: failed }', '{ assert_text: "#e", not_contains: "failed" }'],
  ["{ fill: input, text: a, assert: { not_equals: b } }", '{ assert_value: "input", not_equals: "b" }'],
  ["{ wait_text: Done, not_contains: Error }", '{ assert_text: "body", not_contains: "Error" }'],
])("%s has no value to match", async ([step, meant]) => {
  const { errors } = await load(steps(step!));
  expect(errors).toMatchObject([{ message: expect.stringContaining("has no value"), position: { line: 2 } }]);
  expect(errors[0]!.hint).toContain(meant);
});

const warningsOf = async (files: Parameters<typeof load>[0]) => {
  const { playbooks, errors } = await load(files);
  expect(errors).toEqual([]);
  return (playbooks[0]!.warnings ?? []).map(({ message, position }) => `${position?.line}: ${message}`);
};
const including = (fragment: string) => ({
  "x.yaml": steps("{ include: _f.yaml, with: { want: b } }"),
  "_f.yaml": fragment,
  "_g.yaml": steps("{ assert_that: a, equals: '${want.0}' }"),
});

test.for([
  [steps("{ assert_text: h1, contains: ' ' }"), /^2: contains is empty/],
  [steps("{ assert_that: a, expect: { toContain: '' } }"), /^2: toContain is empty/],
  [steps("click_text: ''"), /^2: the text of click_text is empty/],
  [steps("click: { role: button, within: { css: li, has_text: '' } }"), /^2: has_text is empty/],
  [steps("{ back: , when: { value: a, contains: '' } }"), /^2: in when, contains is empty/],
  [steps("{ back: , when: { visible: { css: li, has_text: ' ' } } }"), /^2: in when, has_text is empty/],
  [steps("{ assert_count: li, at_least: 0 }"), /^2: every count is at least 0/],
  [{ "x.star": "def login():\n  back()\ndef test_pay():\n  back()\nlogin()" }, /^3: nothing calls test_pay/],
  [steps("wait_text: ''"), /^2: the text of wait_text is empty/],
  [steps("{ mock: /api, method: GET, delay: 1s }"), /^2: a mock with only a delay/],
  [`${steps("back")}skip: \${env.CI}`, /^3: skip does not read variables/],
  [including(steps("{ assert_that: a, equals: '${wnat}' }")), /^2: .* never uses \$\{want}: did you mean wnat\?/],
  [{ "x.star": "" }, /^1: the script is empty/],
  [{ "x.star": 'playbook(name = "a")\nx = 1' }, /^1: the script is empty/],
  [{ "x.star": "def helper():\n  back()\ndef test_a():\n  helper()" }, /^3: .* none of its functions.* test_a\(\)/],
] as const)("%j is loaded with a warning", async ([files, warning]) => {
  expect(await warningsOf(files)).toEqual([expect.stringMatching(warning)]);
});

test.for([
  steps("{ assert_that: a, contains: ' ' }", "{ assert_text: h1, equals: '' }", "{ mock: /api, delay: 1s, json: {} }"),
  steps(
    "{ assert_count: li, at_least: 0, at_most: 3 }",
    "{ assert_text: h1, at_least: 0 }",
    "{ assert_count: li, at_least: '${n}' }",
  ),
  {
    "x.star":
      "def unused():\n  back()\ndef test_user():\n  return 1\ndef test_of(a):\n  back()\ndef test_a():\n  back()\ndef main():\n  test_a()\nmain()",
  },
  including(steps("include: _g.yaml")),
  including(`vars: { greeting: "hi \${want}" }\n${steps("back")}`),
  including(steps("include: ${which}")),
  including(steps("probe")),
  { "x.star": "def a():\n  back()\n[f() for f in [a]]" },
  { "x.star": 'load("_m.star", "a")', "_m.star": "a = back()" },
])("%j is loaded with no warning", async (files) => {
  expect(await warningsOf(files)).toEqual([]);
});
