import type { Command } from "commander";
import { readBrowserChoice } from "../options/browser-choice.ts";
import { runtimeOption } from "../options/runtime.ts";
import { EXIT, printJson } from "../output.ts";

function printReceipt(receipt: { ok: boolean }): void {
  printJson(receipt);
  if (!receipt.ok) process.exitCode = EXIT.failed;
}

export function define(command: Command): void {
  command
    .command("mcp-policy")
    .description("Show what the MCP server allows, refuses and audits; starts no browser")
    .action(async () => printReceipt(await (await import("../../agent/index.ts")).mcpPolicyDemo()));
  command
    .command("ref-integrity")
    .description("Show that a ref acts on its own element, and is refused once it is stale")
    .addOption(runtimeOption())
    .action(async ({ runtime }: { runtime?: string }) =>
      printReceipt(await (await import("../../sdk/index.ts")).demoRefIntegrity(await readBrowserChoice({ runtime }))),
    );
}
