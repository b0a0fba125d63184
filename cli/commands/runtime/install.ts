import { EnvironmentError } from "../../../base/index.ts";
import {
  type InstalledRuntime,
  installMissingLibraries,
  pinOf,
  pinTo,
  PRODUCTS,
  resolveRuntime,
  type RuntimeKind,
  satisfies,
  whySandboxIsOff,
} from "../../../browser/index.ts";
import type { BrowserChoice } from "../../../project/index.ts";
import type { BrowserFlags } from "../../options/browser-choice.ts";
import { printJson, printLine, printWarning } from "../../output.ts";
import { facts, kindNamed, title } from "./naming.ts";

interface InstallFlags extends BrowserFlags {
  channel?: string;
  version?: string;
  ifMissing?: boolean;
  withDeps?: boolean;
}

/** A version or a channel is of one browser, and JSON tells of one. */
export async function installAll(flags: InstallFlags, choice: BrowserChoice, other?: BrowserChoice): Promise<void> {
  await install(flags, choice);
  if (other && !(flags.version ?? flags.channel ?? flags.json)) await install(flags, other);
}

async function install(flags: InstallFlags, choice: BrowserChoice): Promise<void> {
  const runsWith = pinOf(choice);
  const { browser = "chromium" } = choice;
  const asked = flags.version ? pinTo(flags.version, "--version", browser) : undefined;
  const present = flags.ifMissing ? await resolveRuntime(choice, asked).catch(() => undefined) : undefined;
  if (present) {
    // A browser that was restored from a cache may be on a machine that lacks its libraries.
    if (flags.withDeps && present.managed) installMissingLibraries(present.path);
    return flags.json ? printJson({ ...present, installed: false }) : undefined;
  }

  const { installRuntime } = await import("../../../browser/index.ts");
  const report = (progress: string): void => void process.stderr.write(`${progress}\n`);
  const { channel = "stable", withDeps } = flags;
  const pin = asked ?? (flags.channel ? undefined : runsWith);
  const installKind = async (kind: RuntimeKind): Promise<InstalledRuntime> => {
    const checked = await installRuntime({ ...choice, kind, channel, pin, withDeps, report });
    checked.warnings.forEach(printWarning);
    return checked.runtime;
  };
  const named = choice.runtime === "firefox" ? undefined : kindNamed(choice.runtime);
  const chosen = browser === "firefox" ? browser : (named ?? (choice.headful ? "chrome-for-testing" : undefined));
  let runtime = await installKind(chosen ?? "headless-shell");
  if (!chosen && !runtime.manifest.acceptance?.passed) {
    report(`${title(runtime)} failed its acceptance check, so the full browser is installed too`);
    runtime = await installKind("chrome-for-testing");
  }
  const failure = runtime.manifest.acceptance?.error;
  if (failure) {
    throw new EnvironmentError(
      `${title(runtime)} is installed but failed its acceptance check: ${failure}`,
      "try another --version or --runtime; `snapref runtime benchmark` repeats the check",
    );
  }
  if (runsWith && !satisfies(runtime.manifest.version, runsWith))
    printWarning(
      `runs here will not use it, because ${runsWith.setting} asks for ${PRODUCTS[browser].title} ${runsWith.version}`,
    );
  if (flags.json) return printJson({ ...facts(runtime), installed: true });
  printLine(`Installed ${title(runtime)} at ${runtime.path}`);
  const sandboxOff = whySandboxIsOff(choice);
  if (sandboxOff && browser === "chromium") report(`Its sandbox is off, because ${sandboxOff}.`);
}
