import fc from "fast-check";
import { expect, test } from "vitest";
import { defineVerb, type Verb } from "../../dsl/step/verb.ts";
import { parseExecWords } from "../../sessions/operations/exec-arguments.ts";
import { seeded } from "../support/sample.ts";

const TEXT = { type: "string" } as const;
const fields = {
  target: { kind: "target" },
  text: TEXT,
  include_hidden: { type: "boolean" },
  json: {},
  roles: { type: "array", items: TEXT },
  files: { type: "array", items: TEXT },
} as const;
const verb: Verb = defineVerb({ name: "poke", summary: "", fields, run() {} });
const stepOf = (...words: string[]) => parseExecWords(verb, words).step;

test.each([
  [["#a", "007"], { target: "#a", text: "007" }],
  [["--selector", "#a", "-5"], { selector: "#a", text: "-5" }],
  [['{"role":"row"}', "--text=a=b"], { target: { role: "row" }, text: "a=b" }],
  [["[1]", ""], { target: "[1]", text: "" }],
  [["--all", "#a"], { include_hidden: true, target: "#a" }],
  [["--include-hidden", "false"], { include_hidden: false }],
  [["--json", "#a", "--json", '{"n":1}'], { target: "#a", json: { n: 1 } }],
  [["--role", "a, b", "--files", "a,b", "--files", "c"], { roles: ["a", "b"], files: ["a,b", "c"] }],
  [["--equals", "1.10", "--at-least", "2"], { equals: "1.10", at_least: 2 }],
])("%j", (words, step) => expect(stepOf(...words)).toEqual({ verb: "poke", ...step }));

test.each([
  [["--txet", "a"], "did you mean --text?"],
  [["--constructor", "a"], "no option --constructor"],
  [["--text"], "needs a value"],
  [["--text", "a", "--text", "b"], "given twice"],
  [["--format", "xml"], "json or text"],
])("%j is refused", (words, message) => expect(() => stepOf(...words)).toThrow(message));

test("too few arguments go to the fields that are required", () => {
  expect(parseExecWords({ ...verb, required: ["text"] }, ["hello"]).step).toEqual({ verb: "poke", text: "hello" });
});

test("any text arrives as it was typed", () => {
  const texts = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.json(),
    fc.string().map((text) => `--${text}`),
  );
  const arrives = fc.property(texts, (text) => {
    for (const words of [["a", "--", text], ["--text", text], [`--text=${text}`]])
      expect(stepOf(...words).text).toBe(text);
  });
  fc.assert(arrives, seeded());
});
