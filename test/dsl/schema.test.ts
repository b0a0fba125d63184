import { createRequire } from "node:module";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { builtFile } from "../../base/package.ts";
import { playbookSchema } from "../../dsl/playbook/editor-schema.ts";
import { validationSchema } from "../../dsl/schema/json-schema.ts";
import { COMPILED_VALIDATORS } from "../../dsl/schema/validators.ts";
import { fieldsSchema } from "../../dsl/step/step-keys.ts";
import { createRegistry } from "../../project/verbs.ts";
import { steps } from "./harness.ts";

const verbs = createRegistry();
const accepts = new Ajv({ strict: false, inlineRefs: false, code: { optimize: false } }).compile(playbookSchema(verbs));

test("the editor schema accepts every verb's examples, and what people type", () => {
  const examples = verbs.all().flatMap((verb) => verb.examples ?? []);
  const typed = [
    "- back",
    "- screenshot:",
    "- {fill: a, text: 00420}",
    "- {verb: click, selector: a, clicks: '${n}', timeout: 5000000000}",
  ];
  expect([...examples, ...typed].filter((example) => !accepts({ steps: parse(example) }))).toEqual([]);
});

test("the editor schema marks mistakes", () => {
  const wrong = [
    steps("clik: a"),
    steps("fill: a"),
    steps("{click: a, button: centre}"),
    steps("{back: , timeout: 500}"),
    "steps: []",
    `nam: x\n${steps("back")}`,
  ];
  expect(wrong.filter((text) => accepts(parse(text)))).toEqual([]);
});

test("the build compiled a validator for every built-in verb", () => {
  const compiled = createRequire(import.meta.url)(builtFile(COMPILED_VALIDATORS));
  expect(verbs.all().filter((verb) => !compiled[JSON.stringify(validationSchema(fieldsSchema(verb)))])).toEqual([]);
});
