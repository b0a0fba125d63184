// Runs that are still going, were killed, or ended before all their tests had run.
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withOutputLock } from "../../reporters/output-lock.ts";
import { project, readJson, snapref, startSnapref, writeFiles } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const PASSES = "assert_that(1, equals = 1)\n";
const FAILS = "assert_that(1, equals = 2)\n";
const suite = (more = {}) =>
  project({ "playbooks/a.star": PASSES, "playbooks/b.star": FAILS, "playbooks/c.star": PASSES, ...more });

async function rerunNames(cwd: string) {
  const { text } = await snapref(["run", "--last-failed", "--list"], { cwd });
  return [...new Set(text.match(/\b\w(?=\.star)/g))].join("");
}

test("a folder that is being written refuses run, watch and merge, until its run is killed", async () => {
  const cwd = suite({
    "held.mjs": `export default { reporter: [{ onTestEnd: () => new Promise(() => { console.log("held"); setInterval(() => {}, 1000); }) }] };`,
    "served.mjs": `export default { webServer: { command: "echo > started", url: "http://127.0.0.1:1", reuseExisting: false } };`,
  });
  await snapref(["run", "--output", "shard"], { cwd });
  const first = startSnapref(["run", "--workers", "1", "--config", "held.mjs"], { cwd });
  onTestFinished(() => void first.child.kill("SIGKILL"));
  await first.printed(/held/);
  for (const command of [
    ["run", "--config", "served.mjs"],
    ["run", "--watch"],
    ["merge", "shard"],
  ]) {
    const { code, text } = await snapref(command, { cwd });
    expect(text).toMatch(new RegExp(`another run \\(process ${first.child.pid}\\)[^]*--output`));
    expect(code).toBe(2);
  }
  expect(fs.existsSync(path.join(cwd, "started"))).toBe(false);
  expect(fs.readdirSync(path.join(cwd, "snapref-results/receipts"))).toHaveLength(1);

  first.child.kill("SIGKILL");
  await first.done;
  expect(await rerunNames(cwd)).toBe("abc");
  expect((await snapref(["run", "playbooks/a.star"], { cwd })).code).toBe(0);
  expect(fs.readdirSync(path.join(cwd, "snapref-results")).filter((name) => name.startsWith("."))).toEqual([]);
});

test("a lock holds within one process and through a link, but not in a copy or when it is damaged", async () => {
  const root = project({ "damaged/.snapref-lock": '{"format":' });
  const enter = (name: string, work = async () => name) => withOutputLock(path.join(root, name), work);
  await enter("out", async () => {
    fs.cpSync(path.join(root, "out"), path.join(root, "copy"), { recursive: true });
    fs.symlinkSync(path.join(root, "out"), path.join(root, "link"), "junction");
    for (const name of ["out", "link"]) await expect(enter(name)).rejects.toThrow("another run");
    return enter("copy");
  });
  for (const name of ["out", "damaged"]) expect(await enter(name)).toBe(name);
});

test("tests that --bail left out are in junit.xml, also after a merge, and --last-failed runs them", async () => {
  const cwd = suite();
  await snapref(["run", "--bail", "--workers", "1", "--reporter", "junit"], { cwd });
  await snapref(["merge", "snapref-results", "--output", "merged"], { cwd });
  for (const folder of ["snapref-results", "merged"]) {
    const xml = fs.readFileSync(path.join(cwd, folder, "junit.xml"), "utf8");
    expect(xml).toContain('<testsuites name="snapref" tests="3" failures="1" errors="0" skipped="1"');
    expect(xml).toMatch(/name="c.star".*\s*<skipped message="not run: --bail stopped the run"/);
  }
  expect(await rerunNames(cwd)).toBe("bc");

  const { not_run: _, ...older } = readJson(cwd, "snapref-results/report.json");
  writeFiles(cwd, { "snapref-results/report.json": JSON.stringify(older) });
  expect(await rerunNames(cwd)).toBe("abc");
});

