import type { Command } from "commander";
import { listOf } from "../../base/index.ts";
import { installedRuntimes, resolveRuntime } from "../../browser/index.ts";
import { initProject } from "../../project/index.ts";
import { exitSoon } from "../interrupts.ts";
import { readBrowserChoice } from "../options/browser-choice.ts";
import { printJson, printLine } from "../output.ts";

interface Flags {
  agent?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .option("--agent", "also write MCP settings and a skill for a coding agent; with a config here, only those")
    .action((flags: Flags) => init(flags).finally(exitSoon));
}

async function init({ agent, json }: Flags): Promise<void> {
  const folder = process.cwd();
  const forAgent = agent ? await (await import("../../project/index.ts")).initAgent(folder) : undefined;
  const parts = [...(forAgent?.hasConfig ? [] : [initProject(folder)]), ...listOf(forAgent)];
  const [written, kept] = [parts.flatMap((part) => part.written), parts.flatMap((part) => part.kept)];
  if (json) return printJson({ written, kept });
  for (const name of written) printLine(`  wrote  ${name}`);
  for (const name of kept) printLine(`  kept   ${name}`);
  if (forAgent?.allowed) printLine(`\n${forAgent.allowed}`);
  const last = agent ? "start your agent in this folder, and ask it for a test" : "snapref run";
  printLine(`\nNext: ${await stepBeforeRun().catch(() => "snapref doctor, then ")}${last}`);
}

/** It throws where the config or the home cannot be read, which `doctor` explains. */
async function stepBeforeRun(): Promise<string> {
  const choice = await readBrowserChoice({});
  if (await resolveRuntime(choice).then(Boolean, () => false)) return "";
  const hasNeverStarted = installedRuntimes().some(({ manifest }) => !manifest.acceptance);
  return hasNeverStarted
    ? "snapref doctor, to see why the browser does not start, then "
    : "snapref runtime install, then ";
}
