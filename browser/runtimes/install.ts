import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import {
  abandonedFolders,
  claimFolder,
  ensureHomeFolder,
  EnvironmentError,
  errorCode,
  homeError,
  removeClaimedFolder,
  renamePatiently,
  SnaprefError,
} from "../../base/index.ts";
import type { LaunchSettings } from "../launch/flags.ts";
import { CHROME_SOURCE } from "./download/chrome.ts";
import { download, DownloadUnreachable } from "./download/download.ts";
import { FIREFOX_SOURCE } from "./download/firefox.ts";
import { type InstalledRuntime, readRuntime, type RuntimeKind, STAGING_PREFIX } from "./manifest.ts";
import { type CheckedRuntime, checkRuntime, describeBuild, describeSystemBuild, saveManifest } from "./record.ts";
import { installMissingLibraries, installSystemBuild } from "./system-packages.ts";
import { problemWith } from "./verify.ts";
import { type Pin, withoutChannel } from "./versions.ts";

/** A virus scanner may hold a new browser's files for this long. */
const RENAME_PATIENCE_MS = 60_000;

export interface InstallOptions extends LaunchSettings {
  kind: RuntimeKind;
  channel: string;
  /** It takes the place of the channel. */
  pin?: Pin;
  /** Allows the system's package manager. */
  withDeps?: boolean;
  report: (progress: string) => void;
}

/** The browser is in its place before its first launch, and stays there if that launch fails. */
export async function installRuntime(options: InstallOptions): Promise<CheckedRuntime> {
  const { kind, channel, pin, withDeps, report } = options;
  const runtime = await placeDownload(options).catch(async (error: unknown) => {
    // The distribution has only a stable build.
    if (!(error instanceof DownloadUnreachable && withDeps && ["stable", "esr"].includes(channel))) throw error;
    report(`${error.message}\nTrying the distribution's build instead`);
    const executable = installSystemBuild(kind, pin);
    const folder = ensureHomeFolder("runtimes", `snapref-${kind}-system`);
    return saveManifest(await describeSystemBuild(folder, kind, executable));
  });
  if (withDeps) installMissingLibraries(runtime.path);
  return checkRuntime(runtime, options).catch((thrown: unknown) => {
    const { errorClass, message, details } = SnaprefError.from(thrown);
    throw new SnaprefError(errorClass, `${kind} ${runtime.manifest.version} is installed, but ${message}`, details);
  });
}

/** The runtime's folder appears only once it is whole and hashed. */
async function placeDownload({ kind, channel, pin, report }: InstallOptions): Promise<InstalledRuntime> {
  const runtimes = ensureHomeFolder("runtimes");
  let staging: string | undefined;
  try {
    abandonedFolders(path.join(runtimes, STAGING_PREFIX)).forEach(removeClaimedFolder);
    staging = claimFolder(path.join(runtimes, STAGING_PREFIX));
    const source = kind === "firefox" ? FIREFOX_SOURCE : CHROME_SOURCE;
    const release = await source.lookUp(pin?.version ?? channel, staging);
    const version = withoutChannel(release);
    const folder = path.join(runtimes, `snapref-${kind}-${version}`);
    const present = readRuntime(folder);
    if (present && !(await problemWith(present))) return present;
    if (!present && existsSync(folder)) {
      throw new EnvironmentError(`${folder} has no manifest that snapref can read`, "remove that folder and try again");
    }

    report(`Downloading ${kind} ${version}`);
    const unpacked = path.join(staging, "runtime");
    mkdirSync(unpacked);
    const executable = await download(source, { kind, version: release, scratch: staging, folder: unpacked });
    const { manifest } = saveManifest(await describeBuild(unpacked, { kind, source: "download", version, executable }));
    if (present) renamePatiently(folder, path.join(staging, "replaced"), RENAME_PATIENCE_MS);
    // Another install of the same version may have been quicker.
    const theirs = readRuntime(folder);
    if (theirs) return theirs;
    renamePatiently(unpacked, folder, RENAME_PATIENCE_MS);
    if (kind !== "firefox") allowSandboxOnWindows(path.dirname(path.join(folder, executable)));
    return { folder, path: path.join(folder, executable), manifest };
  } catch (error) {
    throw errorCode(error) ? homeError("install into", runtimes, error) : error;
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The full browser for Windows comes with a program that lets its sandbox read its folder. Its exit code is unreliable. */
function allowSandboxOnWindows(folder: string): void {
  const setup = path.join(folder, "setup.exe");
  if (process.platform === "win32" && existsSync(setup))
    spawnSync(setup, [`--configure-browser-in-directory=${folder}`]);
}
