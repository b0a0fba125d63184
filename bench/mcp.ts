// An agent's loop over MCP, beside Playwright MCP: take a snapshot of a long table, then click one of its refs.
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { resolveRuntime } from "../browser/runtimes/resolve.ts";
import { medianOf, scratch, SNAPREF, timed, type Figure } from "./measure.ts";
import { peerModules, PLAYWRIGHT_MCP } from "./peers.ts";

const CONTROLS = 1000;

async function loop(
  url: string,
  args: string[],
  snapshotArguments: Record<string, unknown>,
): Promise<{ ms: number; bytes: number }> {
  const client = new Client({ name: "bench", version: "1" });
  const env = process.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: scratch(), env, stderr: "ignore" }),
  );
  const call = async (tool: string, values: Record<string, unknown>): Promise<string> => {
    const { content, isError } = await client.callTool({ name: `browser_${tool}`, arguments: values });
    const text = (content as { text?: string }[]).map((part) => part.text).join("\n");
    if (isError) throw new Error(`${tool} failed: ${text}`);
    return text;
  };
  try {
    await call("navigate", { url });
    let snapshot = "";
    const ms = await medianOf(7, async (row) => {
      const time = await timed(async () => {
        snapshot = await call("snapshot", snapshotArguments);
        await call("click", { target: [...snapshot.matchAll(/button "Pay".*?\[(?:ref=)?([\w:-]*e\d+)\]/g)][row]?.[1] });
      });
      if (!(await call("snapshot", snapshotArguments)).includes(`paid ${row}`)) throw new Error("the click missed");
      return time;
    });
    return { ms, bytes: Buffer.byteLength(snapshot) };
  } finally {
    await client.close();
  }
}

export async function mcp(origin: string): Promise<Figure[]> {
  const url = `${origin}/table/${CONTROLS}`;
  const peer = path.join(peerModules(PLAYWRIGHT_MCP), "@playwright/mcp/cli.js");
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const theirs = await loop(
    url,
    [peer, "--headless", "--isolated", ...sandbox, "--executable-path", (await resolveRuntime({})).path],
    {},
  );
  const ours = await loop(url, [SNAPREF, "mcp", "--allow-drive"], { max: CONTROLS });
  const speed = `${Math.round(ours.ms)} ms, Playwright MCP ${Math.round(theirs.ms)} ms: ${(theirs.ms / ours.ms).toFixed(1)}x`;
  return [
    {
      name: "MCP snapshot and click, 1,000 controls",
      result: `${speed}, with ${Math.round((100 * ours.bytes) / theirs.bytes)}% of its bytes`,
    },
  ];
}
