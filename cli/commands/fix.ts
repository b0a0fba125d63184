import type { Command } from "commander";
import { loadProject } from "../../project/index.ts";
import { colorsFor, printable, type TestInfo } from "../../reporters/index.ts";
import { fixTests, fixText, TestBed, withWarmPool } from "../../runner/index.ts";
import { exitSoon, listenForInterrupts } from "../interrupts.ts";
import { addRunFlags } from "../options/run.ts";
import { EXIT, printJson, printNotice } from "../output.ts";

export function define(command: Command): void {
  command.argument("[paths...]", "only the failures in these playbooks or folders");
  command.option("--apply", "write the repairs into the files");
  const readFlags = addRunFlags(command, [
    "baseUrl",
    "output",
    "vars",
    "timeoutScale",
    "project",
    "grep",
    "tag",
    "workers",
    "browser",
    "runtime",
    "connect",
    "headful",
  ]);
  command.addHelpText(
    "after",
    "\nA replay runs the whole test again, so it repeats the test's effects on the application.",
  );
  command.action(async (paths: string[], { apply, json }: { apply?: boolean; json?: boolean }) => {
    const options = { ...readFlags(), paths, signal: listenForInterrupts() };
    process.exitCode = await withWarmPool(options, async (pool, stop) => {
      const bed = new TestBed(await loadProject(options), pool);
      const onReplay = ({ id }: TestInfo): void => printNotice(`replaying ${printable(id)}, which repeats its effects`);
      try {
        const result = await fixTests(bed, { apply, onReplay }, stop);
        if (json) printJson({ ...result, changes: undefined });
        else process.stdout.write(fixText(result, { colors: colorsFor(process.stdout) }));
        if (result.errors.some(({ environment }) => environment)) return EXIT.environment;
        return result.ok ? EXIT.ok : EXIT.failed;
      } catch (thrown) {
        if (!stop.reason) throw thrown;
        printNotice("interrupted, and nothing was written");
        return EXIT.interrupted;
      } finally {
        await bed.application.close();
      }
    }).finally(exitSoon);
  });
}
