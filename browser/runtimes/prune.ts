import { rmSync } from "node:fs";
import path from "node:path";
import { claimFolder, fileError, renamePatiently } from "../../base/index.ts";
import { type InstalledRuntime, installedRuntimes, type RuntimeKind, STAGING_PREFIX } from "./manifest.ts";
import { resolveRuntime, type RuntimeRequest } from "./resolve.ts";
import { pinOf, satisfies } from "./versions.ts";

/**
 * The downloads of these kinds beyond the newest `keep` of each. A system build is never among them, nor the newest one
 * that a pin asks for. Unless `keep` is 0, nor is the one that `request` would launch.
 */
export async function surplusRuntimes(
  kinds: readonly RuntimeKind[],
  keep: number,
  request: RuntimeRequest,
): Promise<InstalledRuntime[]> {
  // The config's pin counts even while the environment overrides it.
  const pins = [pinOf(request)?.version, request.browserVersion].flatMap((version) => version?.toString() ?? []);
  const inUse = keep > 0 || pins.length > 0 ? await resolveRuntime(request).catch(() => undefined) : undefined;
  const downloads = installedRuntimes().filter(({ manifest }) => manifest.source === "download");
  return kinds.flatMap((kind) => {
    const ofKind = downloads.filter(({ manifest }) => manifest.kind === kind);
    const pinned = pins.map((version) => ofKind.find(({ manifest }) => satisfies(manifest.version, { version })));
    return ofKind.slice(keep).filter((runtime) => runtime.path !== inUse?.path && !pinned.includes(runtime));
  });
}

/** Moves it aside first, so that an interrupted removal leaves no half of a runtime in place. */
export function removeRuntime({ folder }: InstalledRuntime): void {
  try {
    const staging = claimFolder(path.join(path.dirname(folder), STAGING_PREFIX));
    renamePatiently(folder, path.join(staging, "removed"));
    rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    throw fileError("remove", folder, error);
  }
}
