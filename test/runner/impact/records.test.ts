// Records, git, and the files that tests read.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { type ImpactRecord, recordText } from "../../../runner/impact/store.ts";
import { project, readJson, snapref } from "../../support/cli.ts";
import { FULL } from "../../support/sample.ts";
import { type Edits, EVERYTHING, repository } from "./repository.ts";

const SECRET = "hunter2-oolong";
const opening = (steps: string, head = "") => `${head}steps:\n- navigate: /\n${steps}\n`;
const CODE = `function one() {\n  return 1;\n}\nfunction two() {\n  return 2;\n}\n`;
const SITE = {
  "snapref.config.mjs": 'import { folder } from "./settings.mjs";\nexport default { webServer: { folder } };',
  "settings.mjs": 'export const folder = "www";',
  "README.md": "# Shop\n",
  "server.py": "# the API\n",
  "www/index.html": "<h1>Home</h1><input type=file><script src=code.js></script>",
  "www/code.js": CODE,
  "playbooks/one.yaml": opening("- eval: one()\n  equals: 1", "tags: [first]\n"),
  "playbooks/two.yaml": opening("- eval: two()\n  equals: 2"),
};
const [IN_ONE, IN_TWO]: Edits[] = [
  { "www/code.js": ["return 1", "return 10"] },
  { "www/code.js": ["return 2", "return 20"] },
];

const recordsOf = (cwd: string) =>
  fs.readdirSync(path.join(cwd, ".snapref/impact")).map((name) => `.snapref/impact/${name}`);

