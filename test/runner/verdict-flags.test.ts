// The flags that change whether a run passes.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { statuses } from "./samples.ts";

test("--update-baselines writes what is missing or differs, also in CI, and nothing else does there", async () => {
  const page = (word: string) => `<h1 style="width:200px;background:${word}">${word}</h1>`;
  const site = await serve({ "/": page("red") });
  const checks = ["assert_snapshot: outline", "assert_screenshot: picture, target: h1"];
  const playbook = (timeout: string) =>
    `steps:\n  - navigate: ${site.origin}\n${checks.map((check) => `  - { ${check}, timeout: ${timeout}, on_error: continue }\n`).join("")}`;
  const cwd = project({ "a.yaml": playbook('"${limit}"') });
  const folder = path.join(cwd, "_baselines/a");
  const baselines = () =>
    (fs.existsSync(folder) ? fs.readdirSync(folder).sort() : []).map((name) =>
      fs.readFileSync(path.join(folder, name)),
    );
  async function outcomes(limit: string, ...flags: string[]) {
    const { code } = await snapref(["run", "a.yaml", "--var", `limit=${limit}`, ...flags], { cwd, env: { CI: "1" } });
    const [{ steps }] = readJson(cwd, "snapref-results/report.json").tests[0].attempts;
    return [code, ...steps.slice(1).map((step) => step.error?.class ?? "ok")];
  }
  const [passes, fails] = [
    [0, "ok", "ok"],
    [1, "assertion", "assertion"],
  ];

  expect([await outcomes("1s"), baselines()]).toEqual([fails, []]);
  expect(await outcomes("60s", "--update-baselines")).toEqual(passes);
  const red = baselines();
  expect(String(red[0])).toContain('heading "red"');

  site.routes["/"] = page("blue");
  expect([await outcomes("1s"), baselines()]).toEqual([fails, red]);
  expect(await outcomes("60s", "--update-baselines")).toEqual(passes);
  expect(baselines().map((now, index) => now.equals(red[index]!))).toEqual([false, false]);
  expect(await outcomes("60s")).toEqual(passes);
});

test.each([
  { flags: [], failsFirst: true, status: "flaky", code: 0 },
  { flags: ["--fail-on-flaky"], failsFirst: true, status: "flaky", code: 1 },
  { flags: ["--fail-on-flaky"], failsFirst: false, status: "passed", code: 0 },
])("a $status test with $flags exits with $code", async ({ flags, failsFirst, status, code }) => {
  let asked = 0;
  const site = await serve({ "/": ({ json }) => json({}, failsFirst && ++asked === 1 ? 500 : 200) });
  const cwd = project({ "a.yaml": `steps:\n  - request: ${site.origin}` });
  const run = await snapref(["run", "a.yaml", "--retries", "1", ...flags], { cwd });
  const report = readJson(cwd, "snapref-results/report.json");
  expect([run.code, report.ok, statuses(report)], run.text).toEqual([code, code === 0, { "a.yaml": status }]);
});
