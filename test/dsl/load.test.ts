import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../support/sample.ts";
import { type Files, load, steps } from "./harness.ts";

async function stepsOf(files: Files | string) {
  const { playbooks, errors } = await load(files);
  expect(errors).toEqual([]);
  return playbooks[0]!.steps.map(({ position: _position, ...step }) => step);
}

describe("steps", () => {
  test("are the same in both forms, in any key order", async () => {
    const short = await stepsOf(
      steps(
        "{text: Oslo, type: '#town'}",
        "back",
        "back:",
        "{reload: true, navigate: /}",
        "viewport: 390x844",
        "snapshot: {max: 5}",
        "assert_url: /cart",
        "{assert_count: li, at_least: 2}",
      ),
    );
    const long = await stepsOf(
      steps(
        "{verb: type, target: '#town', text: Oslo}",
        "verb: back",
        "back: null",
        "{verb: navigate, url: /, reload: yes}",
        "{verb: viewport, width: 390, height: '844'}",
        "{verb: snapshot, snapshot: {max: 5}}",
        "{verb: assert_url, assert: {contains: /cart}}",
        "{verb: assert_count, target: li, count: {at_least: 2}}",
      ),
    );
    expect(short).toEqual(long);
    expect(short[0]).toEqual({ verb: "type", fields: { target: "#town", text: "Oslo" } });
  });

  test("keep the source text of text fields", async () => {
    const texts = ["00420", "1.10", "+4930123", "1e3", "no", "null", "~", "0x1F", "True", "2031-04-05"];
    const read = await stepsOf(steps(...texts.map((text) => `{fill: a, text: ${text}}`)));
    expect(read.map((step) => step.fields.text)).toEqual(texts);
  });

  test("keep in free data what JSON cannot hold", async () => {
    const [step] = await stepsOf(steps("{probe: x, data: [1.10, 00420, 12345678901234567890, true, null, .inf]}"));
    expect(step!.fields.data).toEqual([1.1, "00420", "12345678901234567890", true, null, ".inf"]);
  });

  test("may use anchors, merge keys and comments", async () => {
    const read = await stepsOf(
      "steps:\n  - &slow {click: a, timeout: 20s} # wait longer\n  - <<: *slow\n    click: b#c ## note\n#- click: c\n",
    );
    expect(read[1]).toEqual({ verb: "click", fields: { target: "b#c" }, timeout: "20s" });
  });
});

test("a file reads the same however it was saved", async () => {
  const text = steps("fill: a\n    text: Köln – €");
  const utf16 = Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const saved: Files[] = [
    { "x.yaml": `\uFEFF---\n${text}...\n` },
    { "x.YML": utf16 },
    { "x.yaml": Buffer.from(utf16).swap16() },
    { "x.yaml": utf16.subarray(2) },
    { "x.yaml": text.replaceAll("\n", "\r") },
    { "x.yaml": Buffer.from(text.replace("–", "\x96").replace("€", "\x80"), "latin1") },
    { "x.JSON": '{ // why\n "steps": [{"fill": "a", /* what */ "text": "Köln – €",},], }' },
  ];
  for (const files of saved)
    expect(await stepsOf(files)).toEqual([{ verb: "fill", fields: { target: "a", text: "Köln – €" } }]);
});

test("a playbook's keys are read", async () => {
  const head =
    "name: 007\ntags: smoke\nskip: true\nretries: 2\ntimeout: 1m\nemulate: {width: 390}\npage_errors: fail\nvars: {zip: 00420, n: 3, none: }\nteardown: [back]\n";
  const { playbooks } = await load(head + steps("back"));
  expect(playbooks).toMatchObject([
    {
      name: "007",
      tags: ["smoke"],
      skip: "no reason given",
      retries: 2,
      timeoutMs: 60_000,
      emulate: { width: 390 },
      pageErrors: "fail",
      vars: { zip: "00420", n: 3, none: "" },
      teardown: [{ verb: "back" }],
    },
  ]);
  expect(playbooks[0]!.steps[0]!.position).toMatchObject({ line: 11, column: 5, source: "  - back" });
});

test("the hash follows the steps and fragments, not the variables or layout", async () => {
  const hash = async (head: string, fragment: string) =>
    (await load({ "x.yaml": head + steps("include: _f.yaml"), "_f.yaml": fragment })).playbooks[0]!.hash;
  const first = await hash("vars: {a: 1}\n", "- back");
  expect(await hash("# note\nvars: {a: 2}\n", "steps: [back]")).toBe(first);
  expect(await hash("vars: {a: 1}\n", "- forward")).not.toBe(first);
});

