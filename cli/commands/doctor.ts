import type { Command } from "commander";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { printJson } from "../output.ts";

export function define(command: Command): void {
  command.action(async () => {
    const { kind, managed, path, version } = await resolveRuntime();
    printJson({ resolved_runtime: kind, managed, path, version });
  });
}
