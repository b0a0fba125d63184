import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { builtFile } from "../../base/package.ts";
import { chromeWithPort } from "../support/browser.ts";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { FAILS, PASSES, statuses } from "./samples.ts";

let tries = 0;
const site = await serve({
  "/": "<h1>Hello</h1>",
  "/wobbly": ({ html }) => html(`<title>try ${++tries}</title>`),
});

test("one run tells passed, flaky, failed, quarantined, skipped and invalid apart, and --last-failed reruns the right ones", async () => {
  const cwd = project({
    "snapref.config.ts": `import { defineConfig, defineVerb } from "snapref";
      import { appendFileSync } from "node:fs";
      setInterval(() => {}, 1000);
      const shout = defineVerb({ name: "shout", summary: "", fields: { text: { type: "string" } }, run: ({ text }) => text.toUpperCase() });
      export default defineConfig({
        verbs: [shout],
        vars: { who: "config", where: "config" },
        reporter: [{ onTestEnd: (test) => appendFileSync("heard.txt", test.id + "\\n") }],
        quarantine: [
          { test: "playbooks/known.yaml", reason: "being fixed", until: "2999-01-01" },
          { test: "expired", reason: "forgotten", until: "2001-01-01" },
        ],
      });`,
    "playbooks/verb.yaml": 'steps:\n  - {shout: "${who} ${where}", equals: FLAG CONFIG}',
    "playbooks/wobbly.yaml": "retries: 2\nsteps:\n  - navigate: /wobbly\n  - {eval: document.title, equals: try 2}",
    "playbooks/rows.yaml": 'each: [{n: "1"}, {n: "2"}]\nsteps:\n  - {assert_that: "${n}", equals: "1"}',
    "playbooks/known.yaml": FAILS,
    "playbooks/expired.yaml": FAILS,
    "playbooks/later.yaml": `skip: not yet\n${PASSES}`,
    "playbooks/typo.yaml": `\nlogin: admin\n${PASSES}`,
  });
  const flags = ["--base-url", site.origin, "--var", "who=flag", "--var", "password=hunter2!"];
  const { code, text } = await snapref(["run", ...flags], { cwd });
  const report = readJson(cwd, "snapref-results/report.json");
  expect(statuses(report), text).toEqual({
    "expired.yaml": "failed",
    "known.yaml": "failed",
    "later.yaml": "skipped",
    "rows.yaml#0": "passed",
    "rows.yaml#1": "failed",
    "typo.yaml": "invalid",
    "verb.yaml": "passed",
    "wobbly.yaml": "flaky",
  });
  expect([code, tries, report.counts.quarantined]).toEqual([2, 2, 1]);
  expect(text).toContain("the quarantine of expired ended on 2001-01-01");
  expect(text).toContain("typo.yaml:2:1");
  expect(text).toContain(
    `snapref run 'playbooks/rows.yaml#1' --base-url ${site.origin} --var who=flag --var password="$PASSWORD"`,
  );
  expect(text + JSON.stringify(report)).not.toContain("hunter2");
  expect(fs.readFileSync(path.join(cwd, "heard.txt"), "utf8").trim().split("\n")).toHaveLength(8);

  const listed = await snapref(["run", "--last-failed", "--list", "--json"], { cwd });
  expect(JSON.parse(listed.stdout).map(({ id }) => id)).toEqual(
    ["expired.yaml", "known.yaml", "rows.yaml#1"].map((id) => `playbooks/${id}`),
  );
  expect((await snapref(["run", "playbooks/known.yaml", "playbooks/rows.yaml#0"], { cwd })).code).toBe(0);
});

test("--bail starts nothing after a failure, and --repeat counts every run", async () => {
  const cwd = project({ "playbooks/a.yaml": PASSES, "playbooks/b.yaml": FAILS, "playbooks/c.yaml": PASSES });
  const { code, stdout } = await snapref(["run", "--workers", "1", "--repeat", "2", "--bail", "playbooks", "--json"], {
    cwd,
  });
  expect(code).toBe(1);
  expect(JSON.parse(stdout).counts).toMatchObject({ passed: 1, failed: 1, not_run: 4 });
});

test("tests that save a screenshot under one name are warned about", async () => {
  const rows = "each: [{size: 300}, {size: 400}]\nsteps:\n  - screenshot: shared.png\n  - screenshot: own-${size}.png";
  const cwd = project({ "playbooks/a.yaml": rows });
  expect((await snapref(["run"], { cwd })).code).toBe(0);
  expect(readJson(cwd, "snapref-results/report.json").warnings).toEqual([
    expect.stringContaining(`several tests saved a screenshot as ${cwd}/playbooks/shared.png`),
  ]);
});

