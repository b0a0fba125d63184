import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { SnaprefError } from "../../base/errors.ts";
import { DEFAULT_LIMITS } from "../../base/limits.ts";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { FLAGS } from "../../project/config/flags.ts";
import { loadProject } from "../../project/config/project.ts";
import { project, snapref } from "../support/cli.ts";

const load = (source: string | Uint8Array, name = "snapref.config.ts") =>
  loadProject({ cwd: project({ [name]: source }) });

test.each([
  ["snapref.config.ts", `const retries: number = 2;\nexport default { retries };`],
  ["snapref.config.mts", `export default await Promise.resolve({ retries: 2 });`],
  ["snapref.config.js", `module.exports = { retries: 2 };`],
  ["snapref.config.mjs", `import { defineConfig } from "snapref";\nexport default defineConfig({ retries: 2 });`],
  ["snapref.config.ts", Buffer.from(`\ufeffexport default {\r\n  retries: 2,\r\n};`, "utf16le")],
])("%s loads where the package is not installed", async (name, source) => {
  expect((await load(source, name)).retries).toBe(2);
});

test.each([
  [`// retrys: none\n  retrys: 1`, `3:3 "retrys" is not a key of the config: did you mean retries?`],
  [`workers: "4"`, `2:3 workers must be a whole number, not "4"`],
  [`webServer: { command: "x" }`, "2:3 webServer: the key url is missing"],
  [`webServer: { folder: "x",\n timeout: "1s" }`, "3:2 webServer.timeout: it does not go with folder"],
  [`vars: { a: [() => 1] }`, "2:11 vars.a: a list is not made of texts"],
  [`webServer: {\n comand: "x", url: "http://a" }`, `3:2 "comand" is not a key of webServer: did you mean command?`],
  [`reporter: ["junit", "htm"]`, `2:3 reporter[1]: "htm" is not a reporter: did you mean html?`],
  [`logins: { a: { playbook: "a", maxAge: "8" } }`, "2:33 logins.a.maxAge: the duration 8 has no unit"],
  [
    `emulate: {\n colour_scheme: "dark" }`,
    `3:2 emulate.colour_scheme: "colour_scheme" is not a key of emulate: did you mean color_scheme?`,
  ],
  [`limits: { maxRow: 5 }`, `2:13 "maxRow" is not a key of limits: did you mean maxRows?`],
  [
    `quarantine: [{ test: "a", reason: "r", until: "2030-01-01" },\n{ test: "b", reason: "r", until: "2030-02-30" }]`,
    `3:27 quarantine[1].until: "2030-02-30" is not a date`,
  ],
  [`retries: 1 2`, "2:14 cannot load snapref.config.ts"],
  [`retries: nowhere.count`, "2:3 cannot load snapref.config.ts: nowhere is not defined"],
])("a config with %s is refused with its place", async (entry, expected) => {
  const { message, details } = await load(`export default {\n  ${entry}\n};`).then(
    () => new SnaprefError("internal", "it was accepted"),
    (error: SnaprefError) => error,
  );
  expect(`${details.position?.line}:${details.position?.column} ${message}: ${details.hint}`).toContain(expected);
});

test("a key that is undefined, as from an unset variable, counts as absent", async () => {
  const unset = `export default { retries: undefined, later: undefined, webServer: { command: "x", url: "http://a", env: { A: undefined }, folder: undefined } };`;
  expect((await load(unset)).webServer).toMatchObject([{ command: "x" }]);
});

test("a config without a default export is refused", async () => {
  await expect(load("export const retries = 1;")).rejects.toThrow("has no default export");
});

test("the config is found from a folder below, its paths start beside it, and options win", async () => {
  const root = project({
    "package.json": "{}",
    "ports.ts": "export const port = 4000;",
    "snapref.config.ts": `import { port } from "./ports.ts";
      export default { output: "results", retries: 3, workers: 2, reporter: "junit", webServer: { folder: "site", port } };`,
    "below/notes.md": "",
  });
  const cwd = path.join(root, "below");
  expect(await loadProject({ cwd, retries: 0, workers: undefined, reporter: "html", paths: "x.yaml" })).toMatchObject({
    output: path.join(root, "results"),
    paths: [path.join(cwd, "x.yaml")],
    configFiles: ["snapref.config.ts", "ports.ts"].map((name) => path.join(root, name)),
    webServer: [{ folder: path.join(root, "site"), port: 4000 }],
    retries: 0,
    workers: 2,
    reporter: ["junit", "html"],
  });
  expect((await loadProject({ cwd, baseUrl: "https://staging.test" })).webServer).toEqual([]);
});

test.each([
  [["--workers", "0"], "--workers must be at least 1, not 0"],
  [["--base-url", "localhost:3000"], `--base-url: "localhost:3000" is not a URL that starts with http://`],
  [["--grep", "pay ("], `"pay (" is not a regular expression`],
  [["--var", "hunter2"], "--var needs a name and a value"],
])("run %j is bad usage", async (flags, message) => {
  const { code, stderr } = await snapref(["run", ...flags], { cwd: project() });
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});

test("the manual has every flag, with its key, and every limit", () => {
  const page = (name: string) => fs.readFileSync(path.join(PACKAGE_ROOT, "docs/reference", name), "utf8");
  const rows = Object.entries(FLAGS).map(([key, { usage }]) => `| \`${usage}\` | \`${key}\` |`);
  const running = page("running.md").replace(/ +/g, " ");
  expect(rows.filter((row) => !running.includes(row))).toEqual([]);
  expect(Object.keys(DEFAULT_LIMITS).filter((name) => !page("configuration.md").includes(`\`${name}\``))).toEqual([]);
});