test.each([
  [steps("back", "clik: a"), "3:5", "did you mean click?"],
  [steps("{fil: a, text: b}"), "2:6", "did you mean fill?"],
  [steps("verb: click\n    selectr: a"), "3:5", "did you mean selector?"],
  [steps('click button "Go"'), "2:5", 'click: button "Go"'],
  [steps("click: a\n    hover: b"), "3:5", "two verbs"],
  [steps("click: a", "timeout: 1s"), "3:5", "no verb"],
  [steps("fill: a"), "2:5", "fill needs text"],
  [steps("click: a\n    selector: b"), "3:5", "both a target and a selector"],
  [steps("click: a\n    button: centre"), "3:13", "left"],
  [steps("click: {role: buton}"), "2:19", "did you mean button?"],
  [steps("click: #save"), "2:12", "- click: '#save'"],
  [steps("{click: #save}", "back"), "2:3", "- {click: '#save'}"],
  [steps("assert_text: h1\n    contains: Order #77"), "3:21", "contains: 'Order #77'"],
  [steps('{click: button "Yes, archive", timeout: 1s}'), "2:13", `- {click: 'button "Yes, archive"', timeout: 1s}`],
  [steps("{fill: a, text: Hello, it's me}"), "2:28", "text: 'Hello, it''s me'}"],
  [steps('click: text "Total: 12"'), "2:12", `- click: 'text "Total: 12"'`],
  [steps("{fill: ${field}, text: a}"), "2:13", "{fill: '${field}', text: a}"],
  [steps('click: link "Row # 1" # why'), "2:22", `- click: 'link "Row # 1"'`],
  [steps("wait: 2s"), "2:11", "never for a time"],
  [steps("fill:\n      target: a\n      text: b"), "2:5", "beside it"],
  [steps("fill: a\n    text: >"), "3:11", "in quotes"],
  [steps("click: [data-id=7]"), "2:12", "'[data-id=7]'"],
  [steps("mock: **/api"), "2:11", "'**/api'"],
  [steps("fill: a\n    text: !x"), "3:13", "'!x'"],
  [steps("fill: a\n    text: @ada"), "3:11", "'@ada'"],
  [steps('assert_text: a\n    regex: "\\d+"'), "3:13", "regex: '\\d+'"],
  [steps("fill: a\n    text: one\n    text: two"), "4:5", "also on line 3"],
  [steps("wait: a\n    timeout: 5000"), "3:14", "5000ms"],
  [steps("assert_text: h1"), "2:5", "equals, not_equals"],
  [steps("assert_text: h1\n    equals:"), "3:5", '""'],
  [steps("{assert_text: h1, regex: (}"), "2:30", "regular expression"],
  [steps("{assert_that: 1, expect: {toEqul: 1}}"), "2:31", "toEqual?"],
  [steps("{back: , when: {value: x}}"), "2:20", "with a matcher"],
  ["steps:\n\t- back", "2:1", "spaces"],
  [`screenshot_mode: fullpage\n${steps("back")}`, "1:18", "full-page, viewport"],
  [`emulate: {timezone: Tokio}\n${steps("back")}`, "1:21", "time zone"],
  ["step:\n  - back", "1:1", "did you mean steps?"],
  ["name:\u00a0Cart\nsteps: [back]", "1:1", "no-break"],
  [`emulate: {device: Abacus}\n${steps("back")}`, "1:19", "unknown device"],
  ["steps: []", "1:8", "no steps"],
  ["", "1:1", "no steps"],
  ["- back", "1:1", "steps:"],
  [`${steps("back")}---\n${steps("back")}`, "3:1", "second"],
])("%j is refused at %s", async (text, place, words) => {
  const { errors, playbooks } = await load(text);
  const told = errors.map(
    ({ position, message, hint }) => `${position!.line}:${position!.column} ${message} (${hint})`,
  );
  expect(told).toEqual([expect.stringContaining(words)]);
  expect([told[0]!.split(" ")[0], errors[0]!.class, playbooks]).toEqual([place, "usage", []]);
});