test("filters choose by name and tag, and matching nothing is bad usage", async () => {
  const cwd = project({
    "playbooks/a.yaml": `name: Pay by card\ntags: [smoke, slow]\n${PASSES}`,
    "playbooks/b.yaml": `name: Pay by invoice\ntags: [smoke]\n${PASSES}`,
    "playbooks/c.yaml": `name: Refund [card (EU)]\ntags: [smoke]\n${PASSES}`,
  });
  const listed = await snapref(["run", "--list", "--grep", "^pay", "--tag", "smoke", "--tag", "!slow"], { cwd });
  expect(listed.stdout).toBe("playbooks/b.yaml  Pay by invoice  [smoke]\n\n1 test\n");
  const pasted = await snapref(["run", "--list", "--grep", "Refund [card (EU)]"], { cwd });
  expect(pasted.stdout).toBe("playbooks/c.yaml  Refund [card (EU)]  [smoke]\n\n1 test\n");
  const none = await snapref(["run", "--list", "--tag", "smok"], { cwd });
  expect([none.code, none.stderr]).toEqual([2, expect.stringContaining("did you mean --tag smoke?")]);
});

test("without a browser, a playbook is exit 3 and a script that needs none passes", async () => {
  const cwd = project({
    "a.yaml": "steps:\n  - navigate: about:blank",
    "b.star": "x = 1 + 1",
    "c.star": 'nav("about:blank")',
  });
  const env = { SNAPREF_CHROME: undefined, SNAPREF_HOME: path.join(cwd, "home") };
  for (const file of ["a.yaml", "c.star"]) {
    expect(await snapref(["run", file], { cwd, env })).toMatchObject({
      code: 3,
      text: expect.stringContaining("snapref runtime install"),
    });
  }
  expect((await snapref(["run", "b.star"], { cwd, env })).code).toBe(0);
});

test("--connect uses a running browser and leaves it running", async () => {
  const browser = await chromeWithPort();
  const address = `http://${new URL(browser.endpoint).host}`;
  const cwd = project({
    "playbooks/a.yaml": `steps:\n  - navigate: ${site.origin}\n  - {assert_text: h1, equals: Hello}`,
    "_wrong.yaml": "steps:\n  - {eval: '1', equals: 2}",
  });
  const connect = () =>
    snapref(["run", "--connect", address], { cwd, env: { SNAPREF_CHROME: path.join(cwd, "none") } });
  try {
    expect(await connect()).toMatchObject({ code: 0 });
    expect((await fetch(`${address}/json/version`)).ok).toBe(true);
    // Chrome lets the name localhost in, so this stands in for its refusal of a service's name.
    const service = await serve({
      "/json/version": ({ request, html, json }) =>
        request.headers.host?.startsWith("localhost")
          ? html("", 500)
          : json({ webSocketDebuggerUrl: browser.endpoint }),
    });
    const named = await snapref(["run", "_wrong.yaml", "--connect", service.other], { cwd });
    expect(named.text).toContain(`snapref run _wrong.yaml --connect ${service.other}\n`);
    const keyed = await snapref(["run", "_wrong.yaml", "--connect", `${service.origin}/?k=opens-the-door`], { cwd });
    expect(keyed.text).toContain('snapref run _wrong.yaml --connect "$CDP_URL"\n');
  } finally {
    await browser.close();
  }
  expect(await connect()).toMatchObject({
    code: 3,
    text: expect.stringContaining("cannot connect to the browser"),
  });
});

test("run() returns the report, and lets its caller's process end", async () => {
  const cwd = project({ "playbooks/a.yaml": FAILS });
  const script = `import { run } from "${pathToFileURL(builtFile("index.js")).href}";
    const { exitCode, report } = await run({ retries: 1 });
    console.error(JSON.stringify([exitCode, report.tests[0].attempts.length]));`;
  const { stderr } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], { cwd });
  expect(JSON.parse(stderr)).toEqual([1, 2]);
});

test("init writes a project that passes, and overwrites nothing", async () => {
  const cwd = project({ ".gitignore": "dist" });
  await snapref(["init"], { cwd });
  expect(await snapref(["run"], { cwd })).toMatchObject({ code: 0 });
  const schema = /\$schema=(.*)/.exec(fs.readFileSync(path.join(cwd, "playbooks/first.yaml"), "utf8"))![1]!;
  expect(readJson(schema).properties).toHaveProperty("steps");
  expect(JSON.parse((await snapref(["init", "--json"], { cwd })).stdout).written).toEqual([]);
  expect(fs.readFileSync(path.join(cwd, ".gitignore"), "utf8")).toBe("dist\nsnapref-results/\n");
});
