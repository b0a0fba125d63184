// A file's `tests`, and the ways to name one of them.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const BASKET = `name: Basket
tags: [shop]
vars: { tea: Assam }
steps:
  - navigate: /
tests:
  - name: Adds one
    steps:
      - {request: /saw, body: "one \${tea}"}
      - {eval: "localStorage.n = +(localStorage.n ?? 0) + 1", equals: 1}
  - name: Adds each
    tags: [slow]
    each: [{ tea: Sencha }, { tea: Mate }]
    steps:
      - {eval: "localStorage.n = +(localStorage.n ?? 0) + 1", equals: 1}
      - {assert_that: "\${tea}", not_equals: Mate}
    teardown:
      - {request: /saw, body: "own \${tea}"}
  - name: Adds each!
    skip: later
    steps: [reload]
teardown:
  - {request: /saw, body: "shared \${tea}"}
`;

async function listed(...words: string[]) {
  const { stdout } = await snapref(["run", "--list", "--json", ...words], {
    cwd: project({ "playbooks/a.yaml": BASKET }),
  });
  return JSON.parse(stdout).map(({ id }) => id.replace("playbooks/a.yaml", ""));
}

test("each has its own session, with the file's steps before its own and the file's teardown after", async () => {
  const site = await serve({ "/": "<h1>Shop</h1>" });
  const cwd = project({ "playbooks/a.yaml": BASKET });
  const run = async (...flags: string[]) => {
    await snapref(["run", "--base-url", site.origin, "--workers", "1", ...flags], { cwd });
    return readJson(cwd, "snapref-results/report.json").tests;
  };
  const tests = await run();
  expect(tests.map(({ name, status, tags, line }) => [name, status, tags.join(), line])).toEqual([
    ["Basket › Adds one", "passed", "shop", 7],
    ["Basket › Adds each [Sencha]", "passed", "shop,slow", 11],
    ["Basket › Adds each [Mate]", "failed", "shop,slow", 11],
    ["Basket › Adds each!", "skipped", "shop", 19],
  ]);
  expect(site.seen).toEqual(["one Assam", "shared Assam", "own Sencha", "shared Sencha", "own Mate", "shared Mate"]);
  expect(new Set(tests.slice(0, 3).map(({ receipt }) => receipt)).size).toBe(3);
  expect(tests[2].rerun).toContain("playbooks/a.yaml::adds-each#1");
  expect((await run("--last-failed")).map(({ id }) => id)).toEqual(["playbooks/a.yaml::adds-each#1"]);
});

test.for([
  [":7", ["::adds-one"]],
  [":10:9", ["::adds-one"]],
  [":18", ["::adds-each#0", "::adds-each#1"]],
  [":21", ["::adds-each-2"]],
  [":23", ["::adds-one", "::adds-each#0", "::adds-each#1", "::adds-each-2"]],
  ["::adds-each", ["::adds-each#0", "::adds-each#1"]],
  ["::adds-each#1", ["::adds-each#1"]],
] as const)("a.yaml%s selects %j", async ([suffix, ids]) => {
  expect(await listed(`playbooks/a.yaml${suffix}`)).toEqual(ids);
});

test.for([
  ["tests: []", /tests must be a list of tests/],
  ["tests:\n  - steps: [reload]", /has no name[^]*a\.yaml:2|a\.yaml:2[^]*has no name/],
  ["steps: [reload]\ntests:\n  - name: A", /there are no steps/],
  ["tests:\n  - {name: A, steps: [reload]}\n  - {name: A, steps: [reload]}", /another test in this file is named "A"/],
  ["tests:\n  - {name: A, tgas: [x], steps: [reload]}", /did you mean tags/],
  ["tests:\n  - {name: A, users: {boss: nobody}, steps: [reload]}", /no login named "nobody"/],
  ['locks: ["${account}"]\nsteps: [reload]', /locks do not read variables/],
] as const)("%j is refused", async ([playbook, message]) => {
  const { code, text } = await snapref(["check", "a.yaml"], { cwd: project({ "a.yaml": playbook }) });
  expect([code, text]).toEqual([2, expect.stringMatching(message)]);
});

test("a long name is cut short in the names of its files", async () => {
  const name = "Holds a key to add to the selection, and then nudges it";
  const cwd = project({ "playbooks/a.yaml": `tests:\n  - name: ${name}\n    steps: [{ assert_that: 1, equals: 1 }]` });
  await snapref(["run"], { cwd });
  expect(fs.readdirSync(path.join(cwd, "snapref-results/receipts"))).toEqual([
    expect.stringMatching(/^a-holds-a-key-to-add-to-the-sele-[0-9a-f]{8}\.json$/),
  ]);
});

test("a name in users that no step runs as is warned about", async () => {
  const entry = (name: string, as: string) => `  - { name: ${name}, steps: [{ reload: , as: "${as}" }] }\n`;
  const cwd = project({
    "snapref.config.ts": 'export default { logins: { admin: { storageState: "state.json" } } }',
    "playbooks/slip.yaml": "users:\n  boss: admin\nsteps: [{ reload: , as: bos }]",
    "playbooks/script.star": 'playbook(users = {"chief": "admin"})\nreload(as_ = "cheif")',
    "playbooks/used.star": 'playbook(users = {"chief": "admin"})\nreload(as_ = "chief")',
    "playbooks/shared.yaml": `users: { boss: admin }\ntests:\n${entry("a", "boss")}${entry("b", "guest")}`,
    "playbooks/variable.yaml": `users: { boss: admin }\ntests:\n${entry("a", "${who}")}`,
    "playbooks/included.yaml": "users: { boss: admin }\nsteps: [include: _part.yaml]",
    "playbooks/_part.yaml": "- { reload: , as: boss }",
  });
  const { code, text } = await snapref(["check"], { cwd });
  expect([code, text.match(/playbooks.*/g)]).toEqual([
    0,
    [
      expect.stringMatching(/script\.star:1:\d+: users names chief, but no step runs as chief$/),
      expect.stringMatching(/slip\.yaml:2:\d+: users names boss, but no step runs as boss, and bos starts signed out/),
    ],
  ]);
});
