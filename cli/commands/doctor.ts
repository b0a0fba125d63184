import type { Command } from "commander";
import { homePath, SnaprefError, VERSION } from "../../base/index.ts";
import { pinOf, PRODUCTS, runsWithoutSandbox, whySandboxIsOff } from "../../browser/index.ts";
import { launchChosen } from "../../project/index.ts";
import { exitSoon } from "../interrupts.ts";
import { type BrowserFlags, readBrowserChoice } from "../options/browser-choice.ts";
import { configOption } from "../options/config.ts";
import { browserOption, runtimeOption } from "../options/runtime.ts";
import { exitCodeOf, printJson, printLine, printWarning } from "../output.ts";
import { formatTable } from "../table.ts";

export function define(command: Command): void {
  command
    .description("Say which browser would be launched, and check that it starts")
    .addOption(configOption())
    .addOption(browserOption())
    .addOption(runtimeOption())
    .option("--headful", "for a run with a window")
    .action(async (options: BrowserFlags) => {
      try {
        await diagnose(options);
      } catch (thrown) {
        if (!options.json) throw thrown;
        const error = SnaprefError.from(thrown);
        printJson({ error: error.message, remediation: error.details.hint });
        process.exitCode = exitCodeOf(error);
      } finally {
        exitSoon();
      }
    });
}

async function diagnose(options: BrowserFlags): Promise<void> {
  const choice = await readBrowserChoice(options);
  const browser = await launchChosen(choice);
  const { version, warnings, runtime } = browser;
  const { kind, managed, path } = runtime;
  const isChromium = browser.name === "chromium";
  const sandboxOff = isChromium
    ? (whySandboxIsOff(choice) ?? (runsWithoutSandbox(browser.pid) ? `${path} adds --no-sandbox` : undefined))
    : undefined;
  await browser.close();
  const pin = pinOf(choice);
  if (options.json) {
    const sandbox = isChromium && { sandbox: !sandboxOff, sandbox_off_because: sandboxOff };
    const found = { browser: browser.name, resolved_runtime: kind, managed, path, version, pinned: pin?.version };
    return printJson({ ...found, ...sandbox, home: homePath(), warnings });
  }
  const { variable } = PRODUCTS[browser.name];
  const origin = kind === "custom" ? `from ${variable}` : managed ? "downloaded" : "the system's build";
  const overruled = process.env[variable] && kind !== "custom" ? `, so ${variable} is not used` : "";
  printLine(
    formatTable([
      ["Browser", `${kind} ${version} (${origin}); it starts`],
      ["Path", path],
      ...(pin ? [["Pinned", `to ${pin.version} by ${pin.setting}${overruled}`]] : []),
      ...(isChromium ? [["Sandbox", sandboxOff ? `off, because ${sandboxOff}` : "on"]] : []),
      ["Home", homePath()],
      ["snapref", `${VERSION} on Node ${process.versions.node}, ${process.platform} ${process.arch}`],
    ]),
  );
  warnings.forEach(printWarning);
}
