import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { errorCode, homeError, homePath } from "../../base/index.ts";
import type { BrowserName } from "../driver/abilities.ts";
import { compareVersions } from "./versions.ts";

export const RUNTIME_KINDS = ["headless-shell", "chrome-for-testing", "firefox"] as const;
export type RuntimeKind = (typeof RUNTIME_KINDS)[number];

export const browserOf = (kind: RuntimeKind): BrowserName => (kind === "firefox" ? kind : "chromium");

export const MANIFEST_NAME = "snapref-runtime.json";
export const MANIFEST_FORMAT = "snapref.runtime.v1";
/** Starts the name of a folder in which a runtime is being unpacked or removed. */
export const STAGING_PREFIX = ".staging-";

export interface Manifest {
  format: typeof MANIFEST_FORMAT;
  kind: RuntimeKind;
  /** `system` is the distribution's own build, standing in for that kind. Its files are not ours. */
  source: "download" | "system";
  version: string;
  /** Relative to the runtime's folder for a download, so that a home can be moved or cached. */
  executable: string;
  sha256: string;
  size: number;
  modified_ms: number;
  installed_at: string;
  /** The outcome of the local acceptance check for this exact version. It is missing until the browser has started. */
  acceptance?: { passed: boolean; checked_at: string; error?: string };
}

export interface InstalledRuntime {
  folder: string;
  /** The executable's absolute path. */
  path: string;
  manifest: Manifest;
}

/** The runtime in `folder`, unless the folder is another program's or its manifest is damaged or cannot be read. */
export function readRuntime(folder: string, onUnreadable?: (error: unknown) => void): InstalledRuntime | undefined {
  try {
    const manifest = JSON.parse(readFileSync(path.join(folder, MANIFEST_NAME), "utf8")) as Manifest;
    const isOurs = manifest.format === MANIFEST_FORMAT && RUNTIME_KINDS.includes(manifest.kind);
    if (!isOurs || typeof manifest.version !== "string") return undefined;
    return { folder, path: path.resolve(folder, manifest.executable), manifest };
  } catch (error) {
    if (["EACCES", "EPERM"].includes(errorCode(error) ?? "")) onUnreadable?.(error);
    return undefined;
  }
}

/** Newest version first. A home that cannot be read is an error, since installing again would not help. */
export function installedRuntimes(): InstalledRuntime[] {
  const runtimes = homePath("runtimes");
  let names: string[];
  try {
    names = readdirSync(runtimes);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw homeError("read", runtimes, error);
  }
  let unreadable: Error | undefined;
  const found = names
    .filter((name) => !name.startsWith("."))
    .map((name) => path.join(runtimes, name))
    .flatMap((folder) => readRuntime(folder, (error) => (unreadable ??= homeError("read", folder, error))) ?? []);
  if (found.length === 0 && unreadable) throw unreadable;
  return found.sort((a, b) => compareVersions(b.manifest.version, a.manifest.version));
}

/** The quick check before a launch: size and time, with no hashing. */
export function fileState({ path: file, manifest }: InstalledRuntime): "unchanged" | "changed" | "missing" {
  try {
    const { size, mtimeMs } = statSync(file);
    // Archives and CI caches keep times to the second at best.
    return size === manifest.size && Math.abs(mtimeMs - manifest.modified_ms) < 2000 ? "unchanged" : "changed";
  } catch {
    return "missing";
  }
}
