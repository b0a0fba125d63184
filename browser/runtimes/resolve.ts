import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { EnvironmentError, SnaprefError } from "../../base/index.ts";
import { isNamedHeadlessShell } from "../launch/flags.ts";
import { type BrowserName, PRODUCTS } from "../driver/abilities.ts";
import type { LaunchSettings } from "../launch/flags.ts";
import { launchBrowser } from "../launch/launch.ts";
import {
  browserOf,
  fileState,
  type InstalledRuntime,
  installedRuntimes,
  RUNTIME_KINDS,
  type RuntimeKind,
} from "./manifest.ts";
import { type Pin, pinOf, satisfies } from "./versions.ts";

/** `external` is the browser that SNAPREF_CHROME or SNAPREF_FIREFOX names. */
export const RUNTIME_CHOICES = ["auto", ...RUNTIME_KINDS, "external"] as const;
export type RuntimeChoice = (typeof RUNTIME_CHOICES)[number];

export interface RuntimeRequest extends LaunchSettings {
  browser?: BrowserName;
  /** One of RUNTIME_CHOICES; `auto` by default. */
  runtime?: string;
  /** A milestone or a full version. No other browser is chosen. */
  browserVersion?: string | number;
  headful?: boolean;
  extensions?: readonly string[];
}

export interface ResolvedRuntime {
  /** `custom` is the browser that SNAPREF_CHROME or SNAPREF_FIREFOX names. */
  kind: RuntimeKind | "custom";
  path: string;
  /** A custom browser's is known only once it has run. */
  version: string | undefined;
  /** Whether snapref downloaded it. */
  managed: boolean;
}

const needsFullBrowser = ({ headful, extensions }: RuntimeRequest): boolean => Boolean(headful || extensions?.length);

/** Chooses the browser to launch. It never looks for a personal browser. */
export async function resolveRuntime(request: RuntimeRequest = {}, pin?: Pin): Promise<ResolvedRuntime> {
  pin ??= pinOf(request);
  const { runtime: wanted = "auto", browser = "chromium" } = request;
  if (!RUNTIME_CHOICES.some((choice) => choice === wanted)) {
    throw new SnaprefError("usage", `unknown runtime "${wanted}"`, { hint: `use ${RUNTIME_CHOICES.join(", ")}` });
  }
  const ofBrowser = RUNTIME_KINDS.filter((kind) => browserOf(kind) === browser);
  // A config's kind of Chrome says nothing about which Firefox to take.
  const runtime = wanted === "external" || ofBrowser.some((kind) => kind === wanted) ? wanted : "auto";
  const { variable } = PRODUCTS[browser];
  if (runtime === "headless-shell" && needsFullBrowser(request)) {
    throw new SnaprefError("usage", "Headless Shell has no window and loads no extensions", {
      hint: "leave out --runtime, or use --runtime chrome-for-testing",
    });
  }
  const mayBeCustom = runtime === "external" || (runtime === "auto" && Boolean(process.env[variable]));
  if (mayBeCustom && !pin) return customRuntime(request);

  const kinds = ofBrowser.filter((kind) =>
    runtime === "auto" ? kind !== "headless-shell" || !needsFullBrowser(request) : kind === runtime,
  );
  const installed = installedRuntimes();
  const passedOver: string[] = [];
  let launchError: SnaprefError | undefined;
  for (const found of kinds.flatMap((kind) => installed.filter(({ manifest }) => manifest.kind === kind))) {
    // An upgrade changes the version of the system's build, so only a download's manifest can rule it out.
    if (found.manifest.source === "download" && !satisfies(found.manifest.version, pin)) continue;
    const candidate = await upToDate(found, request).catch((thrown: unknown) => {
      launchError ??= SnaprefError.from(thrown);
    });
    if (!candidate || !satisfies(candidate.manifest.version, pin)) continue;
    const { kind, version, source } = candidate.manifest;
    const objection = objectionTo(candidate, runtime === "auto");
    if (!objection) return { kind, path: candidate.path, version, managed: source === "download" };
    passedOver.push(`${kind} ${version} ${objection}`);
  }
  if (mayBeCustom) {
    // Only a running browser tells its version on every platform.
    const custom = customRuntime(request);
    const { sandbox, launchArgs } = request;
    const running = await launchBrowser({ browser, sandbox, launchArgs, executable: custom.path });
    await running.close();
    if (satisfies(running.version, pin)) return { ...custom, version: running.version };
    passedOver.push(`${variable} names version ${running.version}`);
  }
  throw launchError ?? noBrowser(browser, kinds, passedOver, pin);
}

