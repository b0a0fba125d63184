// The config's `setup` and `teardown`.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { project, readJson, snapref, startSnapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

async function prepared(keys: string, files: Record<string, string>) {
  const site = await serve({ "/shop": ({ json }) => json({ id: "c7", key: "wolf-lantern-81" }), "/never": () => {} });
  const tell = "const tell = (baseUrl, body) => fetch(baseUrl + '/saw', { method: 'POST', body });";
  const cwd = project({
    "snapref.config.ts": `${tell}\nexport default {\nbaseUrl: "${site.origin}", ${keys} }`,
    ...files,
  });
  return { site, cwd, run: (...flags: string[]) => snapref(["run", ...flags], { cwd }) };
}
const says = (text: string) => `steps:\n  - {request: /saw, body: "${text}"}`;

test("a setup's captures reach the tests and the teardown, and its secrets stay secret", async () => {
  const { site, cwd, run } = await prepared(
    'setup: "playbooks/up.yaml", teardown: "playbooks/down.yaml", vars: { shop: "none" }',
    {
      "playbooks/up.yaml":
        "secrets: [key]\nsteps:\n  - {request: /shop, pick: json, capture: made}\n  - set: {shop: '${made.id}', link: '/?k=${made.key}'}",
      "playbooks/down.yaml": says("down ${shop}"),
      "playbooks/a.yaml": `${says("a ${shop} ${link}")}\n  - {assert_that: "\${made.key}", equals: other}`,
      "playbooks/b.yaml": `vars: { shop: own }\n${says("b ${shop}")}`,
    },
  );
  const { code, text } = await run("--workers", "1");
  expect([code, site.seen]).toEqual([1, ["a c7 /?k=wolf-lantern-81", "b own", "down c7"]]);
  const report = fs.readFileSync(path.join(cwd, "snapref-results/report.json"), "utf8");
  expect(JSON.parse(report).tests).toHaveLength(2);
  expect(text + report).not.toContain("wolf-lantern-81");
});

test("a function's map becomes variables, below those of --var", async () => {
  const hooks = `setup: async ({ vars }) => ({ shop: vars.tier + "-shop", tier: "lost" }),
    teardown: ({ vars, baseUrl }) => tell(baseUrl, "down " + vars.shop)`;
  const { site, run } = await prepared(hooks, {
    "playbooks/a.star": 'request("/saw", body = params["shop"] + params["tier"] + str(worker))',
  });
  expect([(await run("--var", "tier=gold")).code, site.seen]).toEqual([0, ["gold-shopgold0", "down gold-shop"]]);
});

test("after a setup that failed, no test runs, and the teardown has what it had made", async () => {
  const { site, cwd, run } = await prepared('setup: "_up.yaml", teardown: "_down.yaml", retries: 2', {
    "_up.yaml": `${says("up")}\n  - {request: /shop, pick: json.id, capture: shop}\n  - {assert_that: 1, equals: 2}`,
    "_down.yaml": says("down ${shop}"),
    "playbooks/a.yaml": says("a"),
  });
  const { code, text } = await run();
  expect([code, site.seen]).toEqual([1, ["up", "down c7"]]);
  expect(text).toMatch(/the config's setup failed[^]*_up\.yaml:4/);
  expect(readJson(cwd, "snapref-results/report.json").counts).toMatchObject({ passed: 0, not_run: 1 });
});

test.for([
  ['"_up.yaml"', "steps:\n  - {assert_that: 1, equals: 2}\n  - {request: /shop, pick: json.id, capture: shop}"],
  ['() => { throw new Error("no") }', ""],
])("the teardown skips the steps that need what the setup %s never made", async ([setup, up]) => {
  const { site, run } = await prepared(`setup: ${setup}, teardown: "_down.yaml"`, {
    "_up.yaml": up!,
    "_down.yaml": `${says("down ${shop}")}\n  - {request: /saw, body: "later \${worker}"}`,
    "playbooks/a.yaml": says("a"),
  });
  const { code, text } = await run();
  expect([code, site.seen]).toEqual([1, ["later 0"]]);
  expect(text).not.toContain("teardown failed");
});

test.for([
  ['setup: "global-setup.ts"', 2, /not a playbook's path[^]*import its function/],
  ['globalSetup: "global-setup.ts"', 2, /not a key of the config\s+hint: write setup/],
  [
    'teardown: ({ vars }) => { throw new Error("no " + vars.token) }, vars: { token: "wolf-lantern-81" }',
    1,
    /teardown failed: no \S*(\*|REDACTED|masked)/i,
  ],
  [
    'setup: () => new Promise(() => {}), timeouts: { test: "200ms" }',
    1,
    /setup failed: it ran out of time after 200ms/,
  ],
  ["setup: () => () => {}", 2, /returned a function that is not a map of variables/],
  ['setup: "_missing.yaml"', 2, /setup failed.*_missing\.yaml/],
] as const)("%s fails the run", async ([keys, exit, message]) => {
  const { code, text } = await (await prepared(keys, { "playbooks/a.yaml": says("a") })).run();
  expect([code, text]).toEqual([exit, expect.stringMatching(message)]);
  expect(text).not.toContain("wolf-lantern-81");
});

test("the teardown runs after Ctrl-C", async () => {
  const { site, cwd } = await prepared('setup: () => ({ shop: "c7" }), teardown: "_down.yaml"', {
    "_down.yaml": says("down ${shop}"),
    "playbooks/a.yaml": `${says("began")}\n  - request: /never`,
  });
  const { child, done } = startSnapref(["run"], { cwd });
  await site.sees("began");
  child.kill("SIGINT");
  expect([(await done).code, site.seen]).toEqual([130, ["began", "down c7"]]);
});

test("page code keeps its own ${worker} in a template literal", async () => {
  const playbook =
    'steps:\n  - {eval: "(worker => `${worker}`)(7)", equals: "7"}\n  - {eval: "${worker} + 1", equals: 1}';
  const { code, text } = await (await prepared("", { "playbooks/a.yaml": playbook })).run();
  expect(code, text).toBe(0);
});
