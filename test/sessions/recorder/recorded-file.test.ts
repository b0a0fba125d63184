import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import type { JournalData, RecordedStep } from "../../../sessions/export/journal.ts";
import { RecordedFile } from "../../../sessions/recorder/recorded-file.ts";
import { project } from "../../support/cli.ts";
import { seeded } from "../../support/sample.ts";

const click = (target: string): RecordedStep => ({ verb: "click", short: "target", keys: { target } });
const fill = (text: string): RecordedStep => ({ verb: "fill", short: "target", keys: { target: "input", text } });
const only = (...steps: RecordedStep[]): JournalData => ({ steps, secrets: [] });
const SIGN_IN = { steps: [fill("${password}")], secrets: [{ name: "password", env: "TEST_PASSWORD" }] };

function open(content: string | Buffer, line?: number) {
  const file = path.join(project({ "a.yaml": content }), "a.yaml");
  const output = new RecordedFile(file, { append: true, line });
  const read = () => fs.readFileSync(file, "utf8");
  const edit = (from: string, to: string) => fs.writeFileSync(file, read().replace(from, to));
  return { file, read, edit, write: (recorded: JournalData) => (output.write(recorded), read()) };
}

test.each([
  [
    "steps:\n-   a: 1 # why\n# after\n\nteardown:\n- b\n",
    "steps:\n-   a: 1 # why\n- click: x\n# after\n\nteardown:\n- b\n",
  ],
  ["steps:\n    - a: |\n        text\n\nname: A", "steps:\n    - a: |\n        text\n    - click: x\n\nname: A"],
  ["steps:\n  - reload", "steps:\n  - reload\n  - click: x\n"],
  ["steps: [] # none yet\n", "steps: # none yet\n  - click: x\n"],
  ["steps:\nname: A\n", "steps:\n  - click: x\nname: A\n"],
  ["steps: [reload, {a: 1}]\n", "steps: [reload, {a: 1}, { click: x }]\n"],
  ["name: A\n", "name: A\nsteps:\n  - click: x\n"],
])("a step is added to %j in its own style, and taken out again without a trace", (before, after) => {
  const { write } = open(before);
  expect(write(only(click("x")))).toBe(after);
  expect(write(only())).toBe(before);
});

test("a password's variable joins those that are there, under a name that is free", () => {
  expect(open("name: A\n# The steps\nsteps:\n  - reload\n").write(SIGN_IN)).toBe(
    "name: A\nvars:\n  password: ${env.TEST_PASSWORD}\nsecrets: [password]\n# The steps\nsteps:\n  - reload\n  - fill: input\n    text: ${password}\n",
  );
  expect(parse(open("secrets: [password]\nvars: {password: old}\nsteps: [reload]\n").write(SIGN_IN))).toEqual({
    secrets: ["password", "password_2"],
    vars: { password: "old", password_2: "${env.TEST_PASSWORD}" },
    steps: ["reload", { fill: "input", text: "${password_2}" }],
  });
});

test.each(["", "steps:\n  - reload\n"])(
  "a password's variable may be given another value meanwhile, in %j",
  (start) => {
    const { write, edit } = open(start);
    write(SIGN_IN);
    edit("TEST_PASSWORD}", "MINE}");
    const { vars, steps } = parse(write({ ...SIGN_IN, steps: [...SIGN_IN.steps, click("x")] }));
    expect(vars).toEqual({ password: "${env.MINE}" });
    expect(steps.slice(start ? 1 : 0)).toEqual([{ fill: "input", text: "${password}" }, { click: "x" }]);
  },
);

test("of several tests, the one at the line gets the steps, wherever an editor moves it", () => {
  const tests = "tests:\n  - steps:\n      - a\n    name: One\n  - name: Two\n    steps:\n      - b\n";
  expect(() => open(tests)).toThrow("it has 2 tests");
  const { write, edit } = open(tests, 3);
  write(SIGN_IN);
  edit("tests:\n", "tests:\n  - name: Zero\n    steps: [c]\n");
  expect(parse(write({ ...SIGN_IN, steps: [...SIGN_IN.steps, click("x")] })).tests).toEqual([
    { name: "Zero", steps: ["c"] },
    {
      name: "One",
      steps: ["a", { fill: "input", text: "${password}" }, { click: "x" }],
      vars: { password: "${env.TEST_PASSWORD}" },
      secrets: ["password"],
    },
    { name: "Two", steps: ["b"] },
  ]);
});

test("what an editor changes meanwhile stays, and nothing is lost while the file is invalid", () => {
  const { write, edit, read } = open("");
  write(only(click("a"), click("b"), fill("A")));
  edit("click: a", "click: mine # better");
  const steps = [click("a"), click("b"), fill("Ada"), click("a")];
  const expected =
    "name: A\nsteps:\n  - click: mine # better\n  - click: b\n  - fill: input\n    text: Ada\n  - click: a\n";
  expect(write(only(...steps))).toBe(expected);
  edit("name: A", "name: [A");
  expect(() => write(only(...steps, click("c")))).toThrow("it is not valid YAML on line");
  expect(read()).toBe(expected.replace("name: A", "name: [A"));
  edit("name: [A", "name: B");
  expect(write(only(...steps, click("c")))).toBe(`${expected.replace("name: A", "name: B")}  - click: c\n`);
});

test("the encoding, the line ends, the mode and a link stay as they are", () => {
  const stored = (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const folder = project({ "real.yaml": stored("steps:\n  - é\n") });
  const [real, link] = [path.join(folder, "real.yaml"), path.join(folder, "link.yaml")];
  fs.chmodSync(real, 0o640);
  fs.symlinkSync(real, link);
  new RecordedFile(link, { append: true }).write(only(fill("一\n二")));
  expect(fs.readFileSync(real)).toEqual(stored("steps:\n  - é\n  - fill: input\n    text: |-\n      一\n      二\n"));
  expect([fs.lstatSync(link).isSymbolicLink(), fs.statSync(real).mode & 0o777]).toEqual([true, 0o640]);
});

test("any text is read back as it was typed", () => {
  const text = fc.string({
    unit: fc.constantFrom("\n", " ", "\t", "#", ":", "-", "'", '"', "\r", "a", "]", ",", "\u2028"),
  });
  const files = ["tests:\n- name: A\n  steps:\n  - a\n\n  # end\n", "tests:\n- name: A\n  steps: [a]\n"].map((start) =>
    open(start),
  );
  fc.assert(
    fc.property(text, (typed) => {
      for (const { write } of files)
        expect(parse(write(only(fill(typed)))).tests[0].steps).toEqual(["a", { fill: "input", text: typed }]);
    }),
    seeded(60),
  );
});