describe("a project in a subfolder of its repository", () => {
  const app = repository(
    {
      ...SITE,
      "../../docs/guide.md": "A guide\n",
      "../../package-lock.json": "{}",
      ".gitignore": "local.txt\n",
      "www/help.md": "Help\n",
      "www/prices.json": "[]",
      "seed.py": 'open("playbooks/_seed.csv")\n',
      "public/faq.md": "Questions\n",
      "eslint.config.js": 'export default [{ ignores: ["**/*.md"] }];',
      "api/one.js": 'require("../fixtures/users");\nread(`e2e/orders/${name}.json`);\nimport "./shop.spec";',
      "api/shop.spec.js": "export default {};\n",
      "api/one.test.js": 'import "../playbooks/_body.json";\n',
      "fixtures/users.json": "[]",
      "fixtures/teas.json": "[]",
      "e2e/orders/first.json": "[]",
      "playbooks/_seed.csv": "tea\nassam\n",
      "playbooks/_steps.yaml": "steps:\n- wait_text: Home\n",
      "playbooks/_late.yaml": "steps:\n- wait_text: Home\n",
      "playbooks/_rows.csv": "word\nHome\n",
      "playbooks/_lib.star": 'WORD = "Home"\n',
      "playbooks/_files/thé vert.md": "tea\n",
      "playbooks/_body.json": "[]",
      "playbooks/local.txt": "mine\n",
      "playbooks/fragment.yaml": opening(
        "- include: _steps.yaml\n- include: _${which}.yaml",
        "vars: { which: late }\n",
      ),
      "playbooks/table.yaml": opening("- wait_text: ${word}", "name: table\neach: _rows.csv\n"),
      "playbooks/script.star": 'load("_lib.star", "WORD")\nnavigate("/")\nwait_text(WORD)\n',
      "playbooks/upload.yaml": opening(
        ["_files/${name}.md", "local.txt", "_seed.csv"]
          .map((file) => `- { upload: input, files: "${file}" }`)
          .join("\n"),
        "vars: { name: thé vert }\n",
      ),
      "playbooks/mock.yaml": opening(
        ["_body", "../www/prices", "../fixtures/users", "../fixtures/teas", "../e2e/orders/first"]
          .map((file, index) => `- { mock: "**/${index}", file: ${file}.json }`)
          .join("\n"),
      ),
      "playbooks/looks.yaml": opening("- assert_snapshot: home"),
      "playbooks/secret.yaml": opening(
        `- { mock: "**/hunter*", body: "export default 1", headers: { content-type: text/javascript } }
- eval: import("/" + "\${password}" + ".js")`,
        `vars: { password: ${SECRET} }\n`,
      ),
      "playbooks/skipped.yaml": opening("- wait_text: Away", "skip: later\n"),
    },
    "apps/[shop]",
  );
  beforeAll(async () => {
    expect((await app.selection()).notices?.[0]).toContain("runs every test, because there is no record yet");
    const { code, text } = await app.run("--record-impact");
    expect(code, text).toBe(0);
  });

  const grown = (name: string): Edits => ({ [name]: `${fs.readFileSync(path.join(app.cwd, name), "utf8")}\n` });

  test.each([
    ["playbooks/one.yaml", "one"],
    ["playbooks/_steps.yaml", "fragment"],
    ["playbooks/_late.yaml", "fragment"],
    ["playbooks/_rows.csv", "table [Home]"],
    ["playbooks/_lib.star", "script.star"],
    ["playbooks/_files/thé vert.md", "upload"],
    ["playbooks/local.txt", "upload"],
    ["playbooks/_body.json", "mock"],
    ["playbooks/_baselines/looks/home.txt", "looks"],
    ["README.md", ""],
    ["../../docs/guide.md", ""],
    ["api/one.test.js", ""],
    ["fixtures/teas.json", "mock"],
    ["api/shop.spec.js", EVERYTHING],
    ["fixtures/users.json", EVERYTHING],
    ["e2e/orders/first.json", EVERYTHING],
    ["public/faq.md", EVERYTHING],
    ["www/help.md", EVERYTHING],
    ["www/prices.json", EVERYTHING],
    ["playbooks/_seed.csv", EVERYTHING],
    ["server.py", EVERYTHING],
    ["../../package-lock.json", EVERYTHING],
    ["snapref.config.mjs", EVERYTHING],
    ["settings.mjs", EVERYTHING],
  ])("a change in %s selects: %s", async (name, expected) => {
    expect(await app.chosen(grown(name))).toBe(expected);
  });

  test("a new test runs, and so does one that cannot be loaded", async () => {
    const added = {
      "playbooks/new.yaml": opening("- include: _new.yaml"),
      "playbooks/_new.yaml": "steps:\n- reload\n",
    };
    expect(await app.chosen(added)).toBe("new");
    expect(await app.chosen({ "playbooks/_steps.yaml": null })).toBe("fragment.yaml");
    expect(await app.chosen({ "playbooks/one.yaml": null })).toBe("");
    expect(await app.chosen({ "notes.txt": "untracked" })).toBe(EVERYTHING);
  });

  test.each([
    ['import.meta.glob("./posts/*.md")', EVERYTHING],
    ['glob("posts/*.{txt,md}")', EVERYTHING],
    ["fetch(`/help/${slug}.md`)", EVERYTHING],
    ['read(slug + ".md")', EVERYTHING],
    ['require.context("./posts", true, /\\.md$/)', EVERYTHING],
    ['types = { ".md": "text/markdown" }; theme.md', ""],
  ])("beside a program with %s, Markdown selects: %s", async (code, expected) => {
    const changed = { map: { "api/pages.js": [] } };
    expect(await app.chosen({ "api/pages.js": code, "posts/new.md": "New\n" }, { changed })).toBe(expected);
  });

  test("a test's file that the server's command names runs everything", async () => {
    const webServer = { command: "node api --seed playbooks/_rows.csv", url: "http://127.0.0.1:1" };
    expect(await app.chosen(grown("playbooks/_rows.csv"), { webServer })).toBe(EVERYTHING);
  });

  test("the config's rules say more", async () => {
    const chosen = (changed: object) =>
      app.chosen({ ...grown("server.py"), ...grown("../../package-lock.json") }, { changed });
    expect(await chosen({ ignore: ["*.py", "../../*.json"] })).toBe("");
    expect(await chosen({ ignore: ["*.py", "*.json"] })).toBe(EVERYTHING);
    expect(await chosen({ ignore: "**/*.json", map: { "server.py": ["tag:first", "playbooks/t*.yaml"] } })).toBe(
      "one table [Home] two",
    );
    expect(await chosen({ ignore: "**/*.json", map: { "server.py": "playbooks/misspelt.yaml" } })).toBe(EVERYTHING);
  });

  test("the record holds no secret", () => {
    const text = fs.readFileSync(path.join(app.cwd, recordsOf(app.cwd)[0]!), "utf8");
    expect(text).toContain("/[redacted].js");
    expect(text).not.toContain(SECRET);
  });

  test("a record that is damaged, or from a later release, is not used", async () => {
    const [name = ""] = recordsOf(app.cwd);
    for (const [change, why] of [
      [['"ran":[', '"ran":[0,'], "is damaged"],
      ["{", "is damaged"],
      [['"version":1', '"version":2'], "a newer snapref"],
    ] as [Edits[string], string][])
      expect((await app.selection({ [name]: change })).notices?.[0]).toMatch(new RegExp(`every test.*${why}`));
  });

  test("a new source that only a later record knows may reach the tests of an earlier one", async () => {
    const { format: _, version: __, checksum: ___, ...earlier } = readJson(app.cwd, recordsOf(app.cwd)[0]!);
    const sources = { "apps/[shop]/www/new.js": earlier.sources["apps/[shop]/www/code.js"] };
    const later: ImpactRecord = { ...earlier, tests: [], sources, recorded_at: new Date().toISOString() };
    const { notices } = await app.selection({ ".snapref/impact/later.json": recordText(later), "www/new.js": CODE });
    expect(notices).toEqual(["--changed runs every test, because www/new.js is newer than the record"]);
  });

  test("--list gives the reasons, and a path after the flag is no revision", async () => {
    const undo = app.edit(IN_ONE!);
    const listed = await app.run("--list", "--changed", "playbooks/one.yaml", "playbooks/two.yaml").finally(undo);
    expect(listed.stdout).toContain("playbooks/one.yaml  one  [first]  ← ran one in www/code.js, which changed\n");
    expect(listed.stdout).toContain("selected 1 of 2 tests, and left out 1");
  });

  test.each(["nowhere", "--output=x"])("the revision %s is refused", async (changed) => {
    await expect(app.selection({}, { changed })).rejects.toThrow(`git knows no commit "${changed}"`);
  });

  test("with nothing selected, the run writes its reports and passes", async () => {
    const { code, stdout } = await app.run("--changed", "--reporter", "junit");
    expect([code, readJson(app.cwd, "snapref-results/report.json").tests]).toEqual([0, []]);
    expect(stdout).toContain("selected 0 of 10 tests, and left out 10");
    expect(fs.existsSync(path.join(app.cwd, "snapref-results/junit.xml"))).toBe(true);
  });

  test("a file that git was told to overlook is still compared", async () => {
    app.git("update-index", "--assume-unchanged", "apps/[shop]/server.py");
    const chosen = await app.chosen(grown("server.py"));
    app.git("update-index", "--no-assume-unchanged", "apps/[shop]/server.py");
    expect(chosen).toBe(EVERYTHING);
  });
});

