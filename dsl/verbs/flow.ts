// The verbs that need no browser.
import { defineVerb } from "../step/verb.ts";

export const set = defineVerb({
  name: "set",
  summary: "Set variables for the steps that follow.",
  hasValue: false,
  fields: {
    vars: { type: "object", kind: "variables", additionalProperties: {}, description: "The variables, by name." },
  },
  required: ["vars"],
  grant: "read",
  examples: ['- set: { email: "${unique}@example.test" }\n- assert_that: ${email}\n  contains: "@"'],
  run({ vars }, context) {
    for (const [name, value] of Object.entries(vars)) context.setVariable(name, value);
  },
});

export const include = defineVerb({
  name: "include",
  summary: "Run the steps of another file in place.",
  hasValue: false,
  notes:
    "The fragment's steps are recorded in place of this one, and what they capture stays visible afterwards. `when`, `as`, `timeout` and `on_error` apply to the fragment as a whole.",
  fields: {
    file: { type: "string", kind: "input-path", description: "A YAML or JSON file of steps." },
    with: {
      type: "object",
      kind: "variables",
      additionalProperties: {},
      description: "Variables for the fragment's steps only.",
    },
  },
  required: ["file"],
  grant: "read",
  includes: "file",
  timeoutMs: Infinity,
  examples: ['- include: _greet.yaml\n  with: { name: Ada }\n- assert_value: label "Name"\n  equals: Hello, Ada'],
  run: (fields, context) => context.include(fields.file, fields.with ?? {}),
});

export const retry = defineVerb({
  name: "retry",
  summary: "Run a group of steps again until they all pass, or until its timeout ends.",
  hasValue: false,
  notes:
    "The steps of the last try are recorded in place of this one. A step in it with no `timeout` of its own gets at most a quarter of the group's. In Starlark and in a program, it also takes a function.",
  fields: { steps: { type: "array", description: "The steps, in order." } },
  grant: "read",
  groups: "steps",
  timeoutMs: 60_000,
  examples: ["- retry:\n    - reload\n    - assert_title: Verbs\n  timeout: 20s"],
  run: (_, context) => context.retry(),
});

export const assertThat = defineVerb({
  name: "assert_that",
  summary: "Check a variable, once.",
  isCheck: true,
  fields: { value: { description: "What to check, usually a whole `${name}`." } },
  required: ["value"],
  grant: "read",
  needsMatcher: true,
  examples: ["- set: { order: { lines: [tea, jam] } }\n- assert_that: ${order.lines.length}\n  at_least: 2"],
  run: ({ value }) => value,
});
