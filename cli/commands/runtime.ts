import { type Command, InvalidArgumentError, Option } from "commander";
import { count, EnvironmentError, sizeOnDisk } from "../../base/index.ts";
import {
  fileState,
  type InstalledRuntime,
  installedRuntimes,
  installMissingLibraries,
  isBrowserVersion,
  pinOf,
  pinTo,
  PRODUCTS,
  removeRuntime,
  resolveRuntime,
  RUNTIME_KINDS,
  type RuntimeKind,
  satisfies,
  surplusRuntimes,
  VERSION_HINT,
  whySandboxIsOff,
} from "../../browser/index.ts";
import type { BrowserChoice } from "../../project/index.ts";
import { type BrowserFlags, withBrowserChoice } from "../options/browser-choice.ts";
import { configOption } from "../options/config.ts";
import { browserOption, installedKindOption } from "../options/runtime.ts";
import { wholeNumber } from "../options/values.ts";
import { EXIT, printJson, printLine, printWarning } from "../output.ts";
import { formatTable } from "../table.ts";

interface InstallFlags extends BrowserFlags {
  channel?: string;
  version?: string;
  ifMissing?: boolean;
  withDeps?: boolean;
}

export function define(command: Command): void {
  const subcommand = (name: string, description: string): Command =>
    command.command(name).description(description).addOption(configOption());
  subcommand("install", "Download a browser and check it")
    .addOption(browserOption())
    .addOption(installedKindOption("the kind to install; by default Headless Shell, or for Firefox, firefox"))
    .addOption(
      new Option("--channel <name>", "the release channel; by default the config's browserVersion, or stable").choices([
        "stable",
        "beta",
        "dev",
        "canary",
        "esr",
      ]),
    )
    .addOption(
      new Option("--version <version>", "a milestone or a full version").argParser(version).conflicts("channel"),
    )
    .option("--headful", "for runs with a window, which need the full browser")
    .option("--if-missing", "download nothing when a run already has its browser")
    .option("--with-deps", "allow apt: for missing libraries, and for Debian's build if the download is out of reach")
    .action(withBrowserChoice(installAll));
  subcommand("list", "List the installed browsers").action(withBrowserChoice(list));
  subcommand("verify", "Hash the browser in use and compare it with its manifest")
    .addOption(installedKindOption("verify the newest of this kind"))
    .option("--all", "verify every installed browser")
    .action(withBrowserChoice(verify));
  subcommand("prune", "Preview or remove older downloads")
    .addOption(installedKindOption("only this kind"))
    .option("--keep <n>", "how many of each kind to keep, beside the pinned one", wholeNumber(0), 2)
    .option("--apply", "remove them")
    .action(withBrowserChoice(prune));
  subcommand("benchmark", "Repeat the acceptance check on each installed browser, and time it")
    .addOption(installedKindOption("only this kind"))
    .option("--samples <n>", "launches of each browser", wholeNumber(1), 30)
    .action(withBrowserChoice(benchmark));
}

function version(text: string): string {
  if (isBrowserVersion(text)) return text;
  throw new InvalidArgumentError(`It is not a version of a browser: ${VERSION_HINT}.`);
}

const kindNamed = (runtime: string | undefined): RuntimeKind | undefined =>
  RUNTIME_KINDS.find((kind) => kind === runtime);

function facts({ path, manifest }: InstalledRuntime): Record<string, unknown> {
  const { kind, version, source, sha256, installed_at, acceptance } = manifest;
  return { kind, version, source, managed: source === "download", path, sha256, installed_at, acceptance };
}

function title({ manifest }: InstalledRuntime): string {
  return `${manifest.kind} ${manifest.version}${manifest.source === "system" ? " (system)" : ""}`;
}

