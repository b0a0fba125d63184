import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, expect, test } from "vitest";
import { builtFile } from "../../base/package.ts";
import { ownHome } from "../sessions/home.ts";
import { serve } from "../support/site.ts";
import { measuredPack } from "./probe.ts";

const site = await serve({ "/": "<h1>Desk</h1>" });
const { cwd, env } = ownHome({ "root/taken/notes.txt": "" });
const clients: Client[] = [];
afterAll(() => Promise.all(clients.map((client) => client.close())));

async function connect(...flags: string[]) {
  const client = new Client({ name: "test", version: "1" });
  clients.push(client);
  const args = [builtFile("snapref.js"), "mcp", ...flags];
  const where = { cwd: path.join(cwd, "root"), env, stderr: "ignore" } as const;
  await client.connect(new StdioClientTransport({ command: process.execPath, args, ...where }));
  const call = async (tool: string, given: Record<string, unknown>) => {
    const { content } = await client.callTool({ name: `browser_${tool}`, arguments: given });
    return (content as { text: string }[])[0]!.text;
  };
  return { client, call };
}

test("both tools are listed, and need their grants", async () => {
  const [none, drive] = await Promise.all([connect(), connect("--allow-drive", "--allow-origins", "shop.example")]);
  const { tools } = await none.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(["browser_shot", "browser_record"]));
  expect(JSON.stringify(tools).length).toBeLessThan(12_000);
  expect(await none.call("shot", {})).toContain("driving disabled");
  expect(await none.call("record", { action: "start" })).toContain("driving disabled");
  expect(await drive.call("shot", { output: "pack" })).toContain("host write disabled");
  expect(await drive.call("record", { action: "start", output: "pack" })).toContain("host write disabled");
  expect(await drive.call("shot", { url: site.origin })).toContain("origin not allowlisted");
});

test("a pack goes only into a new folder inside the root", async () => {
  const { call } = await connect("--allow-drive", "--allow-host-write");
  expect(await call("shot", { output: "../pack" })).toContain("outside root");
  expect(await call("shot", { output: "taken" })).toContain("never replaces");
  await call("shot", { output: "stills", url: site.origin });
  expect(measuredPack(path.join(cwd, "root/stills"))["framed/github-readme.png"]).toBe("1280x720");

  await call("act", { steps: [{ viewport: "320x200" }] });
  await call("record", { action: "start", output: "late", preset: ["raw"] });
  fs.mkdirSync(path.join(cwd, "root/late"));
  expect(await call("record", { action: "stop" })).toContain("never replaces");
  await call("record", { action: "stop", output: "film" });
  expect(measuredPack(path.join(cwd, "root/film"))["raw/recording.gif"]).toBe("320x200");
});
