import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ownerOf, ownerState } from "../../base/process/owner.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { launchChosen, type LaunchedBrowser } from "../../project/browsers/launch.ts";
import { BrowserSource, linkToLaunched } from "../../project/browsers/source.ts";
import { project, readJson, readReceipts, snapref, startSnapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { firstError, PASSES, profilesIn, statuses } from "./samples.ts";

/** Starts a run whose first playbook waits for ever, and returns once its page is open. */
async function stuckRun(cleanup: "answers" | "hangs" = "answers") {
  const site = await serve({
    "/": "<script>saw('open')</script>",
    "/cleanup": `<script>saw('teardown')</script>`,
  });
  const never = '  - {wait: "#never", timeout: 100s}\n';
  const cwd = project({
    "playbooks/a.yaml": `steps:\n  - navigate: /\n${never}teardown:\n  - navigate: /cleanup\n${cleanup === "hangs" ? never : ""}`,
    "playbooks/b.yaml": "steps:\n  - navigate: /\n",
    // Chrome's own process id is the wrapper's, since it is replaced by exec.
    "chrome.sh": `#!/bin/sh\necho $$ >> "$(dirname "$0")/pids"\nexec "$REAL_CHROME" "$@"\n`,
  });
  fs.chmodSync(path.join(cwd, "chrome.sh"), 0o755);
  const { path: real } = await resolveRuntime();
  const TMPDIR = project();
  const env = { SNAPREF_CHROME: path.join(cwd, "chrome.sh"), REAL_CHROME: real, TMPDIR, npm_command: undefined };
  const run = startSnapref(["run", "--workers", "1", "--base-url", site.origin, "--reporter", "junit"], { cwd, env });
  onTestFinished(() => void run.child.kill("SIGKILL"));
  await site.sees("open");
  const browser = ownerOf(Number(fs.readFileSync(path.join(cwd, "pids"), "utf8")));
  expect(profilesIn(TMPDIR)).toHaveLength(1);
  const browserEnds = async () => {
    await vi.waitFor(() => expect(ownerState(browser)).toBe("ended"), 30_000);
    expect(profilesIn(TMPDIR)).toEqual([]);
  };
  return { ...run, site, browser, browserEnds, output: path.join(cwd, "snapref-results") };
}

test("a killed browser costs the test that ran in it, and is replaced", async () => {
  const { browser, done, output } = await stuckRun();
  process.kill(-browser.pid, "SIGKILL");
  expect((await done).code).toBe(1);
  const report = readJson(output, "report.json");
  expect(statuses(report)).toEqual({ "a.yaml": "failed", "b.yaml": "passed" });
  expect(firstError(report, "a")?.class).toBe("transport");
});

test("a frozen browser is replaced before the next playbook begins", async () => {
  const launched: LaunchedBrowser[] = [];
  onTestFinished(() => launched.forEach((chrome) => chrome.kill()));
  const browser = new BrowserSource(async () => {
    launched.push(await launchChosen({}));
    return linkToLaunched(launched.at(-1)!);
  });
  const frozen = await browser.link();
  process.kill(-launched[0]!.pid, "SIGSTOP");
  await browser.doubt(200);
  expect(await browser.link()).not.toBe(frozen);
  expect(launched).toHaveLength(2);
});

test("SIGTERM fails the running test, runs its teardown and writes every report", async () => {
  const { child, done, site, output, browserEnds } = await stuckRun();
  child.kill("SIGTERM");
  expect((await done).code).toBe(130);
  expect(site.seen).toEqual(["open", "teardown"]);
  expect(readJson(output, "report.json")).toMatchObject({ interrupted: true, counts: { failed: 1, not_run: 1 } });
  expect(fs.readFileSync(path.join(output, "junit.xml"), "utf8")).toContain("the run was interrupted");
  await browserEnds();
});

test("a SIGTERM that arrives again during teardown keeps the reports", async () => {
  const { child, done, site, output } = await stuckRun();
  child.kill("SIGTERM");
  await site.sees("teardown");
  child.kill("SIGTERM");
  await done;
  expect(readJson(output, "report.json").interrupted).toBe(true);
});

test("a second Ctrl-C does not wait for teardown", async () => {
  const { child, done, site, output, browserEnds } = await stuckRun("hangs");
  child.kill("SIGINT");
  await site.sees("teardown");
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
  expect(fs.existsSync(path.join(output, "report.json"))).toBe(false);
  expect(fs.existsSync(path.join(output, ".snapref-lock"))).toBe(false);
  await browserEnds();
});

test("a worker that exits, throws or spins costs one test each, with a receipt", async () => {
  const cwd = project({
    "snapref.config.mjs": `const verb = (name, run) => ({ name, summary: "", fields: {}, run });
      export default { vars: { password: "hunter2!" }, verbs: [
        verb("exits", () => process.exit(7)),
        verb("throws", () => new Promise(() => setImmediate(() => { throw new Error("lost hunter2!"); }))),
        verb("spins", () => new Promise(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0))),
      ] };`,
    "playbooks/exits.yaml": `${PASSES}  - exits\n`,
    "playbooks/spins.yaml": "timeout: 1s\nsteps: [spins]",
    "playbooks/throws.yaml": "steps: [throws]",
    "playbooks/unharmed.yaml": PASSES,
  });
  const { code, text } = await snapref(["run", "--workers", "1"], { cwd });
  const report = readJson(cwd, "snapref-results/report.json");
  expect(
    ["exits", "spins", "throws", "unharmed"].map((name) => firstError(report, name)?.message),
    text,
  ).toEqual([
    "the worker thread exited with code 7",
    expect.stringContaining("the worker thread was stuck"),
    "the worker thread crashed: lost [redacted]",
    undefined,
  ]);
  const receipt = readReceipts(path.join(cwd, "snapref-results")).find(({ plan }) => plan === "exits");
  expect([code, receipt.steps.map(({ ok }) => ok)]).toEqual([1, [true, false]]);
});