test("tests that are waiting for a login when --bail stops the run are not run", async () => {
  let noteFailure = () => {};
  const failed = new Promise<void>((resolve) => (noteFailure = resolve));
  const site = await serve({
    "/in": ({ html }) => void failed.then(() => html("in")),
    "/failed": ({ html }) => (noteFailure(), html("")),
  });
  const waiting = `playbook(login = "ada")\n${PASSES}`;
  const cwd = project({
    "snapref.config.mjs": `export default { baseUrl: "${site.origin}", logins: { ada: { playbook: "in.yaml" } }, reporter: [{
      onTestStart: ({ name }) => console.log("began", name),
      onTestEnd: () => fetch("${site.origin}/failed"),
    }] };`,
    "in.yaml": "steps:\n  - navigate: /in",
    "playbooks/a.star": waiting,
    "playbooks/b.star": waiting,
    "playbooks/c.star": FAILS,
  });
  const { code, text } = await snapref(["run", "--bail", "--workers", "3"], { cwd });
  const report = readJson(cwd, "snapref-results/report.json");
  expect([code, text.match(/began \S+/g)]).toEqual([1, ["began c.star"]]);
  expect(report.not_run.map(({ name }) => name)).toEqual(["a.star", "b.star"]);
});

test("--last-failed runs everything after a run whose server did not start", async () => {
  const cwd = suite({
    "down.mjs": `export default { webServer: { command: "exit 1", url: "http://127.0.0.1:1", reuseExisting: false } };`,
  });
  expect((await snapref(["run", "--config", "down.mjs", "playbooks/a.star"], { cwd })).code).toBe(3);
  expect(await rerunNames(cwd)).toBe("abc");
});

test.for([
  ["--config", "bad.mjs"],
  ["--config", "missing.mjs"],
  ["--tag", "nothing"],
  ["--wrkers", "2"],
  ["--workers", "0"],
])("--last-failed runs everything after a run that %s %s kept from beginning", async (flags) => {
  const cwd = suite({ "bad.mjs": "export default { wrkers: 1 };" });
  await snapref(["run", "playbooks/a.star"], { cwd });
  const report = readJson(cwd, "snapref-results/report.json");
  expect((await snapref(["run", ...flags], { cwd })).code).toBe(2);
  expect(readJson(cwd, "snapref-results/report.json")).toEqual(report);
  expect(await rerunNames(cwd)).toBe("abc");
  expect((await snapref(["run", "--last-failed"], { cwd })).code).toBe(1);
  expect(await rerunNames(cwd)).toBe("b");
});

test("a run that never began is noted in the folder that its broken config names, until a merge replaces it", async () => {
  const config = 'export default { output: "out" };';
  const cwd = suite({ "snapref.config.mjs": config });
  await snapref(["run"], { cwd });
  await snapref(["run", "--output", "shard"], { cwd });
  writeFiles(cwd, { "snapref.config.mjs": `${config} }` });
  expect((await snapref(["run"], { cwd })).code).toBe(2);
  writeFiles(cwd, { "snapref.config.mjs": config });
  expect(await rerunNames(cwd)).toBe("abc");
  await snapref(["merge", "shard"], { cwd });
  expect(await rerunNames(cwd)).toBe("b");
});

test("--list, check, --last-failed and a run that meets the lock leave the last run's failures as they are", async () => {
  const cwd = suite({ "bad.mjs": "export default { wrkers: 1 };" });
  const refused = async (...args: string[]) => expect((await snapref(args, { cwd })).code).toBe(2);
  await snapref(["run"], { cwd });
  await refused("run", "--list", "--tag", "nothing");
  await refused("run", "--list", "--wrkers");
  await refused("check", "--config", "bad.mjs");
  await refused("run", "--last-failed", "--tag", "nothing");
  await withOutputLock(path.join(cwd, "snapref-results"), async () => {
    await refused("run");
    await refused("run", "--config", "bad.mjs");
  });
  expect(await rerunNames(cwd)).toBe("b");
});