test("JSON mistakes have their place", async () => {
  const place = async (text: string) =>
    (await load({ "x.json": text })).errors.map(({ position }) => [position!.line, position!.column]);
  expect(await place('{"steps": ["back"],\n "steps": []}')).toEqual([[2, 2]]);
  expect(await place('{"steps": [\n"back" "back"]}')).toEqual([[2, 8]]);
  expect(await place('{"steps": [\n{"clik": "a"},\n{"click": ""}]}')).toEqual([
    [2, 2],
    [3, 11],
  ]);
});

test("a secret on a faulty line is not shown", async () => {
  for (const text of [
    "vars:\n  password: hunter22: x\n",
    "secrets: door\nvars: {door: hunter22}\nsteps:\n  - clik: hunter22",
  ]) {
    const { errors } = await load(text);
    expect(errors[0]!.position!.source).toContain("[redacted]");
    expect(JSON.stringify(errors)).not.toContain("hunter22");
  }
});

describe("includes", () => {
  test("show the chain that led to a mistake", async () => {
    const { errors, dependencies, folder } = await load({
      "x.yaml": steps("include: _a/one.yaml"),
      "_a/one.yaml": "- back\n- include: ..\\_two.yaml\n- include: gone.yaml",
      "_two.yaml": "- clik: a",
    });
    const chains = errors.map(({ position, trace }) =>
      [position!, ...trace!].map(({ file, line }) => `${path.basename(file)}:${line}`),
    );
    expect(chains).toEqual([
      ["_two.yaml:1", "one.yaml:2", "x.yaml:2"],
      ["one.yaml:3", "x.yaml:2"],
    ]);
    expect(dependencies).toEqual(["_a/one.yaml", "_two.yaml", "_a/gone.yaml"].map((name) => path.join(folder, name)));
  });

  test("may not form a cycle", async () => {
    const { errors } = await load({
      "x.yaml": steps("include: _a.yaml"),
      "_a.yaml": "- include: _b.yaml",
      "_b.yaml": "- include: _a.yaml",
    });
    expect(errors.map((error) => error.message)).toEqual(["these includes form a cycle: _a.yaml → _b.yaml → _a.yaml"]);
  });
});

const numbered = (length: number, make: (index: number) => string) => Array.from({ length }, (_, index) => make(index));
const doubling = (depth: number) =>
  Object.fromEntries(
    numbered(depth + 1, String).map((n) => [
      `f${n}.yaml`,
      Number(n) < depth ? steps(...numbered(2, () => `include: f${Number(n) + 1}.yaml`)) : steps("back"),
    ]),
  );

test.each<[string, Files, object?]>([
  ["maxFileBytes", { "x.yaml": steps("back") }, { maxFileBytes: 10 }],
  ["maxNesting", { "x.yaml": `steps: ${"[".repeat(50_000)}` }],
  ["maxNesting", { "x.yaml": `steps:\n${"- ".repeat(50_000)}x` }],
  ["maxNesting", { "x.json": `{"steps": ${"[".repeat(50_000)}` }],
  ["maxNesting", { "x.yaml": `a0: &a0 [x]\n${numbered(200, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`).join("\n")}` }],
  [
    "maxAliasExpansion",
    { "x.yaml": `a0: &a0 [x]\n${numbered(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n")}` },
  ],
  ["maxSteps", doubling(30)],
  ["maxIncludeDepth", doubling(4), { maxIncludeDepth: 3 }],
  ["maxRows", { "x.yaml": `each: r.csv\n${steps("back")}`, "r.csv": "n\n1\n2\n3\n" }, { maxRows: 2 }],
])("passing %s is refused by name", async (limit, files, limits = {}) => {
  const { errors } = await load(files, limits);
  expect(errors[0]).toMatchObject({ class: "policy", message: expect.stringContaining(limit), position: {} });
});

test("any text gives playbooks or placed errors, never a bug", async () => {
  const pieces = fc.constantFrom(
    "\n  - ",
    "\n    ",
    "click: ",
    "text: ",
    "when: ",
    "equals: ",
    "set: ",
    "<<: ",
    "? ",
    "{",
    "}",
    "[",
    "]",
    ", ",
    ": ",
    '"',
    "'",
    " #",
    "&a ",
    "*a",
    "!!set ",
    "${a}",
    "__proto__",
    "null",
    "1",
    "|",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 12 }), async (parts) => {
      const { playbooks, errors } = await load(`steps:\n  - ${parts.join("")}`);
      expect(playbooks.length === 1).toBe(errors.length === 0);
      expect(errors.filter((error) => error.class !== "usage" || !(error.position!.line >= 1))).toEqual([]);
    }),
    seeded(500),
  );
});
