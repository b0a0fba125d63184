import { crc32 } from "node:zlib";
import { Browser, computeExecutablePath, detectBrowserPlatform, getDownloadUrl } from "@puppeteer/browsers";
import { type Route, serve } from "../../support/site.ts";

/** A zip archive of one executable file, stored without compression. */
export function zipOf(name: string, content: string) {
  const [path, data] = [Buffer.from(name), Buffer.from(content)];
  const fields = (...pairs: [bytes: 2 | 4, value: number][]) =>
    Buffer.concat(pairs.map(([bytes, value]) => Buffer.from(Uint32Array.of(value).buffer, 0, bytes)));
  // prettier-ignore
  const shared = fields([2, 10], [4, 0], [4, 0x210000], [4, crc32(data)], [4, data.length], [4, data.length], [2, path.length], [2, 0]);
  const local = Buffer.concat([fields([4, 0x04034b50]), shared, path, data]);
  const attributes = fields([4, 0], [2, 0], [4, 0o100755 * 0x10000], [4, 0]);
  const central = Buffer.concat([fields([4, 0x02014b50], [2, 0x31e]), shared, attributes, path]);
  const end = fields([4, 0x06054b50], [4, 0], [2, 1], [2, 1], [4, central.length], [4, local.length], [2, 0]);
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
    const route = send(zipOf(executable, `#!/bin/sh\n${script}\n`));
    routes[getDownloadUrl(browser, platform, buildId, origin).pathname] = (exchange) => {
      downloads.push(buildId);
      return typeof route === "function" && route(exchange);
    };
  }
  return { origin, routes, publish, downloads };
}