/** A version or a channel is of one browser, and JSON tells of one. */
async function installAll(flags: InstallFlags, choice: BrowserChoice, other?: BrowserChoice): Promise<void> {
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

  const { installRuntime } = await import("../../browser/index.ts");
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

async function list({ json }: BrowserFlags, choice: BrowserChoice): Promise<void> {
  const pin = pinOf(choice);
  const inUse = await resolveRuntime(choice).catch(() => undefined);
  const runtimes = installedRuntimes();
  const isInUse = (runtime: InstalledRuntime): boolean => runtime.path === inUse?.path;
  if (json) return printJson(runtimes.map((each) => ({ ...facts(each), file: fileState(each), auto: isInUse(each) })));
  if (runtimes.length === 0) return printLine("No browser is installed. Run `snapref runtime install`.");
  const rows = runtimes.map((runtime) => {
    const { kind, version, source, acceptance } = runtime.manifest;
    const state = fileState(runtime);
    const outcome = acceptance ? (acceptance.passed ? "passed" : "failed") : "not started";
    const check = state === "unchanged" ? outcome : `file ${state}`;
    return [kind, version, source, check, isInUse(runtime) ? "yes" : "", runtime.path];
  });
  printLine(formatTable([["KIND", "VERSION", "SOURCE", "CHECK", "AUTO", "PATH"], ...rows]));
  if (pin)
    printLine(
      `\n${pin.setting} asks for ${PRODUCTS[choice.browser ?? "chromium"].title} ${pin.version}${inUse ? "" : ", but no usable browser has that version"}.`,
    );
}

/** Newest first, Headless Shell before the full browser. */
function installedOfKind(choice = "auto"): InstalledRuntime[] {
  const runtimes = installedRuntimes().filter(({ manifest }) => choice === "auto" || manifest.kind === choice);
  if (runtimes.length > 0) return runtimes.sort((a, b) => b.manifest.kind.localeCompare(a.manifest.kind));
  throw new EnvironmentError(
    `no ${choice === "auto" ? "browser" : choice} is installed`,
    "run `snapref runtime install`",
  );
}

async function verify(options: BrowserFlags & { all?: boolean }, choice: BrowserChoice): Promise<void> {
  const { verifyRuntime } = await import("../../browser/index.ts");
  const installed = installedOfKind(options.runtime);
  const inUse = await resolveRuntime(choice).catch(() => undefined);
  // Newer browsers are verified too, because damage to one of them may be why an older one is in use.
  const upToInUse = installed.slice(0, installed.findIndex(({ path }) => path === inUse?.path) + 1 || undefined);
  const results = await Promise.all((options.all ? installed : upToInUse).map(verifyRuntime));
  if (options.json) printJson(results.map(({ runtime, problem }) => ({ ...facts(runtime), ok: !problem, problem })));
  else printLine(formatTable(results.map(({ runtime, problem }) => [title(runtime), problem ?? "ok"])));
  const damaged = results.filter(({ problem }) => problem).length;
  if (damaged === 0) return;
  throw new EnvironmentError(
    `${count(damaged, "runtime")} failed verification`,
    "`snapref runtime install` replaces it",
  );
}

async function prune(flags: BrowserFlags & { keep: number; apply?: boolean }, choice: BrowserChoice): Promise<void> {
  const { keep, apply = false, json } = flags;
  const only = kindNamed(flags.runtime);
  const surplus = await surplusRuntimes(only ? [only] : RUNTIME_KINDS, keep, choice);
  const bytes = surplus.reduce((sum, { folder }) => sum + sizeOnDisk(folder), 0);
  if (apply) surplus.forEach(removeRuntime);
  if (json) return printJson({ applied: apply, runtimes: surplus.map(facts), reclaimable_bytes: bytes });
  if (surplus.length === 0) return printLine("Nothing to prune.");
  for (const runtime of surplus) printLine(`${apply ? "Removed" : "Would remove"} ${title(runtime)}`);
  printLine(`${Math.round(bytes / 1e6)} MB${apply ? " freed." : ". Add --apply to remove them."}`);
}

async function benchmark(flags: BrowserFlags & { samples: number }, choice: BrowserChoice): Promise<void> {
  const { runtime, samples, json } = flags;
  const { benchmarkRuntime } = await import("../../browser/index.ts");
  const results = [];
  for (const each of installedOfKind(runtime))
    results.push({ each, result: await benchmarkRuntime(each, samples, choice) });
  if (results.some(({ result }) => result.passed < samples)) process.exitCode = EXIT.failed;
  if (json) return printJson(results.map(({ each, result }) => ({ ...facts(each), acceptance: undefined, ...result })));
  const rows = results.map(({ each, result }) => [
    title(each),
    `${result.passed}/${samples}`,
    ...[result.launch_ms, result.check_ms].map((ms) => (ms ? `${ms.median} / ${ms.p95} ms` : "")),
    result.error ?? "",
  ]);
  printLine(formatTable([["RUNTIME", "PASSED", "LAUNCH median / p95", "CHECK median / p95"], ...rows]));
}
