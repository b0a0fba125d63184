import { once } from "node:events";
import { expect, test } from "vitest";
import { openSession } from "../../index.ts";
import { host } from "../agent/embedding/host.ts";
import { ownHome } from "../sessions/home.ts";
import { project } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { serve } from "../support/site.ts";

const site = await serve({ "/": `<h1>Shop</h1><p>${"a".repeat(60)}!</p>` });
const DOUBTFUL = { assert_hidden: "spinner" };
const WARNING = /warning: .*no <spinner> tag/;
const {
  cwd,
  env,
  run: command,
} = ownHome({ "a.json": JSON.stringify({ steps: [{ navigate: site.origin }, DOUBTFUL] }) });

test("MCP gives warnings, and its tab outlives a target's slow pattern", async () => {
  const { call, use } = await connectMcp(["--allow-drive", "--allow-origins", site.origin], { cwd, env });
  expect(await use("act", { steps: [{ navigate: site.origin }, DOUBTFUL] })).toMatch(WARNING);
  const slow = await call("act", { steps: [{ text: "h1", when: { visible: "text /^(a+)+$/" }, timeout: "500ms" }] });
  expect(slow.text).toContain("regular expression");
  expect(await use("act", { steps: [{ text: "h1" }] })).toBe("Shop");
});

test("a host's tools give warnings", async () => {
  const run = host({ allowOrigins: [site.origin] }).run("a");
  await run.open(site.origin);
  expect(await run.act({ assert_text: "heading", contains: "" })).toContain("warning: contains is empty");
});

test("script run gives a warning with its place", async () => {
  const args = ["script", "run", "a.json", "--session", "warned", "--open", "--allow-drive"];
  const { code, stderr } = await command(...args);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/warning: a\.json:1:\d+: .*no <spinner> tag/)]);
});

test("the SDK emits a process warning, with secrets masked", async () => {
  const session = await openSession({ output: project(), secrets: ["spinner"] });
  await session.navigate(site.origin);
  const warned = once(process, "warning");
  await session.step(DOUBTFUL).finally(() => session.close());
  expect((await warned)[0]).toMatchObject({
    name: "SnaprefWarning",
    message: expect.stringContaining("no <[redacted]> tag"),
  });
});
