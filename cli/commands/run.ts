import type { Command } from "commander";
import type { RunOptions } from "../../project/index.ts";
import { withWarmPool } from "../../runner/index.ts";
import { exitSoon, listenForInterrupts } from "../interrupts.ts";
import { optimiseLater } from "../optimise-later.ts";
import { printJson } from "../output.ts";
import { addRunFlags, ALL_FLAGS } from "../options/run.ts";

async function runCommand(options: RunOptions, json: boolean): Promise<number> {
  const list = async (): Promise<number> => (await import("../list-tests.ts")).listTests(options, json);
  if (options.list) return list();
  return withWarmPool({ ...options, signal: listenForInterrupts() }, async (pool, stop) => {
    const { openTestBed, runOnce } = await import("../../runner/index.ts");
    const bed = await openTestBed({ ...options, quiet: json && !options.watch }, pool);
    if (bed.project.list) return list();
    optimiseLater();
    if (bed.project.watch) return (await import("../../runner/index.ts")).watchTests(bed, stop);
    const { exitCode, report } = await runOnce(bed, stop);
    if (json) printJson(report);
    return exitCode;
  });
}

export function define(command: Command, fixed: RunOptions = {}): void {
  command.argument("[paths...]", "playbooks, or folders of them (default: playbooks)");
  const readFlags = addRunFlags(
    command,
    ALL_FLAGS.filter((name) => !(name in fixed)),
  );
  command.action(async (paths: string[], { json = false }: { json?: boolean }) => {
    // In `--bail playbooks/cart.yaml` the word after the flag is no count.
    const bail: unknown = command.getOptionValue("bail");
    if (typeof bail === "string") {
      paths.push(bail);
      command.setOptionValue("bail", true);
    }
    const changed: unknown = command.getOptionValue("changed");
    if (typeof changed === "string" && (await (await import("../../runner/index.ts")).namesTests(changed))) {
      paths.push(changed);
      command.setOptionValue("changed", true);
    }
    let flags: RunOptions;
    try {
      flags = readFlags();
    } catch (thrown) {
      await (await import("../refused-run.ts")).noteRefusedRun(process.argv.slice(2));
      throw thrown;
    }
    process.exitCode = await runCommand({ ...flags, ...fixed, paths }, json).finally(exitSoon);
  });
}
