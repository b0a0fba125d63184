import type { Command } from "commander";
import { BUTTONS, checkBrowser } from "../../browser/runtimes/acceptance.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { EXIT, printJson } from "../output.ts";
import { runtimeOption } from "../options/runtime.ts";
import { logged } from "../session-command.ts";

export function define(command: Command): void {
  command
    .description("Prove that a click lands on a late-rendered, a shadow and a framed button")
    .addOption(runtimeOption())
    .action((options: { runtime?: string }) =>
      logged("self-test", {}, async () => {
        const { kind, path } = await resolveRuntime(options);
        const { version, clicked, error, launchMs, checkMs } = await checkBrowser(path);
        printJson({
          ok: error === undefined,
          schema: "snapref.self-test.v1",
          runtime_kind: kind,
          runtime_version: version,
          clicked: Object.fromEntries(BUTTONS.map((name) => [name.toLowerCase(), clicked.includes(name)])),
          duration_ms: Math.round(launchMs + checkMs),
          error,
        });
        if (error !== undefined) process.exitCode = EXIT.failed;
      }),
    );
}
