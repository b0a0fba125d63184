import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ownHome } from "../sessions/home.ts";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const config = (keys: string) => ({ "snapref.config.ts": `export default { ${keys} }` });
const testsIn = (cwd: string) => readJson(cwd, "snapref-results/report.json").tests;

test("each project lays its keys over the config's, and has its own ids, baselines and reruns", async () => {
  const page = `<meta name=viewport content="width=device-width"><h1>Shop</h1><script>saw([innerWidth, navigator.language, location.search])</script>`;
  const [live, staging] = [await serve({ "/": page }), await serve({ "/": page })];
  const cwd = project({
    ...config(`baseUrl: "${live.origin}", emulate: { locale: "de-DE", width: 1000 }, vars: { a: 1, b: 1 }, projects: [
      { name: "wide" },
      { name: "Small phone", baseUrl: "${staging.origin}", emulate: { device: "Pixel 7" }, vars: { b: 2 } }]`),
    "playbooks/a.yaml":
      "steps:\n  - navigate: /?${a}${b}\n  - assert_snapshot: top\n  - {assert_that: '${b}', equals: 1}",
  });
  const { text } = await snapref(["run"], { cwd });
  expect([live.seen, staging.seen]).toEqual([["1000,de-DE,?11"], ["412,de-DE,?12"]]);
  expect(testsIn(cwd).map(({ id, project: name, status }) => [id, name, status])).toEqual([
    ["playbooks/a.yaml@Small phone", "Small phone", "failed"],
    ["playbooks/a.yaml@wide", "wide", "passed"],
  ]);
  expect(text).toContain("[Small phone] a");
  expect(text).toContain("snapref run 'playbooks/a.yaml@Small phone'");
  expect(fs.readdirSync(path.join(cwd, "playbooks/_baselines/a")).sort()).toEqual(["Small phone", "wide"]);
  await snapref(["run", "--last-failed", "--var", "b=1"], { cwd });
  expect(testsIn(cwd).map(({ id, status }) => [id, status])).toEqual([["playbooks/a.yaml@Small phone", "passed"]]);
});

test("a project's paths and tags choose its tests, and the command narrows that choice", async () => {
  const cwd = project({
    ...config('projects: [{ name: "all" }, { name: "phone", tag: "mobile" }, { name: "api", paths: "api" }]'),
    "playbooks/a.yaml": "tags: [mobile]\nsteps: [reload]",
    "playbooks/b.yaml": "tags: [smoke]\nsteps: [reload]",
    "draft.yaml": "steps: [reload]",
    "api/c.yaml": "tags: [smoke]\nsteps: [reload]",
  });
  const listed = async (...words: string[]) =>
    JSON.parse((await snapref(["run", "--list", "--json", ...words], { cwd })).stdout).map(({ id }) =>
      path.basename(id),
    );
  expect(await listed()).toEqual(["a.yaml@all", "a.yaml@phone", "b.yaml@all", "c.yaml@api"]);
  expect(await listed("--tag", "smoke")).toEqual(["b.yaml@all", "c.yaml@api"]);
  expect(await listed("--project", "phone,api")).toEqual(["a.yaml@phone", "c.yaml@api"]);
  expect(await listed("playbooks/b.yaml", "api")).toEqual(["b.yaml@all", "c.yaml@api"]);
  expect(await listed("draft.yaml")).toEqual(["draft.yaml@all"]);
  expect(await listed("playbooks/a.yaml@phone")).toEqual(["a.yaml@phone"]);
});

test("a project may have a browser of its own", async () => {
  const site = await serve({ "/": "<script>saw(typeof gc)</script>" });
  const cwd = project({
    ...config('projects: [{ name: "plain" }, { name: "gc", launchArgs: ["--js-flags=--expose-gc"] }]'),
    "playbooks/a.yaml": `steps: [navigate: "${site.origin}"]`,
  });
  expect((await snapref(["run", "--workers", "1"], { cwd })).code).toBe(0);
  expect(site.seen).toEqual(["undefined", "function"]);
});

test("projects share a login unless they differ in who signs in, and one that reads ${worker} is made for each", async () => {
  const waiting: (() => void)[] = [];
  const site = await serve({
    "/in": ({ url, html }) =>
      html(`<script>saw("in ${url.search.slice(1)}")</script>`, 200, { "set-cookie": `user=${url.search.slice(1)}` }),
    "/who": ({ request, json }) => json(request.headers.cookie ?? "nobody"),
    // Two tests at a time must be here together.
    "/meet": ({ json }) => waiting.push(() => json({})) === 2 && waiting.splice(0).forEach((answer) => answer()),
  });
  const { env: home } = ownHome();
  const cwd = project({
    ...config(`baseUrl: "${site.origin}", vars: { who: "ada" }, logins: { main: { playbook: "_in.yaml" }, own: { playbook: "_own.yaml" } },
      projects: [{ name: "a" }, { name: "b", emulate: { width: 500 } }, { name: "c", vars: { who: "bob" } }]`),
    "_in.yaml": "steps:\n  - navigate: /in?${who}",
    "_own.yaml": "steps:\n  - navigate: /in?w${worker}",
    "playbooks/a.yaml": `users: { boss: main }
steps:
  - {request: /who, as: boss, pick: json, equals: "user=\${who}"}
  - {request: /who, as: guest, pick: json, equals: nobody}
  - {request: /who, pick: json, equals: nobody}`,
    "own.yaml": "login: own\nsteps:\n  - request: /meet\n  - {request: /who, pick: json, equals: 'user=w${worker}'}",
  });
  const shared = await snapref(["run"], { cwd, env: home });
  expect([shared.code, site.seen.splice(0).sort()], shared.text).toEqual([0, ["in ada", "in bob"]]);
  const own = await snapref(["run", "own.yaml", "--project", "a", "--repeat", "4", "--workers", "2"], {
    cwd,
    env: home,
  });
  expect([own.code, site.seen.sort()], own.text).toEqual([0, ["in w0", "in w1"]]);
});

test.for([
  ['projects: [{ name: "a" }]', ["--project", "b"], /no project named "b"/],
  ["", ["--project", "b"], /add it under `projects`/],
  ['projects: [{ name: "a" }, { name: "A" }]', [], /two projects are named "A"/],
  ['projects: [{ name: "../a" }]', [], /is not a name of letters/],
  ['projects: [{ name: "a", workers: 1 }]', [], /projects\[0\]\.workers: it is about the whole run/],
  ['projects: [{ name: "a", baseURL: "x" }]', [], /did you mean baseUrl/],
] as const)("%s %j is refused", async ([keys, flags, message]) => {
  const { code, text } = await snapref(["run", ...flags], {
    cwd: project({ ...config(keys), "playbooks/a.yaml": "steps: [reload]" }),
  });
  expect([code, text]).toEqual([2, expect.stringMatching(message)]);
});

test("a selection that a project leaves empty says so", async () => {
  const cwd = project({
    ...config(`projects: [{ name: "a", vars: { n: 1 } }, { name: "b", vars: { n: 2 } }, { name: "c", tag: "slip" }]`),
    "playbooks/a.yaml": "steps: [{ assert_that: '${n}', equals: 1 }]",
  });
  expect(await snapref(["run", "--project", "c"], { cwd })).toMatchObject({
    code: 2,
    text: expect.stringContaining("the project c has no tests"),
  });
  await snapref(["run"], { cwd });
  const { text } = await snapref(["run", "--last-failed", "--project", "a"], { cwd });
  expect(text).toContain("the last run left 1 test to run again, but this command selects none");
  expect(text).not.toContain("nothing failed");
});
