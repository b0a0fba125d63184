import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { EnvironmentError, SnaprefError } from "../../base/errors.ts";
import { fileState, type InstalledRuntime, installedRuntimes, RUNTIME_KINDS, type RuntimeKind } from "./manifest.ts";

export const RUNTIME_CHOICES = ["auto", ...RUNTIME_KINDS] as const;
export type RuntimeChoice = (typeof RUNTIME_CHOICES)[number];

export interface RuntimeRequest {
  /** One of RUNTIME_CHOICES; `auto` by default. */
  runtime?: string;
  headful?: boolean;
  extensions?: readonly string[];
}

export interface ResolvedRuntime {
  /** `custom` is the browser that SNAPREF_CHROME names. */
  kind: RuntimeKind | "custom";
  path: string;
  /** A custom browser's is known only once it runs. */
  version: string | undefined;
  /** Whether snapref downloaded it. */
  managed: boolean;
}

/** Chooses the browser to launch, from manifests alone. It never looks for a personal browser. */
export async function resolveRuntime(request: RuntimeRequest = {}): Promise<ResolvedRuntime> {
  const { runtime = "auto" } = request;
  const needsFullBrowser = Boolean(request.headful || request.extensions?.length);
  if (!RUNTIME_CHOICES.some((choice) => choice === runtime)) {
    throw new SnaprefError("usage", `unknown runtime "${runtime}"`, { hint: `use ${RUNTIME_CHOICES.join(", ")}` });
  }
  if (runtime === "headless-shell" && needsFullBrowser) {
    throw new SnaprefError("usage", "Headless Shell has no window and loads no extensions", {
      hint: "leave out --runtime, or use --runtime chrome-for-testing",
    });
  }
  if (runtime === "auto" && process.env.SNAPREF_CHROME) {
    return customRuntime(process.env.SNAPREF_CHROME, needsFullBrowser);
  }

  const kinds = RUNTIME_KINDS.filter((kind) =>
    runtime === "auto" ? kind !== "headless-shell" || !needsFullBrowser : kind === runtime,
  );
  const installed = installedRuntimes();
  const passedOver: string[] = [];
  for (const found of kinds.flatMap((kind) => installed.filter(({ manifest }) => manifest.kind === kind))) {
    // Once after an upgrade of the system's build, or after a home was copied without its times.
    const candidate = fileState(found) === "changed" ? await checkedAgain(found) : found;
    const { kind, version, source } = candidate.manifest;
    const objection = objectionTo(candidate, runtime === "auto");
    if (!objection) return { kind, path: candidate.path, version, managed: source === "download" };
    passedOver.push(`${kind} ${version} ${objection}`);
  }
  const wanted = kinds.length === 1 ? kinds.join() : undefined;
  throw new EnvironmentError(
    `no ${wanted ?? "browser"} ${passedOver.length > 0 ? `can be used: ${passedOver.join("; ")}` : "is installed"}`,
    `run \`snapref runtime install${wanted ? ` --runtime ${wanted}` : ""}\`, or set SNAPREF_CHROME to a Chrome or Chromium executable`,
  );
}

async function checkedAgain(runtime: InstalledRuntime): Promise<InstalledRuntime> {
  const { verifyRuntime } = await import("./verify.ts");
  return (await verifyRuntime(runtime)).runtime;
}

function objectionTo(runtime: InstalledRuntime, isAuto: boolean): string | undefined {
  const state = fileState(runtime);
  if (state === "missing") return `is gone from ${runtime.path}`;
  if (state === "changed") return "has changed since it was installed";
  const { kind, acceptance } = runtime.manifest;
  if (isAuto && kind === "headless-shell" && !acceptance?.passed) return "has not passed its acceptance check";
  return undefined;
}

function customRuntime(setting: string, needsFullBrowser: boolean): ResolvedRuntime {
  const folders = setting === path.basename(setting) ? (process.env.PATH ?? "").split(path.delimiter) : [];
  const file = [...folders, "."].map((folder) => path.resolve(folder, setting)).find(existsSync);
  if (!file || !statSync(file).isFile()) {
    throw new EnvironmentError(
      `SNAPREF_CHROME names ${setting}, which ${file ? "is a folder" : "does not exist"}`,
      "set it to a Chrome or Chromium executable, or unset it and run `snapref runtime install`",
    );
  }
  if (needsFullBrowser && /headless[-_]shell/.test(path.basename(file))) {
    throw new EnvironmentError(
      `SNAPREF_CHROME names a Headless Shell (${setting}), which has no window and loads no extensions`,
      "set it to a full Chrome or Chromium, or unset it and run `snapref runtime install --runtime chrome-for-testing`",
    );
  }
  return { kind: "custom", path: file, version: undefined, managed: false };
}
