import type { Command } from "commander";
import { BUTTONS, checkBrowser, resolveRuntime } from "../../browser/index.ts";
import { exitSoon } from "../interrupts.ts";
import { EXIT, printJson, printWarning } from "../output.ts";
import { type BrowserFlags, readBrowserChoice } from "../options/browser-choice.ts";
import { configOption } from "../options/config.ts";
import { browserOption, runtimeOption } from "../options/runtime.ts";
import { logged } from "../session-command.ts";

export function define(command: Command): void {
  command
    .description("Prove that a click lands on a late-rendered, a shadow and a framed button")
    .addOption(configOption())
    .addOption(browserOption())
    .addOption(runtimeOption())
    .action((flags: BrowserFlags) =>
      logged("self-test", {}, async () => {
        const choice = await readBrowserChoice(flags);
        const { kind, path } = await resolveRuntime(choice);
        const { version, warnings, clicked, error, launchMs, checkMs } = await checkBrowser(path, choice);
        warnings.forEach(printWarning);
        printJson({
          ok: error === undefined,
          schema: "snapref.self-test.v1",
          runtime_kind: kind,
          browser: choice.browser ?? "chromium",
          runtime_version: version,
          clicked: Object.fromEntries(BUTTONS.map((name) => [name.toLowerCase(), clicked.includes(name)])),
          duration_ms: Math.round(launchMs + checkMs),
          error,
        });
        if (error !== undefined) process.exitCode = EXIT.failed;
      }).finally(exitSoon),
    );
}
