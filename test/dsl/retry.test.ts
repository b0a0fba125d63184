import { describe, expect, test } from "vitest";
import { openSession } from "../../sdk/index.ts";
import { ownHome } from "../sessions/home.ts";
import { project, readJson, snapref } from "../support/cli.ts";
import { scenarios } from "../support/scenarios.ts";
import { type Route, serve } from "../support/site.ts";

/** A job that is done from its third load on. */
function job(extra = ""): Route {
  let loads = 0;
  return ({ html }) =>
    html(`<h1>${++loads < 3 ? "Queued" : "Done"}</h1><script>saw("load")</script>${loads === 2 ? extra : ""}`);
}
const verbs = (receipt) => receipt.steps.map(({ verb, ok }) => `${verb}${ok ? "" : " failed"}`);
const check = "{assert_text: h1, equals: Done, timeout: 200ms}";

describe("in a playbook", () =>
  scenarios({
    "only the last try is on record, and a lost one leaves no picture of a failure": {
      page: job(),
      steps: `- retry: [reload, ${check}]`,
      seen: ["load", "load", "load"],
      check({ receipt, attempt }) {
        expect(verbs(receipt)).toEqual(["navigate", "reload", "assert_text"]);
        expect(attempt.failure_screenshot).toBeUndefined();
      },
    },
    "a check with no timeout of its own leaves time for more tries": {
      page: job(),
      steps: "- {retry: [reload, {assert_text: h1, equals: Done}], timeout: 9s}",
      seen: ["load", "load", "load"],
    },
    "when time ends, the error is the check's own, at its own line": {
      page: "<h1>Queued</h1>",
      steps: `- retry:\n  - reload\n  - ${check}\n  timeout: 1s`,
      fails: ["assertion", "Queued"],
      failsAt: [2],
      check({ attempt }) {
        expect(attempt.steps[2].error).toMatchObject({
          position: { line: 7 },
          hint: expect.stringMatching(/retry made \d+ tr/),
        });
        expect(attempt.failure_screenshot).toBeDefined();
      },
    },
    "steps take their variables as they run, and may be included or retried themselves": {
      page: job(),
      files: { "_look.yaml": "- reload\n- {text: h1, capture: state}" },
      steps: `
        - retry:
          - {retry: [include: _look.yaml], timeout: 20s}
          - {assert_that: "\${state}", equals: Done}`,
      check: ({ receipt }) => expect(verbs(receipt)).toEqual(["navigate", "reload", "text", "assert_that"]),
    },
    "a lost try lets go of what it pressed, and of nothing else": {
      page: `<button onmousedown="window.n = (window.n ?? 0) + 1; saw([event.shiftKey, event.altKey])" onclick="saw('click')">B</button>`,
      steps: `
        - key_down: Alt
        - retry:
          - {mouse: down, target: button}
          - key_down: Shift
          - {eval: window.n, equals: 2}
          - key_up: Shift
          - mouse: up`,
      seen: ["false,true", "false,true", "click"],
    },
    "a step that lets the others go on still loses the try": {
      page: job(),
      steps:
        "- retry: [reload, {assert_text: h1, equals: Done, timeout: 200ms, on_error: continue}, assert_visible: h1]",
      seen: ["load", "load", "load"],
    },
    "a mistake in a step is not tried again": {
      page: job(),
      steps: '- retry: [reload, {assert_text: h1, equals: "${typo}"}]',
      fails: ["usage", "unknown variable"],
      failsAt: [2],
      seen: ["load", "load"],
    },
    "an uncaught error in the page is not undone by a later try": {
      page: job("<script>throw new Error('broken once')</script>"),
      keys: "page_errors: fail",
      steps: `- retry: [reload, ${check}]`,
      fails: ["product", "broken once"],
    },
  }));

test("a faulty step in a group is refused at its place before anything runs", async () => {
  const cwd = project({ "a.yaml": "steps:\n  - retry:\n      - reload\n      - clik: a\n  - retry: reload\n" });
  const { code, text } = await snapref(["check", "a.yaml"], { cwd });
  expect(code).toBe(2);
  expect(text).toMatch(/did you mean click\?[^]*a\.yaml:4:9|a\.yaml:4:9[^]*did you mean click\?/);
  expect(text).toContain("retry takes a list of steps");
});

test("in Starlark it takes a function, whose own fail() loses a try too", async () => {
  const site = await serve({ "/": job(), "/never": "<h1>Queued</h1>" });
  const script = (page: string, timeout: string) =>
    `nav("${site.origin}${page}")\ndef done():\n    reload()\n    if text("h1") != "Done":\n        fail("not done")\nretry(done, timeout = "${timeout}")\nassert_visible("h1")\n`;
  const cwd = project({ "playbooks/a.star": script("/", "60s"), "playbooks/b.star": script("/never", "500ms") });
  await snapref(["run"], { cwd });
  const [a, b] = readJson(cwd, "snapref-results/report.json").tests.map(({ attempts }) => attempts[0]);
  expect(verbs(a)).toEqual(["navigate", "reload", "text", "assert_visible"]);
  expect(verbs(b)).toEqual(["navigate", "reload", "text", "retry failed"]);
  expect(b.steps[3].error).toMatchObject({ message: expect.stringContaining("not done"), position: { line: 5 } });
});

test("in a program it takes a function, and the receipt has its last try", async () => {
  const site = await serve({ "/": job() });
  const session = await openSession({ baseUrl: site.origin, output: project() });
  try {
    await session.navigate("/");
    await session.retry(async () => {
      await session.reload();
      expect(await session.text("h1")).toBe("Done");
    });
    expect(verbs(session.receipt())).toEqual(["navigate", "reload", "text"]);
    const never = session.retry(() => session.assert_title("Never"), { timeout: "600ms" });
    await expect(never).rejects.toThrow(/retry made/);
    expect(verbs(session.receipt()).slice(3)).toEqual(["assert_title failed"]);
  } finally {
    await session.close();
  }
});

test("an export keeps the group, once", async () => {
  const site = await serve({ "/": job() });
  const { json, run } = ownHome();
  await json("open", "s");
  await json("exec", "s", "navigate", site.origin);
  await json(
    "exec",
    "s",
    "retry",
    '["reload", {"assert_text": "h1", "equals": "Done", "timeout": "200ms"}]',
    "--timeout",
    "40s",
  );
  expect((await run("export", "s")).stdout).toMatch(
    /- navigate: .*\n {2}- retry:\n {6}- reload\n {6}- assert_text: h1\n.*Done\n.*200ms\n {4}timeout: 40s\n$/,
  );
});
