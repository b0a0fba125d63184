import type { Command } from "commander";
import { count } from "../../base/text.ts";
import { formatErrors } from "../../reporters/terminal/error.ts";
import { checkPlaybooks } from "../../runner/plan/check.ts";
import { exitSoon } from "../interrupts.ts";
import { EXIT, printJson, printLine } from "../output.ts";
import { addRunFlags } from "../options/run.ts";

export function define(command: Command): void {
  command.argument("[paths...]", "playbooks, or folders of them (default: playbooks)");
  const readFlags = addRunFlags(command, []);
  command.action(async (paths: string[], { json }: { json?: boolean }) => {
    const result = await checkPlaybooks({ ...readFlags(), paths }).finally(exitSoon);
    const { files, tests, invalid, errors } = result;
    process.exitCode = invalid === 0 ? EXIT.ok : EXIT.usage;
    if (json) return printJson({ ok: invalid === 0, ...result });
    if (invalid === 0) return printLine(`No errors in ${count(files, "file")} (${count(tests, "test")}).`);
    process.stderr.write(formatErrors(errors, process.cwd(), process.stderr));
    printLine(`\n${count(errors.length, "error")} in ${invalid} of ${count(files, "file")}.`);
  });
}
