import path from "node:path";
import {
  Browser,
  BrowserPlatform,
  computeExecutablePath,
  detectBrowserPlatform,
  install,
  resolveBuildId,
} from "@puppeteer/browsers";
import { EnvironmentError, messageOf, SnaprefError } from "../../base/errors.ts";
import { linuxArmSource } from "./linux-arm.ts";
import type { RuntimeKind } from "./manifest.ts";

const LOOKUP_TIMEOUT_MS = 10_000;
const STALL_TIMEOUT_MS = 30_000;
const UNPACK_TIMEOUT_MS = 600_000;
const PRODUCTS = { "headless-shell": Browser.CHROMEHEADLESSSHELL, "chrome-for-testing": Browser.CHROME };

/** Nothing could be fetched at all, which is when a distribution's own build may stand in. */
export class DownloadUnreachable extends EnvironmentError {
  constructor(reason: string) {
    super(
      `cannot download Chrome for Testing: ${reason}`,
      "set HTTPS_PROXY, or SNAPREF_DOWNLOAD_URL to a mirror; on Debian, --with-deps installs the distribution's build; " +
        "or set SNAPREF_CHROME to a browser you have",
    );
  }
}

const mirror = (): string | undefined => process.env.SNAPREF_DOWNLOAD_URL?.replace(/\/+$/, "") || undefined;

function platform(): BrowserPlatform {
  const found = detectBrowserPlatform();
  if (found) return found;
  throw new DownloadUnreachable(`it has no build for ${process.platform} on ${process.arch}`);
}

/** The full version that a channel, a milestone (`140`) or a version stands for. */
export async function lookUpVersion(wanted: string): Promise<string> {
  if (/^\d+(\.\d+){3}$/.test(wanted)) return wanted;
  const base = mirror();
  const lookup = base ? lookUpOnMirror(base, wanted) : resolveBuildId(Browser.CHROME, platform(), wanted);
  const version = await watched(() => lookup).catch((error: unknown) => {
    throw new DownloadUnreachable(messageOf(error instanceof Error && error.cause ? error.cause : error));
  });
  // The version becomes a folder's name.
  if (version && /^\d+(\.\d+){3}$/.test(version)) return version;
  throw unknownVersion(wanted);
}

async function lookUpOnMirror(base: string, wanted: string): Promise<string | undefined> {
  const list = /^\d/.test(wanted) ? "latest-versions-per-milestone.json" : "last-known-good-versions.json";
  const response = await fetch(`${base}/${list}`, { signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`the mirror answers ${response.status} for ${list}`);
  const { channels, milestones } = (await response.json()) as Record<string, Record<string, { version?: string }>>;
  return Object.entries({ ...channels, ...milestones }).find(([name]) => name.toLowerCase() === wanted)?.[1].version;
}

function unknownVersion(wanted: string): SnaprefError {
  return new SnaprefError("usage", `Chrome for Testing has no version ${wanted} for this platform`, {
    hint: "give --channel stable, a milestone such as --version 140, or a full version that was released",
  });
}

/** Downloads and unpacks a build into `folder`. Returns the executable's path within it. */
export async function download(kind: RuntimeKind, version: string, folder: string): Promise<string> {
  const build = { browser: PRODUCTS[kind], buildId: version, platform: platform(), baseUrl: mirror() };
  const isLinuxArm = build.platform === BrowserPlatform.LINUX_ARM;
  let hasBegun = false;
  try {
    await watched((allow) =>
      install({
        ...build,
        ...(isLinuxArm && linuxArmSource(build.baseUrl)),
        cacheDir: folder,
        downloadProgressCallback(received, total) {
          hasBegun = true;
          allow(received < total ? STALL_TIMEOUT_MS : UNPACK_TIMEOUT_MS);
        },
      }),
    );
    // The path that `install` returns is worked out before it stores a provider's own.
    return path.relative(folder, computeExecutablePath({ ...build, cacheDir: folder }));
  } catch (error) {
    const reason = /^All providers failed.*\n\s*- \w+: (.*)/.exec(messageOf(error))?.[1] ?? messageOf(error);
    if (/returned code 404/.test(reason))
      throw isLinuxArm ? new DownloadUnreachable(`${version} has no build for Linux on Arm`) : unknownVersion(version);
    if (!hasBegun) throw new DownloadUnreachable(reason);
    throw new EnvironmentError(
      `the download of ${kind} ${version} is incomplete or damaged: ${reason}`,
      "nothing was installed; run the command again",
    );
  }
}

/**
 * The library has no timeouts, and never settles when a connection is cut part-way: the process just runs out of work.
 * `allow(ms)` sets how long the next sign of life may take.
 */
async function watched<T>(work: (allow: (ms: number) => void) => Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  let fail: (error: Error) => void;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  const onIdle = (): void => fail(new Error("the connection was cut"));
  const allow = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => fail(new Error(`no answer for ${ms / 1000}s`)), ms).unref();
  };
  process.once("beforeExit", onIdle);
  allow(LOOKUP_TIMEOUT_MS);
  try {
    return await Promise.race([work(allow), failure]);
  } finally {
    clearTimeout(timer);
    process.off("beforeExit", onIdle);
  }
}
