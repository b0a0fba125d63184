// The `runtime` commands for browsers that are already installed.
import { count, EnvironmentError, sizeOnDisk } from "../../../base/index.ts";
import {
  fileState,
  type InstalledRuntime,
  installedRuntimes,
  pinOf,
  PRODUCTS,
  removeRuntime,
  resolveRuntime,
  RUNTIME_KINDS,
  surplusRuntimes,
} from "../../../browser/index.ts";
import type { BrowserChoice } from "../../../project/index.ts";
import type { BrowserFlags } from "../../options/browser-choice.ts";
import { EXIT, printJson, printLine } from "../../output.ts";
import { formatTable } from "../../table.ts";
import { facts, kindNamed, title } from "./naming.ts";

export async function list({ json }: BrowserFlags, choice: BrowserChoice): Promise<void> {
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

export async function verify(options: BrowserFlags & { all?: boolean }, choice: BrowserChoice): Promise<void> {
  const { verifyRuntime } = await import("../../../browser/index.ts");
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

export async function prune(
  flags: BrowserFlags & { keep: number; apply?: boolean },
  choice: BrowserChoice,
): Promise<void> {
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

export async function benchmark(flags: BrowserFlags & { samples: number }, choice: BrowserChoice): Promise<void> {
  const { runtime, samples, json } = flags;
  const { benchmarkRuntime } = await import("../../../browser/index.ts");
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
