import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { resolveRuntime } from "../../../browser/runtimes/resolve.ts";
import { isBrowserVersion, satisfies } from "../../../browser/runtimes/versions.ts";
import { project, writeFiles } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";
import { emptyHome } from "./mirror.ts";

test("a version of Firefox has up to three parts, and its channel is no part of it", () => {
  const values = [153, "153.0", "153.0.1", "153.9.0esr", "153.0.1.1", "153esr", "154.0b3", "../153"];
  expect(values.filter((value) => isBrowserVersion(value, "firefox"))).toEqual(values.slice(0, 4));
  const pins = ["15", "153", "153.9", "153.9.0esr", "153.9.1"];
  expect(pins.filter((version) => satisfies("153.9.0", { version }))).toEqual(["153", "153.9", "153.9.0esr"]);
});

test.runIf(process.platform === "linux" && process.arch === "x64")(
  "Firefox is downloaded, checked, pinned and verified, and a version for Chrome does not pin it",
  async () => {
    const { path: real } = await resolveRuntime({ browser: "firefox" });
    const build = writeFiles(project(), { "firefox/firefox": `#!/bin/sh\nexec "${real}" "$@"\n` });
    fs.chmodSync(path.join(build, "firefox/firefox"), 0o755);
    const archive = execFileSync("tar", ["-cJ", "firefox"], { cwd: build });
    const mirror = await serve({
      "/firefox_versions.json": ({ json }) => json({ LATEST_FIREFOX_VERSION: "157.0.1", FIREFOX_ESR: "153.9.0esr" }),
      "/153.9.0esr/linux-x86_64/en-US/firefox-153.9.0esr.tar.xz": ({ response }) => response.end(archive),
    });
    const home = emptyHome(mirror.origin, { "snapref.config.ts": 'export default { browserVersion: "150" };' });
    home.env.SNAPREF_FIREFOX = undefined;
    const install = (...flags: string[]) => home.run("runtime", "install", "--runtime", "firefox", ...flags);

    expect((await home.run("doctor", "--browser", "firefox")).text).toContain("runtime install --runtime firefox");
    expect((await install()).text).toContain("the mirror has no version 157.0.1");
    expect((await install("--version", "150.0.1.1")).text).toContain("not a version of Firefox");
    const installed = await install("--version", "153", "--json");
    expect(JSON.parse(installed.stdout || "{}"), installed.text).toMatchObject({
      kind: "firefox",
      version: "153.9.0",
      source: "download",
      acceptance: { passed: true },
    });
    expect((await install("--if-missing", "--json")).stdout).toContain('"installed":false');

    home.env.SNAPREF_BROWSER_VERSION = "157";
    expect((await home.run("doctor", "--browser", "firefox")).text).toContain("asks for Firefox 157");
    home.env.SNAPREF_BROWSER_VERSION = undefined;
    fs.appendFileSync(JSON.parse(installed.stdout).path, "# changed\n");
    expect((await home.run("runtime", "verify", "--all")).text).toContain("SHA-256 differs");
  },
);
