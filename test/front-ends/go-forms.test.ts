// The forms of Go SnapRef that the migration page promises, in each front end that has them.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { VERSION } from "../../base/package.ts";
import { ownHome } from "../sessions/home.ts";
import { project, readReceipts, snapref } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { scenarios } from "../support/scenarios.ts";
import { serve } from "../support/site.ts";

const FORM = `<h1>Ada</h1><input id=q value=old autofocus><button>Go</button><a href=#a>Top</a>`;
const NOISY = `<img src=/missing.png><script>console.debug("quiet"); throw new Error("boom")</script>`;
const site = await serve({ "/": FORM, "/noisy": NOISY });

describe("YAML", () =>
  scenarios({
    "console takes the kinds js and all, and the level all": {
      page: NOISY,
      steps: `
        - {verb: console, console: {kind: js, level: all}, expect: {toMatchObject: [{text: quiet}, {kind: exception}]}}
        - {verb: console, console: {kind: all}, expect: {toHaveLength: 3}, contains: missing.png}`,
    },
    "a pattern may be RE2, and a variable's text does not make it so": {
      page: FORM,
      keys: String.raw`vars: {folder: 'C:\Ada\z', whole: '\AAda\z'}`,
      steps: [
        String.raw`- {verb: assert_text, selector: h1, assert: {regex: '\A[[:upper:]](?P<rest>\pL+)\z'}}`,
        "- {assert_text: h1, regex: '${whole}'}",
        "- {assert_that: '${folder}!', regex: '^${folder}(?=!)'}",
        String.raw`- {text: h1, regex: '\Ada'}`,
      ].join("\n"),
      fails: ["assertion", "does not match the pattern"],
    },
    "type with no text clears": {
      page: `<input id=q value=old oninput="saw(JSON.stringify(this.value))">`,
      steps: `- {verb: type, selector: "#q"}`,
      seen: ['""'],
    },
  }));

test.each([
  [String.raw`{assert_title: a, regex: '\A(?=a)'}`, /a\.yaml:2:\d+[^]*read as RE2/],
  ["{verb: type}", /a\.yaml:2:\d+[^]*type needs text|type needs text[^]*a\.yaml:2/],
  ["{type: input, append: true}", /type needs text/],
])("check refuses %s", async (step, message) => {
  const { code, text } = await snapref(["check", "a.yaml"], { cwd: project({ "a.yaml": `steps:\n  - ${step}\n` }) });
  expect([code, text]).toEqual([2, expect.stringMatching(message)]);
});

test("in Starlark, None and an empty text leave an argument out, unless they are its value", async () => {
  const passing = [
    'assert_count("button", equals = None, at_least = 1, at_most = None)',
    'assert_count("button", None, "", 1)',
    'assert_text("h1", "", "Ad", "")',
    'assert_text("h1", equals = None, contains = None, regex = None, not_equals = "Bob")',
    'text("h1", equals = None, when = None, expect = None, timeout = "", pick = None)',
    'assert_attribute("a", "href", equals = None, contains = "#")',
    'screenshot("", "viewport")',
    'screenshot(path = None, mode = "", target = "", mask = "")',
    'console("", False, "", "", "", "", True)',
    'snapshot(0, "", "", False, True)',
    'assert_attribute("a", "title", None)',
    "assert_that([None], contains = None)",
    'eval("args", args = None, equals = None)',
    'fill("#q", "")',
    'assert_value("#q", equals = "")',
    'assert_that(visible(None, selector = "h1"), True)',
  ];
  const failing = [
    "assert_that(1, equals = None",
    "assert_that(None, not_equals = None",
    "assert_that([1], contains = None, at_least = 1",
    'text("h1", equals = ""',
    'text("h1", equals = None, contains = "Bob"',
  ].map((call) => `${call}, on_error = "continue")`);
  const calls = [`nav("${site.origin}", None, None)`, ...passing, ...failing];
  const cwd = project({ "a.star": calls.join("\n") });
  const { text } = await snapref(["run", "a.star", "--output", "out"], { cwd });
  const [{ steps }] = readReceipts(path.join(cwd, "out"));
  expect(
    steps.map((step) => [calls[step.index], step.error_class]),
    text,
  ).toEqual(calls.map((call) => [call, failing.includes(call) ? "assertion" : undefined]));
  expect(steps.flatMap((step) => step.screenshot_mode ?? [])).toEqual(["viewport", "full-page"]);
});

test("exec type takes a lone argument as its text, and clears a target that has none", async () => {
  const { json } = ownHome();
  const value = async () => (await json("exec", "s", "eval", "q.value")).result;
  await json("open", "s");
  await json("exec", "s", "navigate", site.origin);
  await json("exec", "s", "type", "--target", "#q");
  expect(await value()).toBe("");
  await json("exec", "s", "type", "hello");
  expect(await value()).toBe("hello");
});

test("version prints the version", async () => {
  expect(await snapref(["version"])).toMatchObject({ code: 0, stdout: `${VERSION}\n` });
  expect(JSON.parse((await snapref(["version", "--json"])).stdout)).toEqual({ version: VERSION });
});

test("gc --dry-run removes nothing, and cannot be joined with --apply", async () => {
  const { json, run, home } = ownHome();
  await json("open", "s");
  await json("close", "s");
  const preview = await json("gc", "--older-than", "0s", "--dry-run");
  expect(JSON.stringify(preview)).toContain('"s"');
  expect(await run("gc", "--older-than", "0s", "--dry-run", "--apply")).toMatchObject({ code: 2 });
  expect(fs.readdirSync(path.join(home, "profiles"))).toHaveLength(1);
});

test("MCP takes role, duration, failOnError, path and include_mobile", async () => {
  const { cwd, env } = ownHome();
  const { call, use } = await connectMcp(["--allow-drive", "--allow-host-write"], { cwd, env });
  await use("navigate", { url: site.origin });
  const { elements } = JSON.parse(await use("snapshot", { role: "button, link", format: "json" }));
  expect(elements.map(({ name }) => name)).toEqual(["Go", "Top"]);
  await use("shot", { path: "pack", preset: "raw", include_mobile: true });
  expect(fs.readdirSync(path.join(cwd, "pack"), { recursive: true }).join()).toContain("mobile");
  const noisy = { navigate: `${site.origin}/noisy`, kind: "js", duration: "1ms" };
  expect(await use("console", noisy)).toContain("boom");
  expect(await call("console", { ...noisy, failOnError: true })).toMatchObject({
    isError: true,
    text: expect.stringContaining("the console has an error"),
  });
  expect((await call("console", { duration: "soon" })).text).toMatch(/"soon" is not a duration/);
});
