import type { Command } from "commander";
import { mergeRuns } from "../../runner/index.ts";
import { exitSoon } from "../interrupts.ts";
import { printJson } from "../output.ts";
import { addRunFlags } from "../options/run.ts";

export function define(command: Command): void {
  command.argument("<folders...>", "the shards' output folders, or a folder that holds them");
  const readFlags = addRunFlags(command, ["output", "reporter", "failOnWarning"]);
  command.action(async (folders: string[], { json }: { json?: boolean }) => {
    const { exitCode, report } = await mergeRuns(folders, { ...readFlags(), quiet: json }).finally(exitSoon);
    if (json) printJson(report);
    process.exitCode = exitCode;
  });
}
