// Firefox's list of versions and its archives, from Mozilla or from a mirror with the same layout.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { Browser, DefaultProvider, detectBrowserPlatform } from "@puppeteer/browsers";
import { renamePatiently } from "../../../base/index.ts";
import { DownloadUnreachable, fetchList, mirror, type Source, unknownVersion } from "./download.ts";
import { fetchFile } from "./fetch-file.ts";
import { FULL_FIREFOX_VERSION, satisfies } from "../versions.ts";

const LISTS = "https://product-details.mozilla.org/1.0";
const CHANNELS: Record<string, string> = { stable: "LATEST_FIREFOX_VERSION", esr: "FIREFOX_ESR" };

export const FIREFOX_SOURCE: Source = {
  async lookUp(wanted, scratch) {
    if (FULL_FIREFOX_VERSION.test(wanted)) return wanted;
    const list = await fetchList<Record<string, unknown>>(
      "firefox",
      `${mirror() ?? LISTS}/firefox_versions.json`,
      scratch,
    );
    // The version becomes a folder's name, so its form is checked.
    const current = Object.entries(CHANNELS)
      .map(([channel, key]) => ({ channel, version: String(list[key]) }))
      .filter(({ version }) => FULL_FIREFOX_VERSION.test(version));
    const found = current.find(({ channel, version }) => channel === wanted || satisfies(version, { version: wanted }));
    // The list has only today's releases. Every milestone began with this one.
    if (found ?? /^\d+$/.test(wanted)) return found?.version ?? `${wanted}.0`;
    throw unknownVersion("firefox", wanted);
  },

  async unpack({ version, scratch, folder, firstByteMs }) {
    const platform = detectBrowserPlatform();
    if (!platform)
      throw new DownloadUnreachable("firefox", `it has no build for ${process.platform} on ${process.arch}`);
    const [layout, build] = [
      new DefaultProvider(mirror()),
      { browser: Browser.FIREFOX, buildId: `stable_${version}`, platform },
    ];
    const executable = layout.getExecutablePath(build);
    // The archive is a tar, a disk image or an installer, each of which the library knows how to open.
    const unpacked = await fetchFile(layout.getDownloadUrl(build).href, scratch, firstByteMs, { holding: executable });
    if (existsSync(unpacked))
      for (const name of readdirSync(unpacked)) renamePatiently(path.join(unpacked, name), path.join(folder, name));
    return executable;
  },
};
