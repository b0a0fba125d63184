import type { Command } from "commander";
import { SnaprefError } from "../../base/errors.ts";
import { homePath } from "../../base/files/home.ts";
import { VERSION } from "../../base/package.ts";
import { launchBrowser } from "../../browser/launch/launch.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { exitCodeOf, printJson, printLine } from "../output.ts";
import { runtimeOption } from "../options/runtime.ts";
import { formatTable } from "../table.ts";

interface Options {
  runtime?: string;
  headful?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("Say which browser would be launched, and check that it starts")
    .addOption(runtimeOption())
    .option("--headful", "for a run with a window")
    .action(async (options: Options) => {
      try {
        await diagnose(options);
      } catch (thrown) {
        if (!options.json) throw thrown;
        const error = SnaprefError.from(thrown);
        printJson({ error: error.message, remediation: error.details.hint });
        process.exitCode = exitCodeOf(error);
      }
    });
}

async function diagnose(options: Options): Promise<void> {
  const { kind, managed, path } = await resolveRuntime(options);
  const browser = await launchBrowser({ executable: path, transport: "pipe", headful: options.headful });
  await browser.close();
  const { version } = browser;
  const sandbox = process.getuid?.() !== 0;
  if (options.json) return printJson({ resolved_runtime: kind, managed, path, version, sandbox, home: homePath() });
  const origin = kind === "custom" ? "from SNAPREF_CHROME" : managed ? "downloaded" : "the system's build";
  printLine(
    formatTable([
      ["Browser", `${kind} ${version} (${origin}); it starts`],
      ["Path", path],
      ["Sandbox", sandbox ? "on" : "off, because this is root"],
      ["Home", homePath()],
      ["snapref", `${VERSION} on Node ${process.versions.node}, ${process.platform} ${process.arch}`],
    ]),
  );
}
