// Whatever the source, the interpreter finishes or throws a Starlark error that has a place.
import fc from "fast-check";
import { expect, test } from "vitest";
import { StarlarkError, UNIVERSE } from "../../starlark/index.ts";
import { attributeNames } from "../../starlark/library/attributes.ts";
import { seeded } from "../support/sample.ts";
import { errorOf, runSource } from "./interpreter.ts";

const budget = { steps: 200_000, memoryBytes: 1_000_000 };

async function expectOnlyStarlarkErrors(source) {
  const error = await errorOf(source, { budget });
  if (error === undefined) return;
  expect(error).toBeInstanceOf(StarlarkError);
  expect(error.trace[0].line).toBeGreaterThan(0);
  expect(error.message).not.toMatch(/too large or too deeply nested/);
}

const ATOMS =
  String.raw`0 1 -1 3 (1<<53) (-1<<200) 0.0 2.5 1e308 float("nan") None True "" "a" "%s%d" "{}{x}" "😀"[:1] "[1,{}]"
  b"\xff" [] [1,"a"] [(1,2)] (1,) {} {"a":1} set([1]) range(3) range(1<<52) "ab".elems() struct(a=1) len json x`.split(
    /\s+/,
  );
const OPERATORS = "+ - * / // % & | ^ << >> == < >= in and or".split(" ");
const WORDS =
  'def lambda if elif else for while not return break load pass ( ) [ ] { } , : ; . = += ** ~ \\ # \' """ r\' 0x'.split(
    " ",
  );

const samples = (await runSource('all = ["", [], {}, set()]')).get("all").items;
const METHODS = samples.flatMap(attributeNames);
const FUNCTIONS = [...UNIVERSE].flatMap(([name, value]) => [
  name,
  ...attributeNames(value).map((member) => `${name}.${member}`),
]);
const pick = (choices) => fc.constantFrom(...choices);

const { expression } = fc.letrec((tie) => {
  const part = tie("expression");
  const args = fc.array(part, { maxLength: 3 }).map((parts) => parts.join(", "));
  const form = (build, ...parts) => fc.tuple(...parts).map((texts) => build(...texts));
  return {
    expression: fc.oneof(
      { maxDepth: 2 },
      pick(ATOMS),
      form((a, operator, b) => `(${a} ${operator} ${b})`, part, pick(OPERATORS), part),
      form((name, list) => `${name}(${list})`, pick(FUNCTIONS), args),
      form((owner, name, list) => `(${owner}).${name}(${list})`, part, pick(METHODS), args),
      form((owner, a, b) => `(${owner})[${a}::${b}]`, part, part, part),
      form((a, b) => `[(${a})[x] for x in (${b})]`, part, part),
    ),
  };
});

test("any text", async () => {
  await fc.assert(fc.asyncProperty(fc.string({ unit: "binary" }), expectOnlyStarlarkErrors), seeded(300));
});

test("any run of tokens", async () => {
  const tokens = fc.array(pick([...ATOMS, ...OPERATORS, ...WORDS, "\n", "\n  "])).map((list) => list.join(" "));
  await fc.assert(fc.asyncProperty(tokens, expectOnlyStarlarkErrors), seeded(1000));
});

test("any well-formed expression", async () => {
  const program = expression.map((text) => `x = [0]\nx.append(x)\nrepr(${text})`);
  await fc.assert(fc.asyncProperty(program, expectOnlyStarlarkErrors), seeded(3000));
});

test("int arithmetic agrees with BigInt", async () => {
  const int = fc.oneof(fc.integer().map(BigInt), fc.maxSafeInteger().map(BigInt), fc.bigInt());
  const check = async (a, b) => {
    const globals = await runSource(
      `a, b = ${a}, ${b}\nout = str([a + b, a - b, a * b, a & b, a ^ b, a // b * b + a % b, a % b * b >= 0])`,
    );
    expect(globals.get("out")).toBe(`[${[a + b, a - b, a * b, a & b, a ^ b, a, "True"].join(", ")}]`);
  };
  await fc.assert(
    fc.asyncProperty(
      int,
      int.filter((b) => b !== 0n),
      check,
    ),
    seeded(300),
  );
});
