import type { Command } from "commander";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { initProject } from "../../project/init.ts";
import { exitSoon } from "../interrupts.ts";
import { readBrowserChoice } from "../options/browser-choice.ts";
import { printJson, printLine } from "../output.ts";

export function define(command: Command): void {
  command.action(async ({ json }: { json?: boolean }) => {
    const result = initProject(process.cwd());
    if (json) return printJson(result);
    for (const name of result.written) printLine(`  wrote  ${name}`);
    for (const name of result.kept) printLine(`  kept   ${name}`);
    const hasBrowser = await readBrowserChoice({})
      .then((choice) => resolveRuntime(choice))
      .then(Boolean, () => false);
    printLine(`\nNext: ${hasBrowser ? "" : "snapref runtime install, then "}snapref run`);
    exitSoon();
  });
}
