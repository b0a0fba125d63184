// Chrome for Testing's lists and archives, from Google or from a mirror with the same layout.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { Browser, BrowserPlatform, DefaultProvider, detectBrowserPlatform } from "@puppeteer/browsers";
import { EnvironmentError, errorCode, messageOf, SnaprefError } from "../../base/index.ts";
import { fetchFile, FetchFailure } from "./fetch-file.ts";
import type { RuntimeKind } from "./manifest.ts";
import { unzip } from "./unzip.ts";
import { FULL_VERSION, satisfies } from "./versions.ts";

const LISTS = "https://googlechromelabs.github.io/chrome-for-testing";
const LIST_FIRST_BYTE_MS = 60_000;
/** A caching mirror or a scanning proxy may fetch the whole archive before it sends any of it. */
const ARCHIVE_FIRST_BYTE_MS = 600_000;
const PRODUCTS = { "headless-shell": Browser.CHROMEHEADLESSSHELL, "chrome-for-testing": Browser.CHROME };
const LOGIN_FORM = "https://USER:PASSWORD@HOST/PATH, with any of / ? # % in the login percent-encoded";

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

function mirror(): string | undefined {
  const address = process.env.SNAPREF_DOWNLOAD_URL?.replace(/\/+$/, "");
  if (!address) return undefined;
  // An @ after the host means that a password was cut short by one of its own characters.
  const isWellFormed = /^https?:\/\/[^/?#\\]+(\/[^@?#]*)?$/i.test(address) && !/%(?![\da-f]{2})/i.test(address);
  if (isWellFormed && URL.canParse(address)) return address;
  // The value is not shown, since it may hold a password.
  throw new SnaprefError("usage", "SNAPREF_DOWNLOAD_URL is not the http or https address of a folder", {
    hint: `write it as https://HOST/PATH, or as ${LOGIN_FORM}`,
  });
}

function unreachable(failure: FetchFailure): SnaprefError {
  if (failure.status !== 401 || !mirror()) return new DownloadUnreachable(failure.message);
  return new EnvironmentError(
    `the mirror wants a login, or refuses this one: ${failure.message}`,
    `write SNAPREF_DOWNLOAD_URL as ${LOGIN_FORM}`,
  );
}

function unknownVersion(wanted: string): SnaprefError {
  const source = mirror() ? "the mirror" : "Chrome for Testing";
  return new SnaprefError("usage", `${source} has no version ${wanted} for this platform`, {
    hint: "ask for a milestone such as 150, or for a full version that was released",
  });
}

type VersionList = Partial<Record<"channels" | "milestones", Record<string, { version?: string }>>>;

/** The full version that a channel, a milestone (`150`) or a version stands for. `scratch` is a folder to work in. */
export async function lookUpVersion(wanted: string, scratch: string): Promise<string> {
  if (FULL_VERSION.test(wanted)) return wanted;
  const isMilestone = /^\d/.test(wanted);
  const name = isMilestone ? "latest-versions-per-milestone.json" : "last-known-good-versions.json";
  const address = `${mirror() ?? LISTS}/${name}`;
  let listed: [string, { version?: string }][];
  try {
    const list = JSON.parse(readFileSync(await fetchFile(address, scratch, LIST_FIRST_BYTE_MS), "utf8")) as VersionList;
    listed = Object.entries({ ...list.channels, ...list.milestones });
  } catch (error) {
    throw error instanceof FetchFailure
      ? unreachable(error)
      : new DownloadUnreachable(`${name} is no list of versions`);
  }
  const version = listed.find(([key]) => key.toLowerCase() === wanted)?.[1]?.version ?? "";
  // The version becomes a folder's name, so its form is checked.
  if (FULL_VERSION.test(version) && (!isMilestone || satisfies(version, { version: wanted }))) return version;
  throw unknownVersion(wanted);
}

/** Where a build's archive is, and the executable's path within it. */
function locate(kind: RuntimeKind, version: string): { address: string; executable: string; isLinuxArm: boolean } {
  const platform = detectBrowserPlatform();
  if (!platform) throw new DownloadUnreachable(`it has no build for ${process.platform} on ${process.arch}`);
  const [layout, build] = [new DefaultProvider(mirror()), { browser: PRODUCTS[kind], buildId: version, platform }];
  const [address, executable] = [layout.getDownloadUrl(build).href, layout.getExecutablePath(build)];
  if (platform !== BrowserPlatform.LINUX_ARM) return { address, executable, isLinuxArm: false };
  // The library's major for Node 20 names the x64 build here. The one for Arm has the same layout.
  return {
    address: address.replace(/linux64\/([\w-]+)linux64\.zip$/, "linux-arm64/$1linux-arm64.zip"),
    executable: executable.replace("linux64", "linux-arm64"),
    isLinuxArm: true,
  };
}

/** Downloads a build to `scratch` and unpacks it into `folder`. Returns the executable's path within that. */
export async function download(kind: RuntimeKind, version: string, scratch: string, folder: string): Promise<string> {
  const { address, executable, isLinuxArm } = locate(kind, version);
  try {
    await unzip(await fetchFile(address, scratch, ARCHIVE_FIRST_BYTE_MS), folder);
    if (!existsSync(path.join(folder, executable))) throw new Error(`it does not hold ${executable}`);
    return executable;
  } catch (error) {
    if (error instanceof FetchFailure && error.status === 404)
      throw isLinuxArm ? new DownloadUnreachable(`${version} has no build for Linux on Arm`) : unknownVersion(version);
    if (error instanceof FetchFailure && !error.hasBegun) throw unreachable(error);
    // A full disk is not the download's fault.
    if (/^E[A-Z]+$/.test(errorCode(error) ?? "")) throw error;
    throw new EnvironmentError(
      `the download of ${kind} ${version} is incomplete or damaged: ${messageOf(error)}`,
      "nothing was installed; run the command again",
    );
  }
}
