import type { Command } from "commander";
import { count } from "../../base/index.ts";
import { describeWarning } from "../../dsl/index.ts";
import { colorsFor, formatErrors } from "../../reporters/index.ts";
import { checkPlaybooks } from "../../runner/index.ts";
import { exitSoon } from "../interrupts.ts";
import { addRunFlags } from "../options/run.ts";
import { EXIT, printJson, printLine, printWarning } from "../output.ts";

export function define(command: Command): void {
  command.argument("[paths...]", "playbooks, or folders of them (default: playbooks)");
  const readFlags = addRunFlags(command, ["failOnWarning"]);
  command.action(async (paths: string[], { json }: { json?: boolean }) => {
    const result = await checkPlaybooks({ ...readFlags(), paths }).finally(exitSoon);
    const { ok, files, tests, invalid, errors, warnings } = result;
    process.exitCode = ok ? EXIT.ok : invalid > 0 ? EXIT.usage : EXIT.failed;
    if (json) return printJson(result);
    for (const warning of warnings) printWarning(describeWarning(warning, process.cwd()));
    if (invalid > 0) {
      process.stderr.write(formatErrors(errors, process.cwd(), colorsFor(process.stderr)));
      return printLine(`\n${count(errors.length, "error")} in ${invalid} of ${count(files, "file")}.`);
    }
    const doubts = warnings.length > 0 ? `, but ${count(warnings.length, "warning")}` : "";
    const why = ok ? "" : ", and --fail-on-warning is set";
    printLine(`No errors in ${count(files, "file")} (${count(tests, "test")})${doubts}${why}.`);
  });
}
