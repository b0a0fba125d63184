import { type Command, InvalidArgumentError, Option } from "commander";
import { EnvironmentError } from "../../base/errors.ts";
import { sizeOnDisk } from "../../base/files/folder-size.ts";
import { count } from "../../base/text.ts";
import { fileState, type InstalledRuntime, installedRuntimes } from "../../browser/runtimes/manifest.ts";
import type { RuntimeKind } from "../../browser/runtimes/manifest.ts";
import { removeRuntime, surplusRuntimes } from "../../browser/runtimes/prune.ts";
import { resolveRuntime, type RuntimeChoice } from "../../browser/runtimes/resolve.ts";
import { exitSoon } from "../interrupts.ts";
import { wholeNumber } from "../options/values.ts";
import { EXIT, printJson, printLine } from "../output.ts";
import { runtimeOption } from "../options/runtime.ts";
import { formatTable } from "../table.ts";

interface Options {
  runtime?: RuntimeChoice;
  json?: boolean;
}
interface InstallFlags extends Options {
  channel: string;
  version?: string;
  ifMissing?: boolean;
  withDeps?: boolean;
}

export function define(command: Command): void {
  command
    .command("install")
    .description("Download a browser and check it")
    .addOption(runtimeOption("the kind to install; by default Headless Shell"))
    .addOption(
      new Option("--channel <name>", "the release channel")
        .choices(["stable", "beta", "dev", "canary"])
        .default("stable"),
    )
    .addOption(
      new Option("--version <version>", "a milestone or a full version").argParser(version).conflicts("channel"),
    )
    .option("--if-missing", "do nothing when a browser already resolves")
    .option("--with-deps", "allow apt: for missing libraries, and for Debian's build if the download is out of reach")
    // A download that stalled still holds its connection open.
    .action((flags: InstallFlags) => install(flags).finally(exitSoon));
  command.command("list").description("List the installed browsers").action(list);
  command
    .command("verify")
    .description("Hash the browser in use and compare it with its manifest")
    .addOption(runtimeOption("verify the newest of this kind"))
    .option("--all", "verify every installed browser")
    .action(verify);
  command
    .command("prune")
    .description("Preview or remove older downloads")
    .option("--keep <n>", "how many of each kind to keep", wholeNumber(0), 2)
    .option("--apply", "remove them")
    .action(prune);
  command
    .command("benchmark")
    .description("Repeat the acceptance check on each installed browser, and time it")
    .addOption(runtimeOption("only this kind"))
    .option("--samples <n>", "launches of each browser", wholeNumber(1), 30)
    .action(benchmark);
}

function version(text: string): string {
  if (/^\d+((\.\d+){3})?$/.test(text)) return text;
  throw new InvalidArgumentError("Give a milestone such as 140, or a full version such as 140.0.7339.82.");
}

function facts({ path, manifest }: InstalledRuntime): Record<string, unknown> {
  const { kind, version, source, sha256, installed_at, acceptance } = manifest;
  return { kind, version, source, managed: source === "download", path, sha256, installed_at, acceptance };
}

function title({ manifest }: InstalledRuntime): string {
  return `${manifest.kind} ${manifest.version}${manifest.source === "system" ? " (system)" : ""}`;
}

async function install(flags: InstallFlags): Promise<void> {
  const present = flags.ifMissing ? await resolveRuntime({ runtime: flags.runtime }).catch(() => undefined) : undefined;
  if (present) return flags.json ? printJson({ ...present, installed: false }) : undefined;

  const { installRuntime } = await import("../../browser/runtimes/install.ts");
  const report = (progress: string): void => void process.stderr.write(`${progress}\n`);
  const installKind = (kind: RuntimeKind): Promise<InstalledRuntime> => installRuntime({ ...flags, kind, report });
  const chosen = flags.runtime === "auto" ? undefined : flags.runtime;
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
  if (flags.json) printJson({ ...facts(runtime), installed: true });
  else printLine(`Installed ${title(runtime)} at ${runtime.path}`);
}

async function list({ json }: Options): Promise<void> {
  const inUse = await resolveRuntime().catch(() => undefined);
  const runtimes = installedRuntimes();
  const isInUse = (runtime: InstalledRuntime): boolean => runtime.path === inUse?.path;
  if (json) return printJson(runtimes.map((each) => ({ ...facts(each), file: fileState(each), auto: isInUse(each) })));
  if (runtimes.length === 0) return printLine("No browser is installed. Run `snapref runtime install`.");
  const rows = runtimes.map((runtime) => {
    const { kind, version, source, acceptance } = runtime.manifest;
    const state = fileState(runtime);
    const check = state === "unchanged" ? (acceptance?.passed ? "passed" : "failed") : `file ${state}`;
    return [kind, version, source, check, isInUse(runtime) ? "yes" : "", runtime.path];
  });
  printLine(formatTable([["KIND", "VERSION", "SOURCE", "CHECK", "AUTO", "PATH"], ...rows]));
}

/** Newest first, Headless Shell before the full browser. */
function installedOfKind(choice: RuntimeChoice = "auto"): InstalledRuntime[] {
  const runtimes = installedRuntimes().filter(({ manifest }) => choice === "auto" || manifest.kind === choice);
  if (runtimes.length > 0) return runtimes.sort((a, b) => b.manifest.kind.localeCompare(a.manifest.kind));
  throw new EnvironmentError(
    `no ${choice === "auto" ? "browser" : choice} is installed`,
    "run `snapref runtime install`",
  );
}

async function verify(options: Options & { all?: boolean }): Promise<void> {
  const { verifyRuntime } = await import("../../browser/runtimes/verify.ts");
  const installed = installedOfKind(options.runtime);
  const inUse = await resolveRuntime(options).catch(() => undefined);
  // A damaged newer one is why an older one is in use, so it is verified too.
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

async function prune({ keep, apply = false, json }: Options & { keep: number; apply?: boolean }): Promise<void> {
  const surplus = await surplusRuntimes(keep);
  const bytes = surplus.reduce((sum, { folder }) => sum + sizeOnDisk(folder), 0);
  if (apply) surplus.forEach(removeRuntime);
  if (json) return printJson({ applied: apply, runtimes: surplus.map(facts), reclaimable_bytes: bytes });
  if (surplus.length === 0) return printLine("Nothing to prune.");
  for (const runtime of surplus) printLine(`${apply ? "Removed" : "Would remove"} ${title(runtime)}`);
  printLine(`${Math.round(bytes / 1e6)} MB${apply ? " freed." : ". Add --apply to remove them."}`);
}

async function benchmark({ runtime, samples, json }: Options & { samples: number }): Promise<void> {
  const { benchmarkRuntime } = await import("../../browser/runtimes/benchmark.ts");
  const results = [];
  for (const each of installedOfKind(runtime)) results.push({ each, result: await benchmarkRuntime(each, samples) });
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
