import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { afterAll } from "vitest";
import { builtFile } from "../../base/package.ts";
import type { CliOptions } from "./cli.ts";

const clients: Client[] = [];
afterAll(() => Promise.all(clients.map((client) => client.close())));

/** The official client on a real `snapref mcp`. `call` gives a result with its `text`; `use` requires success. */
export async function connectMcp(flags: string[], { cwd, env }: CliOptions = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [builtFile("snapref.js"), "mcp", ...flags],
    cwd,
    env: { ...process.env, ...env } as Record<string, string>,
    stderr: "pipe",
  });
  let stderr = "";
  transport.stderr!.on("data", (data: Buffer) => (stderr += data.toString()));
  const client = new Client({ name: "test", version: "1" });
  clients.push(client);
  const faults: Error[] = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  async function call(tool: string, args: Record<string, unknown> = {}, signal?: AbortSignal) {
    const request = { name: tool.startsWith("test_") ? tool : `browser_${tool}`, arguments: args };
    const result = (await client.callTool(request, undefined, { signal })) as CallToolResult;
    return { ...result, text: result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n") };
  }
  async function use(tool: string, args?: Record<string, unknown>) {
    const { isError, text } = await call(tool, args);
    if (isError) throw new Error(`${tool} failed: ${text}`);
    return text;
  }
  const audit = () => stderr.split("\n").flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []));
  return { client, pid: transport.pid!, call, use, audit, faults, stderr: () => stderr };
}

/** The refs of the snapshot lines that start with `start`, such as `button "Save"`. */
export const refsOf = (snapshot: string, start: string) =>
  snapshot.split("\n").flatMap((line) => (line.trimStart().startsWith(start) && /\[(sr-\S+)\]/.exec(line)?.[1]) || []);
