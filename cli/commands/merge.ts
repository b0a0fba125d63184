import type { Command } from "commander";
import { mergeRuns } from "../../runner/merge.ts";
import { exitSoon } from "../interrupts.ts";
import { addRunFlags } from "../run-options.ts";

export function define(command: Command): void {
  command.argument("<folders...>", "the shards' output folders");
  const readFlags = addRunFlags(command, ["output", "reporter"]);
  command.action(async (folders: string[]) => {
    process.exitCode = (await mergeRuns(folders, readFlags()).finally(exitSoon)).exitCode;
  });
}