/**
 * As a rule the manifest is enough. More is needed once after an upgrade of the system's build, after a home was copied
 * without its times, or for a browser that could not start when it was installed. It throws if that one still cannot.
 */
async function upToDate(found: InstalledRuntime, settings: LaunchSettings): Promise<InstalledRuntime> {
  const runtime =
    fileState(found) === "changed" ? (await (await import("./verify.ts")).verifyRuntime(found)).runtime : found;
  if (runtime.manifest.acceptance || fileState(runtime) !== "unchanged") return runtime;
  return (await (await import("./record.ts")).checkRuntime(runtime, settings)).runtime;
}

function objectionTo(runtime: InstalledRuntime, isAuto: boolean): string | undefined {
  const state = fileState(runtime);
  if (state === "missing") return `is gone from ${runtime.path}`;
  if (state === "changed") return "has changed since it was installed";
  const { kind, acceptance } = runtime.manifest;
  if (isAuto && kind === "headless-shell" && !acceptance?.passed) return "has not passed its acceptance check";
  return undefined;
}

function noBrowser(
  browser: BrowserName,
  kinds: RuntimeKind[],
  passedOver: string[],
  pin: Pin | undefined,
): EnvironmentError {
  const { title, variable, executable } = PRODUCTS[browser];
  const kind = kinds.length === 1 ? kinds.join() : undefined;
  const install = `snapref runtime install${kind ? ` --runtime ${kind}` : ""}`;
  const state = passedOver.length > 0 ? `can be used: ${passedOver.join("; ")}` : "is installed";
  if (!pin) {
    const hint = `run \`${install}\`, or set ${variable} to ${executable}`;
    return new EnvironmentError(`no ${kind ?? "browser"} ${state}`, hint);
  }
  const fix = kinds.length > 0 ? `run \`${install} --version ${pin.version}\`` : `point ${variable} at that version`;
  return new EnvironmentError(
    `${pin.setting} asks for ${title} ${pin.version}, and no such ${kind ?? "browser"} ${state}`,
    `${fix}, or change ${pin.setting}`,
  );
}

function customRuntime(request: RuntimeRequest): ResolvedRuntime {
  const { variable, executable } = PRODUCTS[request.browser ?? "chromium"];
  const setting = process.env[variable];
  if (!setting) {
    throw new EnvironmentError(
      `the runtime \`external\` is the browser that ${variable} names, and that variable is not set`,
      `set it to ${executable}, or use --runtime auto`,
    );
  }
  const folders = setting === path.basename(setting) ? (process.env.PATH ?? "").split(path.delimiter) : [];
  const file = [...folders, "."].map((folder) => path.resolve(folder, setting)).find(existsSync);
  if (!file || !statSync(file).isFile()) {
    throw new EnvironmentError(
      `${variable} names ${setting}, which ${file ? "is a folder" : "does not exist"}`,
      `set it to ${executable}, or unset it and run \`snapref runtime install${request.browser === "firefox" ? " --runtime firefox" : ""}\``,
    );
  }
  if (needsFullBrowser(request) && isNamedHeadlessShell(file)) {
    throw new EnvironmentError(
      `SNAPREF_CHROME names a Headless Shell (${setting}), which has no window and loads no extensions`,
      "set it to a full Chrome or Chromium, or unset it and run `snapref runtime install --runtime chrome-for-testing`",
    );
  }
  return { kind: "custom", path: file, version: undefined, managed: false };
}
