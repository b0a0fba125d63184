import fs from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { project, readJson, snapref } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";

const init = async (cwd: string) => JSON.parse((await snapref(["init", "--agent", "--json"], { cwd })).stdout);

test("a new project gets settings that work, and a skill that names only real tools", async () => {
  const cwd = project();
  expect((await init(cwd)).written).toEqual(
    expect.arrayContaining(["playbooks/first.yaml", ".mcp.json", ".claude/skills/snapref/SKILL.md"]),
  );
  const { command, args } = readJson(cwd, ".mcp.json").mcpServers.snapref;
  expect([command, ...args.slice(0, 3)]).toEqual(["npx", "--no", "snapref", "mcp"]);
  const { client, use } = await connectMcp(args.slice(3), { cwd });
  expect(await use("test_run")).toContain("1 passed");
  const named = fs
    .readFileSync(path.join(cwd, ".claude/skills/snapref/SKILL.md"), "utf8")
    .match(/\b(test|browser)_\w+/g);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named!));
});

test("a project's own settings keep their servers, comments and line ends", async () => {
  const theirs = '\ufeff{\r\n\t// Ours.\r\n\t"servers": {\r\n\t\t"db": { "command": "db" },\r\n\t},\r\n}\r\n';
  const cwd = project({
    "snapref.config.mjs": `export default { baseUrl: "https://ada:hunter2@staging.example/shop" }`,
    ".vscode/mcp.json": theirs,
    ".cursor/mcp.json": "",
    ".mcp.json": '{"mcpServers": {"snapref": {"command": "mine"}}}',
  });
  expect(await init(cwd)).toEqual({
    written: [".cursor/mcp.json", ".vscode/mcp.json", ".claude/skills/snapref/SKILL.md"],
    kept: [".mcp.json"],
  });
  const text = fs.readFileSync(path.join(cwd, ".vscode/mcp.json"), "utf8");
  expect(text).toContain("\t// Ours.\r\n");
  expect(text).not.toMatch(/[^\r]\n|hunter2/);
  expect(parse(text).servers).toEqual({
    db: { command: "db" },
    snapref: expect.objectContaining({ args: expect.arrayContaining(["localhost,127.0.0.1,https://staging.example"]) }),
  });
  expect((await init(cwd)).written).toEqual([]);
});

test.skipIf(process.platform === "win32")("linked settings stay linked, and private ones private", async () => {
  const cwd = project({ "snapref.config.mjs": "export default {}", "shared.json": "{}" });
  const shared = path.join(cwd, "shared.json");
  fs.chmodSync(shared, 0o600);
  fs.symlinkSync(shared, path.join(cwd, ".mcp.json"));
  await init(cwd);
  expect(Object.keys(readJson(cwd, "shared.json").mcpServers)).toEqual(["snapref"]);
  expect(fs.statSync(path.join(cwd, ".mcp.json")).mode & 0o777).toBe(0o600);
});

test("settings that cannot be read are refused with their place, and nothing is written", async () => {
  const cwd = project({ ".vscode/mcp.json": '{\n  "servers": {\n    "db" 1\n  }\n}' });
  const { code, stderr } = await snapref(["init", "--agent"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/mcp\.json:3:10/)]);
  expect(fs.readdirSync(cwd)).toEqual([".vscode"]);
});
