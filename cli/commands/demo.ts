import type { Command } from "commander";
import { EXIT, printJson } from "../output.ts";

function printReceipt(receipt: { ok: boolean }): void {
  printJson(receipt);
  if (!receipt.ok) process.exitCode = EXIT.failed;
}

export function define(command: Command): void {
  command
    .command("mcp-policy")
    .description("Show what the MCP server allows, refuses and audits; starts no browser")
    .action(async () => printReceipt(await (await import("../../agent/mcp/policy-demo.ts")).mcpPolicyDemo()));
}
