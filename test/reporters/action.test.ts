import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project, readJson } from "../support/cli.ts";

const real = await resolveRuntime();
const action = parse(fs.readFileSync(path.join(PACKAGE_ROOT, "action.yml"), "utf8"));

/** Runs a step of the action as GitHub would, with these inputs and the defaults of the rest. */
function runAction(cwd, inputs, stepId = "run", jobEnv = {}) {
  const step = action.runs.steps.find(({ id }) => id === stepId);
  const valueOf = (expression) => {
    const [, name] = /inputs\.([\w-]+)/.exec(expression);
    return inputs[name] ?? action.inputs[name].default;
  };
  const files = project({ output: "", summary: "" });
  const env = {
    ...process.env,
    ...jobEnv,
    ...Object.fromEntries(Object.entries(step.env).map(([name, expression]) => [name, valueOf(expression)])),
    GITHUB_ACTIONS: "true",
    RUNNER_ENVIRONMENT: undefined,
    GITHUB_ACTION_PATH: PACKAGE_ROOT,
    GITHUB_WORKSPACE: cwd,
    GITHUB_OUTPUT: path.join(files, "output"),
    GITHUB_STEP_SUMMARY: path.join(files, "summary"),
  };
  const { status, stdout, stderr } = spawnSync("bash", ["-eo", "pipefail", "-c", step.run], {
    cwd,
    env,
    encoding: "utf8",
  });
  const read = (name) => fs.readFileSync(path.join(files, name), "utf8");
  return { status, text: stdout + stderr, outputs: read("output"), summary: read("summary") };
}

test("no step has an expression in its script", () => {
  expect(action.runs.steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});

describe.runIf(process.platform !== "win32")("the action", () => {
  test("runs shards with its inputs as plain text, and merges them", () => {
    const cwd = project({
      "my tests/a.yaml": "steps:\n  - { assert_that: '${word}', equals: '$(touch ran) *' }\n",
      "my tests/b.yaml": "steps:\n  - { assert_that: a, equals: b }\n",
    });
    const inputs = { paths: " my tests\r\n\n", args: "--var 'word=$(touch ran) *'" };
    const shards = [1, 2].map((n) => runAction(cwd, { ...inputs, shard: `${n}/2`, output: `shards/${n}` }));
    expect(shards.map(({ status }) => status).sort((a, b) => a - b)).toEqual([0, 1]);
    expect(shards[1].outputs).toBe(`results=${cwd}/shards/2\nartifact=snapref-results-2\n`);
    expect(fs.existsSync(path.join(cwd, "ran"))).toBe(false);

    const merged = runAction(cwd, { merge: "shards" });
    expect([merged.status, merged.text]).toEqual([
      1,
      expect.stringMatching(/^::error file=my tests\/b\.yaml,line=2,/m),
    ]);
    expect(merged.summary).toContain("1 failed, 1 passed");
    expect(readJson(cwd, "snapref-results/report.json").tests).toHaveLength(2);
    expect(fs.readdirSync(path.join(cwd, "snapref-results"))).toEqual(
      expect.arrayContaining(["junit.xml", "report.html"]),
    );
  });

  test("browser-version wins over the config that args names, in the install and in the run", () => {
    const cwd = project({
      "my config.mjs": 'export default { browserVersion: "98.0.0.1" };',
      "playbooks/a.yaml": "steps:\n  - navigate: about:blank\n",
    });
    const args = "--retries 1 --config 'my config.mjs'";
    const inputs = { args, "browser-version": "99" };
    expect(runAction(cwd, inputs)).toMatchObject({ status: 3, text: expect.stringContaining("asks for Chrome 99,") });

    // With no pin the browser at hand would do. With one a download starts, which this address stops at once.
    const job = { SNAPREF_HOME: project(), SNAPREF_CHROME: real.path, SNAPREF_DOWNLOAD_URL: "nowhere" };
    expect(runAction(cwd, {}, "install", job).status).toBe(0);
    expect(runAction(cwd, { args }, "install", job).text).toContain("Downloading headless-shell 98.0.0.1");
    const pinned = runAction(cwd, { args, "browser-version": "99.0.0.1" }, "install", job);
    expect(pinned.text).toContain("Downloading headless-shell 99.0.0.1");
  });

  test("refuses args with an open quote", () => {
    expect(runAction(project(), { args: "--grep 'a" })).toMatchObject({
      status: 2,
      text: expect.stringContaining("not closed"),
    });
  });
});
