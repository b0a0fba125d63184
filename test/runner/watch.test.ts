import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { project, readJson, startSnapref, writeFiles } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { FAILS, PASSES, statuses } from "./samples.ts";

test("watch mode reruns what a save touches, and survives bad saves", async () => {
  let release = () => {};
  const site = await serve({ "/held": ({ html }) => ((release = () => html("")), site.seen.push("held")) });
  const config = (word: string) => `export default { vars: { word: "${word}" }, webServer: { folder: "site" } };`;
  const cwd = project({
    "snapref.config.mjs": config("old"),
    "site/index.html": "<title>old</title>",
    "shared/part.yaml": PASSES,
    "playbooks/a.yaml": "steps:\n  - include: ../shared/part.yaml",
    "playbooks/b.yaml": 'steps:\n  - navigate: /\n  - {eval: document.title, equals: "${word}"}',
  });
  const { child, seen, done } = startSnapref(["watch"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const saveByRename = (name: string, text: string) =>
    fs.renameSync(path.join(writeFiles(cwd, { ".draft": text }), ".draft"), path.join(cwd, name));
  let waits = 0;
  async function nextRun() {
    waits += 1;
    await vi.waitFor(
      () => expect(seen.text.split("Waiting for changes").length, seen.text).toBeGreaterThan(waits),
      60_000,
    );
    return statuses(readJson(cwd, "snapref-results/report.json"));
  }

  expect(await nextRun()).toEqual({ "a.yaml": "passed", "b.yaml": "passed" });
  for (const [text, status] of [
    [FAILS, "failed"],
    ["steps: [", "invalid"],
    [PASSES, "passed"],
  ]) {
    saveByRename("shared/part.yaml", text!);
    expect(await nextRun()).toEqual({ "a.yaml": status });
  }
  saveByRename("site/index.html", "<title>new</title>");
  expect(await nextRun()).toEqual({ "a.yaml": "passed", "b.yaml": "failed" });
  fs.renameSync(path.join(cwd, "site"), path.join(cwd, "old-site"));
  await nextRun();
  fs.renameSync(path.join(cwd, "old-site"), path.join(cwd, "site"));
  expect(await nextRun()).toEqual({ "a.yaml": "passed", "b.yaml": "failed" });
  saveByRename("snapref.config.mjs", "export default { retrys: 1 };");
  await nextRun();
  expect(seen.text).toContain("did you mean retries?");
  saveByRename("snapref.config.mjs", config("new"));
  expect(await nextRun()).toEqual({ "a.yaml": "passed", "b.yaml": "passed" });

  fs.mkdirSync(path.join(cwd, "playbooks/new"));
  saveByRename("playbooks/new/c.yaml", `steps:\n  - navigate: ${site.origin}/held`);
  await vi.waitFor(() => expect(site.seen).toContain("held"), 60_000);
  saveByRename("playbooks/new/c.yaml", FAILS);
  release();
  waits += 1;
  expect(await nextRun()).toEqual({ "c.yaml": "failed" });

  child.kill("SIGINT");
  expect((await done).code).toBe(130);
});

test("watch mode takes in a config that is written after it began", async () => {
  const cwd = project({ "playbooks/a.star": 'emit({"word": params["word"]})' });
  const { child, seen } = startSnapref(["watch"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  await vi.waitFor(() => expect(seen.text).toContain("1 test failing. Waiting for changes"), 60_000);
  writeFiles(cwd, { "snapref.config.mjs": 'export default { vars: { word: "tea" } };' });
  await vi.waitFor(() => expect(seen.text).toContain("1 passed"), 60_000);
});

test("watch mode keeps a login between runs, until a test fails with it or its playbook changes", async () => {
  const site = await serve({
    "/sign-in": ({ html }) => html("", 200, { "set-cookie": `session=${site.seen.push("in")}` }),
    "/": ({ html, request }) => html(`<title>${request.headers.cookie}</title>`),
  });
  const sees = (session: number, comment = "") =>
    `login: ada # ${comment}\nsteps:\n  - navigate: /\n  - {eval: document.title, equals: session=${session}}`;
  const cwd = project({
    "snapref.config.mjs": `export default { baseUrl: "${site.origin}", logins: { ada: { playbook: "ada.yaml" } } };`,
    "ada.yaml": "steps:\n  - navigate: /sign-in",
    "playbooks/a.yaml": sees(1),
  });
  const { child, printed } = startSnapref(["watch"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const saves: Record<string, string>[] = [
    {},
    { "playbooks/a.yaml": sees(1, "edited") },
    { "playbooks/a.yaml": sees(9) },
    { "playbooks/a.yaml": sees(2) },
    { "ada.yaml": "steps:\n  - navigate: /sign-in?again" },
  ];
  const runs: string[] = [];
  for (const files of saves) {
    writeFiles(cwd, files);
    await printed(new RegExp(`(Waiting for changes[^]*){${runs.length + 1}}`));
    runs.push(`${statuses(readJson(cwd, "snapref-results/report.json"))["a.yaml"]} ${site.seen.length}`);
  }
  expect(runs).toEqual(["passed 1", "passed 1", "failed 1", "passed 2", "failed 3"]);
});
