import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { EnvironmentError } from "../../base/errors.ts";
import { fileError } from "../../base/files/files.ts";
import { ensureHomeFolder } from "../../base/files/home.ts";
import { claimFolder, isAbandonedFolder } from "../../base/process/owner.ts";
import { download, DownloadUnreachable, lookUpVersion } from "./download.ts";
import { type InstalledRuntime, readRuntime, type RuntimeKind, STAGING_PREFIX } from "./manifest.ts";
import { recordRuntime, recordSystemBuild } from "./record.ts";
import { installMissingLibraries, installSystemBuild } from "./system-packages.ts";
import { problemWith } from "./verify.ts";

export interface InstallOptions {
  kind: RuntimeKind;
  channel: string;
  /** A milestone or a full version, in place of the channel. */
  version?: string;
  /** Allows the system's package manager. */
  withDeps?: boolean;
  report: (progress: string) => void;
}

export async function installRuntime(options: InstallOptions): Promise<InstalledRuntime> {
  try {
    return await installDownload(await lookUpVersion(options.version ?? options.channel), options);
  } catch (error) {
    // The distribution's build cannot stand in for a version that was asked for by name.
    const isFlexible = options.version === undefined && options.channel === "stable";
    if (!(error instanceof DownloadUnreachable && options.withDeps && isFlexible)) throw error;
    options.report(`${error.message}\nUsing the distribution's build instead`);
    return recordSystemBuild(options.kind, installSystemBuild(options.kind));
  }
}

/** The runtime's folder appears only once it is whole, hashed and seen to start. */
async function installDownload(version: string, { kind, withDeps, report }: InstallOptions): Promise<InstalledRuntime> {
  const runtimes = ensureHomeFolder("runtimes");
  const folder = path.join(runtimes, `snapref-${kind}-${version}`);
  const checked = (place: string, executable: string): Promise<InstalledRuntime> => {
    if (withDeps) installMissingLibraries(path.join(place, executable));
    return recordRuntime(place, { kind, source: "download", version, executable });
  };
  const present = readRuntime(folder);
  if (present && !(await problemWith(present))) return checked(folder, present.manifest.executable);
  if (!present && existsSync(folder)) {
    throw new EnvironmentError(`${folder} has no manifest that snapref can read`, "remove that folder and try again");
  }

  removeAbandonedDownloads(runtimes);
  const staging = claimFolder(path.join(runtimes, STAGING_PREFIX));
  try {
    const unpacked = path.join(staging, "runtime");
    mkdirSync(unpacked);
    report(`Downloading ${kind} ${version}`);
    const { manifest } = await checked(unpacked, await download(kind, version, unpacked));
    if (present) renameSync(folder, path.join(staging, "replaced"));
    // Another install may have been quicker.
    const theirs = readRuntime(folder);
    if (!theirs) renameSync(unpacked, folder);
    return theirs ?? { folder, path: path.join(folder, manifest.executable), manifest };
  } catch (error) {
    throw fileError("install into", folder, error);
  } finally {
    rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  }
}

function removeAbandonedDownloads(runtimes: string): void {
  for (const name of readdirSync(runtimes)) {
    const folder = path.join(runtimes, name);
    if (name.startsWith(STAGING_PREFIX) && isAbandonedFolder(folder)) rmSync(folder, { recursive: true, force: true });
  }
}
