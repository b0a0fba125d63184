import { statSync } from "node:fs";
import { fileState, type InstalledRuntime } from "./manifest.ts";
import { describeSystemBuild, sha256Of, updateManifest } from "./record.ts";

/** Rehashes the executable: what is wrong with it, or undefined. */
export async function problemWith(runtime: InstalledRuntime): Promise<string | undefined> {
  if (fileState(runtime) === "missing") return `${runtime.path} is gone`;
  return (await sha256Of(runtime.path)) === runtime.manifest.sha256
    ? undefined
    : "its SHA-256 differs from the manifest's";
}

/** As `problemWith`, but two changes are no problem: an upgrade of the system's build, and a new time on the same bytes. */
export async function verifyRuntime(found: InstalledRuntime): Promise<{ runtime: InstalledRuntime; problem?: string }> {
  const { folder, path, manifest } = found;
  const hasChanged = fileState(found) === "changed";
  if (hasChanged && manifest.source === "system") {
    const upgraded = await describeSystemBuild(folder, manifest.kind, path);
    return { runtime: updateManifest(found, { ...upgraded.manifest, acceptance: undefined }) };
  }
  const problem = await problemWith(found);
  if (problem || !hasChanged) return { runtime: found, problem };
  return { runtime: updateManifest(found, { modified_ms: Math.round(statSync(path).mtimeMs) }) };
}
