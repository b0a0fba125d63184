import type { Command } from "commander";
import { installedRuntimes, resolveRuntime } from "../../browser/index.ts";
import { initProject } from "../../project/index.ts";
import { exitSoon } from "../interrupts.ts";
import { readBrowserChoice } from "../options/browser-choice.ts";
import { printJson, printLine } from "../output.ts";

export function define(command: Command): void {
  command.action(async ({ json }: { json?: boolean }) => {
    const result = initProject(process.cwd());
    if (json) return printJson(result);
    for (const name of result.written) printLine(`  wrote  ${name}`);
    for (const name of result.kept) printLine(`  kept   ${name}`);
    printLine(`\nNext: ${await stepBeforeRun().catch(() => "snapref doctor, then ")}snapref run`);
    exitSoon();
  });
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
