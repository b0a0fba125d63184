// How a run's browsers are started and ended.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { ownerOf, ownerState } from "../../base/process/owner.ts";
import { connectTo } from "../../browser/connect.ts";
import { launchBrowser } from "../../browser/launch/launch.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project, readJson, snapref, startSnapref, writeFiles } from "../support/cli.ts";
import { profilesIn, statuses } from "./samples.ts";

const real = (await resolveRuntime()).path;
const OPENS_A_PAGE = "steps:\n  - {eval: '1', equals: 1}\n";
const configWith = (verbs: string) => `import { readFileSync } from "node:fs";
  const verb = (name, run) => ({ name, summary: "", fields: {}, run });
  export default { verbs: [${verbs}] };`;

/** A project whose browser notes its process id and its flags as it starts. */
function watched(files: Record<string, string>) {
  const cwd = project({ ...files, launches: "" });
  const wrapper = path.join(cwd, "headless-shell.sh");
  fs.writeFileSync(wrapper, `#!/bin/sh\necho $$ "$@" >> '${cwd}/launches'\nexec '${real}' "$@"\n`, { mode: 0o755 });
  const env = { SNAPREF_CHROME: wrapper, TMPDIR: project() };
  const launches = () => fs.readFileSync(path.join(cwd, "launches"), "utf8").split("\n").slice(0, -1);
  const browsers = () => launches().map((line) => ownerOf(Number.parseInt(line)));
  const expectNothingLeft = async () => {
    expect(profilesIn(env.TMPDIR)).toEqual([]);
    await vi.waitFor(() => expect(browsers().map(ownerState)).not.toContain("running"), 30_000);
  };
  return { cwd, env, launches, browsers, expectNothingLeft };
}

test.for(["--no-fast", "--fast"])("a run's browser has no debugging port, and leaves nothing: %s", async (flag) => {
  const { launches, expectNothingLeft, ...options } = watched({ "playbooks/a.yaml": OPENS_A_PAGE });
  const { code, text } = await snapref(["run", flag], options);
  expect(code, text).toBe(0);
  expect(launches().map((line) => line.match(/--remote-debugging-\w+/g))).toEqual([["--remote-debugging-pipe"]]);
  await expectNothingLeft();
});

test("a run that is refused while its browser starts leaves nothing", async () => {
  const { expectNothingLeft, ...options } = watched({
    "playbooks/a.yaml": OPENS_A_PAGE,
    "snapref.config.mjs": "export default { retries: 'many' }",
  });
  expect((await snapref(["run"], options)).code).toBe(2);
  await expectNothingLeft();
});

test("a config that ends the process after the browser has started leaves nothing", async () => {
  const { expectNothingLeft, ...options } = watched({
    "playbooks/a.yaml": OPENS_A_PAGE,
    // The main thread reads no message while it waits like this. By its first question, the worker has told of the browser.
    "snapref.config.mjs": `import { readFileSync } from "node:fs";
      while (!readFileSync("launches", "utf8").includes("asked"));
      process.exit(7);`,
  });
  fs.writeFileSync(options.env.SNAPREF_CHROME, "#!/bin/sh\nhead -c 1 <&3\necho $$ asked >> launches\nexec cat <&3\n");
  expect((await snapref(["run"], options)).code).toBe(7);
  await expectNothingLeft();
});

test("a browser that has died before it is connected to is refused at once", async () => {
  const launched = await launchBrowser({ executable: real });
  await launched.close();
  await vi.waitFor(() => expect(launched.pipe.output.closed).toBe(true));
  await expect(connectTo(launched)).rejects.toThrow("the browser crashed or its connection was lost");
});

test("what the setup puts into the environment does not reach a test", async () => {
  const cwd = project({
    "snapref.config.mjs": `export default {
      setup() { process.env.FROM_SETUP = "yes"; },
      verbs: [{ name: "reads", summary: "", fields: {}, run: () => process.env.FROM_SETUP ?? "no" }],
    };`,
    "playbooks/a.yaml": "steps:\n  - {reads: {}, equals: 'no'}",
  });
  const { code, text } = await snapref(["run"], { cwd });
  expect(code, text).toBe(0);
});

test("the frozen browser of a worker that is stuck is ended, and the next test gets another", async () => {
  const freeze = `() => {
    process.kill(-Number.parseInt(readFileSync("launches", "utf8")), "SIGSTOP");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0);
  }`;
  const { launches, expectNothingLeft, ...options } = watched({
    "snapref.config.mjs": configWith(`verb("freezes", ${freeze})`),
    "playbooks/a.yaml": "timeout: 1s\nsteps: [freezes]",
    "playbooks/b.yaml": OPENS_A_PAGE,
  });
  const { text } = await snapref(["run", "--workers", "1"], options);
  const report = readJson(options.cwd, "snapref-results/report.json");
  expect(statuses(report), text).toEqual({ "a.yaml": "failed", "b.yaml": "passed" });
  expect(launches()).toHaveLength(2);
  await expectNothingLeft();
});

test("watch mode ends and collects the browser of a worker that it replaces", async () => {
  const { browsers, ...options } = watched({
    "snapref.config.mjs": configWith(`verb("says", () => 1)`),
    "playbooks/a.yaml": `${OPENS_A_PAGE}  - {says: {}, equals: 2}\n`,
  });
  const watch = startSnapref(["watch"], options);
  try {
    await watch.printed(/1 failed/);
    writeFiles(options.cwd, { "snapref.config.mjs": configWith(`verb("says", () => 2)`) });
    await watch.printed(/1 passed/);
    await vi.waitFor(() => expect(() => process.kill(browsers()[0]!.pid, 0)).toThrow("ESRCH"), 30_000);
  } finally {
    watch.child.kill("SIGINT");
    await watch.done;
  }
});

test.for([
  ["a.yaml", OPENS_A_PAGE],
  ["a.star", 'eval("1")'],
])("the browser of %s is the one that the config puts into the environment", async ([name, playbook]) => {
  const { cwd, env, launches } = watched({ [`playbooks/${name}`]: playbook! });
  const config = `process.env.SNAPREF_CHROME = ${JSON.stringify(env.SNAPREF_CHROME)}; export default {}`;
  writeFiles(cwd, { "snapref.config.mjs": config });
  const { code, text } = await snapref(["run"], { cwd, env: { SNAPREF_CHROME: real } });
  expect(code, text).toBe(0);
  expect(launches()).toHaveLength(1);
});

describe.runIf(process.platform === "linux")("batch scheduling", () => {
  const LOOKS = `verb("batch", () => {
    const isBatch = (id) => readFileSync("/proc/" + id + "/stat", "utf8").split(") ")[1].split(" ")[38] === "3";
    return ["thread-self", Number.parseInt(readFileSync("launches", "utf8")), process.pid].map(isBatch);
  })`;
  const expecting = (batch: boolean[]) =>
    watched({
      "snapref.config.mjs": configWith(LOOKS),
      "playbooks/a.yaml": `${OPENS_A_PAGE}  - {batch: {}, equals: [${batch.join()}]}\n`,
    });

  test("holds for the worker and its browser, and not for the thread that starts the application", async () => {
    const { code, text } = await snapref(["run"], expecting([true, true, false]));
    expect(code, text).toBe(0);
  });

  test("is left out on a machine without chrt", async () => {
    const { cwd, env } = expecting([false, false, false]);
    const { code, text } = await snapref(["run"], { cwd, env: { ...env, PATH: project() } });
    expect(code, text).toBe(0);
  });
});
