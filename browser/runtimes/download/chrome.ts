// Chrome for Testing's lists and archives.
import { Browser, BrowserPlatform, DefaultProvider, detectBrowserPlatform } from "@puppeteer/browsers";
import { DownloadUnreachable, fetchList, mirror, type Source, unknownVersion } from "./download.ts";
import { fetchFile, FetchFailure } from "./fetch-file.ts";
import type { RuntimeKind } from "../manifest.ts";
import { unzip } from "./unzip.ts";
import { FULL_VERSION, satisfies } from "../versions.ts";

const LISTS = "https://googlechromelabs.github.io/chrome-for-testing";

type VersionList = Partial<Record<"channels" | "milestones", Record<string, { version?: string }>>>;

/** Where a build's archive is, and the executable's path within it. */
function locate(kind: RuntimeKind, version: string): { address: string; executable: string; isLinuxArm: boolean } {
  const platform = detectBrowserPlatform();
  if (!platform)
    throw new DownloadUnreachable("chromium", `it has no build for ${process.platform} on ${process.arch}`);
  const [layout, build] = [
    new DefaultProvider(mirror()),
    { browser: kind === "headless-shell" ? Browser.CHROMEHEADLESSSHELL : Browser.CHROME, buildId: version, platform },
  ];
  const [address, executable] = [layout.getDownloadUrl(build).href, layout.getExecutablePath(build)];
  if (platform !== BrowserPlatform.LINUX_ARM) return { address, executable, isLinuxArm: false };
  // The library's major for Node 20 names the x64 build here. The one for Arm has the same layout.
  return {
    address: address.replace(/linux64\/([\w-]+)linux64\.zip$/, "linux-arm64/$1linux-arm64.zip"),
    executable: executable.replace("linux64", "linux-arm64"),
    isLinuxArm: true,
  };
}

export const CHROME_SOURCE: Source = {
  async lookUp(wanted, scratch) {
    if (FULL_VERSION.test(wanted)) return wanted;
    const isMilestone = /^\d/.test(wanted);
    const name = isMilestone ? "latest-versions-per-milestone.json" : "last-known-good-versions.json";
    const list = await fetchList<VersionList>("chromium", `${mirror() ?? LISTS}/${name}`, scratch);
    const listed = Object.entries({ ...list.channels, ...list.milestones });
    const version = listed.find(([key]) => key.toLowerCase() === wanted)?.[1]?.version ?? "";
    // The version becomes a folder's name, so its form is checked.
    if (FULL_VERSION.test(version) && (!isMilestone || satisfies(version, { version: wanted }))) return version;
    throw unknownVersion("chromium", wanted);
  },

  async unpack({ kind, version, scratch, folder, firstByteMs }) {
    const { address, executable, isLinuxArm } = locate(kind, version);
    const archive = await fetchFile(address, scratch, firstByteMs).catch((error: unknown) => {
      const isMissing = error instanceof FetchFailure && error.status === 404;
      throw isLinuxArm && isMissing
        ? new DownloadUnreachable("chromium", `${version} has no build for Linux on Arm`)
        : error;
    });
    await unzip(archive, folder);
    return executable;
  },
};
