import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { fileError, writeWhole } from "../../base/index.ts";
import type { LaunchSettings } from "../launch/flags.ts";
import { type CheckOutcome, checkBrowser } from "./acceptance.ts";
import {
  browserOf,
  type InstalledRuntime,
  type Manifest,
  MANIFEST_FORMAT,
  MANIFEST_NAME,
  type RuntimeKind,
} from "./manifest.ts";
import { systemBuildVersion } from "./system-packages.ts";

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file, { highWaterMark: 1 << 20 }), hash).catch((error: unknown) => {
    throw fileError("read", file, error);
  });
  return hash.digest("hex");
}

export function saveManifest(runtime: InstalledRuntime): InstalledRuntime {
  writeWhole(path.join(runtime.folder, MANIFEST_NAME), `${JSON.stringify(runtime.manifest, undefined, 2)}\n`);
  return runtime;
}

/** Remembers what a check found. In a home that is read-only, as in many containers, the check is repeated next time. */
export function updateManifest(runtime: InstalledRuntime, changes: Partial<Manifest>): InstalledRuntime {
  const updated = { ...runtime, manifest: { ...runtime.manifest, ...changes } };
  try {
    return saveManifest(updated);
  } catch {
    return updated;
  }
}

export function acceptanceOf({ error }: Pick<CheckOutcome, "error">): Manifest["acceptance"] {
  return { passed: error === undefined, checked_at: new Date().toISOString(), error };
}

/** Hashes an executable, and returns it as a runtime in `folder` that is not yet checked or saved. */
export async function describeBuild(
  folder: string,
  build: Pick<Manifest, "kind" | "source" | "version" | "executable">,
): Promise<InstalledRuntime> {
  const file = path.resolve(folder, build.executable);
  const sha256 = await sha256Of(file);
  const { size, mtimeMs } = statSync(file);
  const facts = { sha256, size, modified_ms: Math.round(mtimeMs), installed_at: new Date().toISOString() };
  return { folder, path: file, manifest: { format: MANIFEST_FORMAT, ...build, ...facts } };
}

export function describeSystemBuild(folder: string, kind: RuntimeKind, executable: string): Promise<InstalledRuntime> {
  return describeBuild(folder, { kind, source: "system", version: systemBuildVersion(executable), executable });
}

export interface CheckedRuntime {
  runtime: InstalledRuntime;
  warnings: string[];
}

/** Runs the acceptance check and records its outcome. If the browser does not start, it throws and records nothing. */
export async function checkRuntime(runtime: InstalledRuntime, settings: LaunchSettings): Promise<CheckedRuntime> {
  const outcome = await checkBrowser(runtime.path, { ...settings, browser: browserOf(runtime.manifest.kind) });
  return { runtime: updateManifest(runtime, { acceptance: acceptanceOf(outcome) }), warnings: outcome.warnings };
}