test("records of shards and of a dirty tree add up, also in other clones", async () => {
  const app = repository({ ...SITE, ".gitignore": "snapref-results\n" });
  app.edit({ "server.py": ["API", "new API"] });
  await Promise.all(
    [1, 2].map((index) => app.run("--record-impact", "--shard", `${index}/2`, "--output", `shards/${index}`)),
  );
  expect(await app.chosen(IN_ONE)).toBe("one");
  expect(await app.chosen({ "server.py": SITE["server.py"] })).toBe(EVERYTHING);
  expect([await app.chosen(IN_TWO, { shard: "1/2" }), await app.chosen(IN_TWO, { shard: "2/2" })]).toEqual(["", "two"]);

  fs.rmSync(path.join(app.cwd, ".snapref"), { recursive: true });
  await snapref(["merge", "shards"], { cwd: app.cwd });
  fs.rmSync(path.join(app.cwd, "shards"), { recursive: true });
  app.commit();
  expect(await app.chosen(IN_TWO)).toBe("two");

  const [shallow, worktree] = [project(), path.join(project(), "tree")];
  app.edit(IN_TWO!);
  app.commit();
  app.edit(IN_ONE!);
  app.commit();
  app.git("clone", "--depth=1", `file://${app.top}`, shallow);
  app.git("worktree", "add", worktree, "HEAD~1");
  for (const cwd of [shallow, worktree])
    fs.cpSync(path.join(app.cwd, ".snapref"), path.join(cwd, ".snapref"), { recursive: true });
  expect((await app.selection({}, { cwd: shallow })).notices?.[0]).toMatch(/selected 2 of 2 .* is not in this clone/);
  expect(await app.chosen({}, { cwd: worktree })).toBe("two");
  expect(await app.chosen({}, { cwd: worktree, changed: "main" })).toBe("one two");
});

