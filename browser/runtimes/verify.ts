import { statSync } from "node:fs";
import { fileState, type InstalledRuntime } from "./manifest.ts";
import { recordSystemBuild, saveManifest, sha256Of } from "./record.ts";

/** Rehashes the executable: what is wrong with it, or undefined. */
export async function problemWith(runtime: InstalledRuntime): Promise<string | undefined> {
  if (fileState(runtime) === "missing") return `${runtime.path} is gone`;
  return (await sha256Of(runtime.path)) === runtime.manifest.sha256
    ? undefined
    : "its SHA-256 differs from the manifest's";
}

/** As `problemWith`, but first accepts an upgraded system build, and afterwards a copy whose only change is its time. */
export async function verifyRuntime(found: InstalledRuntime): Promise<{ runtime: InstalledRuntime; problem?: string }> {
  const { folder, path, manifest } = found;
  const hasChanged = fileState(found) === "changed";
  if (hasChanged && manifest.source === "system") return { runtime: await recordSystemBuild(manifest.kind, path) };
  const problem = await problemWith(found);
  if (problem || !hasChanged) return { runtime: found, problem };
  return { runtime: saveManifest(folder, { ...manifest, modified_ms: Math.round(statSync(path).mtimeMs) }) };
}
