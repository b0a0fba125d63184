import fs from "node:fs";
import path from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { Browser, computeExecutablePath, detectBrowserPlatform, getDownloadUrl } from "@puppeteer/browsers";
import { project, snapref } from "../../support/cli.ts";
import { type Route, serve } from "../../support/site.ts";

/** A zip archive of compressed files. They are executable, unless `mode` says something else. */
export function zipOf(...files: { name: string; content: string; mode?: number }[]) {
  const fields = (...pairs: [bytes: 2 | 4, value: number][]) =>
    Buffer.concat(pairs.map(([bytes, value]) => Buffer.from(Uint32Array.of(value).buffer, 0, bytes)));
  let [local, central] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const { name, content, mode = 0o100755 } of files) {
    const [title, data] = [Buffer.from(name), Buffer.from(content)];
    const packed = deflateRawSync(data);
    // prettier-ignore
    const shared = fields([2, 20], [2, 0], [2, 8], [4, 0x210000], [4, crc32(data)], [4, packed.length], [4, data.length], [2, title.length], [2, 0]);
    const attributes = fields([4, 0], [2, 0], [4, mode * 0x10000], [4, local.length]);
    central = Buffer.concat([central, fields([4, 0x02014b50], [2, 0x31e]), shared, attributes, title]);
    local = Buffer.concat([local, fields([4, 0x04034b50]), shared, title, packed]);
  }
  const count: [2, number] = [2, files.length];
  const end = fields([4, 0x06054b50], [4, 0], count, count, [4, central.length], [4, local.length], [2, 0]);
  return Buffer.concat([local, central, end]);
}

/** A loopback server with the layout of Chrome for Testing's, whose stable channel is `stable`. */
export async function serveMirror(stable: string) {
  const { origin, routes } = await serve({
    "/last-known-good-versions.json": ({ json }) => json({ channels: { Stable: { version: stable } } }),
    "/latest-versions-per-milestone.json": ({ json }) =>
      json({ milestones: { [parseInt(stable)]: { version: stable } } }),
  });
  const downloads: string[] = [];
  /** Publishes a build whose executable is `script`. `send` may spoil the archive on its way. */
  function publish(
    buildId: string,
    script: string,
    {
      browser = Browser.CHROMEHEADLESSSHELL,
      send = (archive: Buffer): Route =>
        ({ response }) =>
          response.end(archive),
    } = {},
  ) {
    const platform = detectBrowserPlatform()!;
    const executable = computeExecutablePath({ cacheDir: "/", browser, platform, buildId }).split(`${buildId}/`)[1]!;
    const route = send(zipOf({ name: executable, content: `#!/bin/sh\n${script}\n` }));
    routes[getDownloadUrl(browser, platform, buildId, origin).pathname] = (exchange) => {
      downloads.push(buildId);
      return typeof route === "function" && route(exchange);
    };
  }
  return { origin, routes, publish, downloads };
}

/** The published "builds" are shell scripts, in the layout of the download library, which lacks Linux on Arm. */
export const CAN_PUBLISH = process.platform === "darwin" || (process.platform === "linux" && process.arch === "x64");

/** An empty home that installs from `downloadUrl`, and a project of `files` to run in. `env` may be changed. */
export function emptyHome(downloadUrl: string, files: Record<string, string> = {}) {
  const [home, cwd] = [project(), project(files)];
  const env: Record<string, string | undefined> = {
    SNAPREF_HOME: home,
    SNAPREF_CHROME: undefined,
    SNAPREF_BROWSER_VERSION: undefined,
    SNAPREF_DOWNLOAD_URL: downloadUrl,
    no_proxy: "*",
  };
  const run = (...args: string[]) => snapref(args, { cwd, env });
  const json = async (...args: string[]) => JSON.parse((await run(...args, "--json")).stdout);
  return { home, cwd, env, run, json, entries: () => fs.readdirSync(path.join(home, "runtimes")) };
}