test.runIf(FULL)("a later record replaces an earlier one, test by test", async () => {
  const app = repository({ ...SITE, ".gitignore": "snapref-results\n" });
  app.edit({ "server.py": ["API", "new API"] });
  app.commit();
  await app.run("--record-impact");

  // Only one test is recorded again, after a commit that breaks the other.
  app.edit(IN_TWO!);
  app.commit();
  await app.run("--record-impact", "--grep", "one");
  expect(recordsOf(app.cwd)).toHaveLength(2);
  expect(await app.chosen()).toBe("two");
  expect(await app.chosen({}, { grep: "one", changed: "HEAD~2" })).toBe(EVERYTHING);

  expect((await app.run("--record-impact")).code).toBe(1);
  expect(recordsOf(app.cwd)).toHaveLength(1);
  expect([...(await app.selection({}, { output: "elsewhere" })).reasons!.values()]).toEqual([
    "did not pass when it was recorded",
  ]);
});

test.runIf(FULL)(
  "a test that failed in the last run is selected, and so is one that was recorded on a stale build",
  async () => {
    const map = { version: 3, sources: ["../src/old.js"], sourcesContent: ["old()"], names: [], mappings: "AAAA" };
    const app = repository({
      ...SITE,
      "src/old.js": "mended()",
      "www/old.html": "<script src=old.min.js></script>",
      "www/old.min.js": `0\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`,
      "playbooks/stale.yaml": "steps:\n- navigate: /old.html\n",
      "playbooks/_good.yaml": "steps:\n- wait_text: Home\n",
      "playbooks/moody.yaml": opening("- include: _${mood}.yaml", "vars: { mood: good }\n"),
    });
    expect((await app.run("--record-impact")).stdout).toContain("built from another version of src/old.js");
    expect(await app.chosen()).toBe("stale");
    expect((await app.run("playbooks/moody.yaml", "--var", "mood=bad")).code).toBe(1);
    expect(await app.chosen()).toBe("moody stale");
  },
);

test("in a folder that git ignores, everything runs", async () => {
  const app = repository({ ...SITE, "../.gitignore": "hidden\n" }, "hidden");
  expect((await app.selection()).notices).toEqual([
    "--changed runs every test, because git ignores the project's folder",
  ]);
});

test.runIf(FULL)("without git, everything runs and nothing is recorded", async () => {
  const { code, stdout } = await snapref(["run", "--changed", "--record-impact"], { cwd: project(SITE) });
  expect(stdout).toMatch(/runs every test, because git failed: not a git repository[^]*recorded nothing[^]*2 passed/);
  expect(code).toBe(0);
});
