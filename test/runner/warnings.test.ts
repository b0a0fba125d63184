import fs from "node:fs";
import { expect, test } from "vitest";
import { project, readJson, snapref } from "../support/cli.ts";

const FINE = "tags: [smoke]\nsteps:\n  - { assert_that: a, equals: a }";
const DOUBTFUL = "steps:\n  - { assert_that: a, contains: '' }";
const WARNING = "playbooks/b.yaml:2:5: contains is empty";
const WHY = "the run has 1 warning, and --fail-on-warning is set";

test("a warning shows in every reporter, and fails the run only when that is asked for", async () => {
  const cwd = project({ "playbooks/a.yaml": FINE, "playbooks/b.yaml": DOUBTFUL });
  const env = { GITHUB_STEP_SUMMARY: `${cwd}/summary.md` };
  const passed = await snapref(["run", "--reporter", "junit,github"], { cwd, env });
  expect(passed.code).toBe(0);
  expect(passed.text).toContain(`warning: ${WARNING}`);
  expect(passed.text).toContain("::warning file=playbooks/b.yaml,line=2,col=5,title=b::contains is empty");
  for (const file of ["snapref-results/junit.xml", "summary.md"])
    expect(fs.readFileSync(`${cwd}/${file}`, "utf8")).toContain(WARNING);

  const failed = await snapref(["run", "--fail-on-warning", "--reporter", "junit,html"], { cwd });
  expect([failed.code, readJson(cwd, "snapref-results/report.json").ok]).toEqual([1, false]);
  expect(failed.text).toContain("1, and --fail-on-warning makes the run fail");
  expect(fs.readFileSync(`${cwd}/snapref-results/junit.xml`, "utf8")).toContain(`<error message="${WHY}"`);
  const look = `steps:\n- navigate: file://${cwd}/snapref-results/report.html\n- wait_text: "${WARNING}"\n- wait_text: ${WHY}`;
  const seen = await snapref(["run"], { cwd: project({ "playbooks/look.yaml": look }) });
  expect(seen.code, seen.text).toBe(0);
});

test("check and merge fail on a warning too", async () => {
  const cwd = project({ "playbooks/a.yaml": FINE, "playbooks/b.yaml": `${DOUBTFUL}\nsecrets: [door]` });
  const checked = await snapref(["check"], { cwd });
  expect([checked.code, checked.stdout]).toEqual([0, "No errors in 2 files (2 tests), but 2 warnings.\n"]);
  expect(checked.stderr).toContain(WARNING);
  expect((await snapref(["check", "--fail-on-warning"], { cwd })).code).toBe(1);
  for (const index of [1, 2]) await snapref(["run", "--shard", `${index}/2`, "--output", `shards/${index}`], { cwd });
  expect((await snapref(["merge", "shards"], { cwd })).code).toBe(0);
  expect((await snapref(["merge", "shards", "--fail-on-warning"], { cwd })).code).toBe(1);
});

test("what a script prints, and an empty --last-failed, are shown and do not count", async () => {
  const cwd = project({
    "playbooks/a.star": 'print("warning: none")\nassert_that(1, equals = 1)',
    "snapref.config.mjs": "export default { failOnWarning: true }",
  });
  expect(await snapref(["run"], { cwd })).toMatchObject({
    code: 0,
    text: expect.stringContaining("print: warning: none"),
  });
  expect(await snapref(["run", "--last-failed"], { cwd })).toMatchObject({
    code: 0,
    text: expect.stringContaining("nothing failed"),
  });
});

test("a path, tag or quarantine entry that matches nothing is warned about", async () => {
  const quarantine = ["playbooks/gone.yaml", "playbooks/c.yaml", "c", "renamed"].map((name) => ({
    test: name,
    reason: "x",
    until: "2099-01-01",
  }));
  const cwd = project({
    "playbooks/a.yaml": FINE,
    "playbooks/c.yaml": DOUBTFUL,
    "snapref.config.mjs": `export default ${JSON.stringify({ quarantine })}`,
  });
  const warnings = async (...args: string[]) =>
    JSON.parse((await snapref(["run", "--json", ...args], { cwd })).stdout).warnings;
  expect(await warnings("--tag", "smoke,smkoe")).toEqual([
    "no test has the tag smkoe: did you mean smoke?",
    expect.stringContaining("entry playbooks/gone.yaml matches no test"),
    expect.stringContaining("entry renamed matches no test"),
  ]);
  expect(await warnings("playbooks/a.yaml", "playbooks/pya/*.yaml")).toEqual([
    "playbooks/pya/*.yaml matches no test",
    expect.stringContaining("gone.yaml"),
  ]);
});

test("a --grep that would never end is refused", async () => {
  const cwd = project({ "playbooks/a.yaml": `name: ${"a".repeat(60)}!\n${FINE}` });
  expect(await snapref(["run", "--list", "--grep", "^(a+)+$"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--grep"),
  });
});
