import { renameSync, rmSync } from "node:fs";
import path from "node:path";
import { fileError } from "../../base/files/files.ts";
import { claimFolder } from "../../base/process/owner.ts";
import { STAGING_PREFIX, type InstalledRuntime, installedRuntimes, RUNTIME_KINDS } from "./manifest.ts";
import { resolveRuntime } from "./resolve.ts";

/** Downloads beyond the newest `keep` of each kind. Never a system build, and never the one that `auto` would launch. */
export async function surplusRuntimes(keep: number): Promise<InstalledRuntime[]> {
  const inUse = keep > 0 ? await resolveRuntime().catch(() => undefined) : undefined;
  const downloads = installedRuntimes().filter(({ manifest }) => manifest.source === "download");
  return RUNTIME_KINDS.flatMap((kind) => downloads.filter(({ manifest }) => manifest.kind === kind).slice(keep)).filter(
    (runtime) => runtime.path !== inUse?.path,
  );
}

/** Moves it aside first, so that an interrupted removal leaves no half of a runtime in place. */
export function removeRuntime({ folder }: InstalledRuntime): void {
  try {
    const staging = claimFolder(path.join(path.dirname(folder), STAGING_PREFIX));
    renameSync(folder, path.join(staging, "removed"));
    rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    throw fileError("remove", folder, error);
  }
}
