import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { CHROME_SOURCE } from "../../../browser/runtimes/download/chrome.ts";
import { download, DownloadUnreachable } from "../../../browser/runtimes/download/download.ts";
import { project } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";
import { zipOf } from "./mirror.ts";

const mirror = await serve({});
for (const [version, platform] of [
  ["153.0.1.1", "linux-arm64"],
  ["153.0.1.1", "linux64"],
  ["140.0.1.1", "linux64"],
] as const) {
  for (const product of ["chrome", "chrome-headless-shell"]) {
    mirror.routes[`/${version}/${platform}/${product}-${platform}.zip`] = ({ response }) =>
      response.end(zipOf({ name: `${product}-${platform}/${product}`, content: `${product} for ${platform}` }));
  }
}
vi.spyOn(os, "platform").mockReturnValue("linux");
vi.spyOn(os, "arch").mockReturnValue("arm64");
vi.stubEnv("SNAPREF_DOWNLOAD_URL", mirror.origin).stubEnv("no_proxy", "*");
afterAll(() => void vi.restoreAllMocks().unstubAllEnvs());

test.for([
  ["headless-shell", "chrome-headless-shell for linux-arm64"],
  ["chrome-for-testing", "chrome for linux-arm64"],
] as const)("Linux on Arm gets its own build of %s", async ([kind, content]) => {
  const folder = project();
  expect(
    fs.readFileSync(
      path.join(folder, await download(CHROME_SOURCE, { kind, version: "153.0.1.1", scratch: project(), folder })),
      "utf8",
    ),
  ).toBe(content);
});

test("a version without one is out of reach, and the x64 build is not taken", async () => {
  const downloading = download(CHROME_SOURCE, {
    kind: "headless-shell",
    version: "140.0.1.1",
    scratch: project(),
    folder: project(),
  });
  await expect(downloading).rejects.toThrow(DownloadUnreachable);
  await expect(downloading).rejects.toThrow("140.0.1.1 has no build for Linux on Arm");
});
