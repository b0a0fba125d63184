import fs from "node:fs";
import path from "node:path";
import { Browser } from "@puppeteer/browsers";
import { describe, expect, test } from "vitest";
import { resolveRuntime } from "../../../browser/runtimes/resolve.ts";
import { project, readJson, snapref, writeFiles } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";
import { serveMirror } from "./mirror.ts";

const real = await resolveRuntime();
const WORKING = `exec "${real.path}" "$@"`;
const mirror = await serveMirror("140.0.10.1");
for (const version of ["140.0.10.1", "140.0.9.1", "99.0.1.1"]) mirror.publish(version, WORKING);

function newHome(downloadUrl = mirror.origin) {
  const home = project();
  const env = { SNAPREF_HOME: home, SNAPREF_CHROME: undefined, SNAPREF_DOWNLOAD_URL: downloadUrl, no_proxy: "*" };
  const run = (...args: string[]) => snapref(args, { env });
  const json = async (...args: string[]) => JSON.parse((await run(...args, "--json")).stdout);
  return { home, env, run, json, entries: () => fs.readdirSync(path.join(home, "runtimes")) };
}

test("with no browser, doctor exits 3 and says how to get one", async () => {
  const { code, stdout } = await newHome().run("doctor", "--json");
  expect([code, JSON.parse(stdout)]).toEqual([
    3,
    { error: "no browser is installed", remediation: expect.stringContaining("snapref runtime install") },
  ]);
});

test("SNAPREF_CHROME is taken as it is, and --if-missing then installs nothing", async () => {
  const { home, env } = newHome();
  const options = { env: { ...env, SNAPREF_CHROME: real.path } };
  expect(JSON.parse((await snapref(["doctor", "--json"], options)).stdout)).toMatchObject({
    resolved_runtime: "custom",
    managed: false,
    path: real.path,
    version: expect.stringMatching(/^\d+\./),
  });
  expect(await snapref(["runtime", "install", "--if-missing"], options)).toMatchObject({ code: 0, text: "" });
  expect(fs.readdirSync(home)).toEqual([]);
});

// The published "builds" are shell scripts, in the layout of the download library, which lacks Linux on Arm.
describe.runIf(process.platform === "darwin" || (process.platform === "linux" && process.arch === "x64"))(
  "downloads",
  () => {
    test("install, verify, repair, benchmark and prune", async () => {
      const { home, run, json, entries } = newHome();
      writeFiles(home, { "runtimes/another-tools/manifest.json": "{}" });
      const installed = await json("runtime", "install");
      expect(installed).toMatchObject({ version: "140.0.10.1", managed: true, acceptance: { passed: true } });
      expect(await json("doctor")).toMatchObject({ resolved_runtime: "headless-shell", path: installed.path });
      expect((await run("doctor", "--headful")).stderr).toContain("runtime install --runtime chrome-for-testing");

      // The same size and time get past a launch, but not past the hash.
      const { mtime } = fs.statSync(installed.path);
      fs.writeFileSync(installed.path, fs.readFileSync(installed.path, "utf8").replace(/\n$/, " "));
      fs.utimesSync(installed.path, mtime, mtime);
      expect(await run("runtime", "verify", "--all")).toMatchObject({
        code: 3,
        stdout: expect.stringMatching(/SHA-256/),
      });
      fs.appendFileSync(installed.path, "\n");
      expect((await json("doctor")).error).toContain("has changed since it was installed");
      await run("runtime", "install", "--version", "140");
      fs.utimesSync(installed.path, 0, 0);
      expect((await run("runtime", "verify")).code).toBe(0);
      expect(await json("runtime", "benchmark", "--samples", "2")).toMatchObject([{ samples: 2, passed: 2 }]);

      await Promise.all(["99.0.1.1", "140.0.9.1"].map((version) => run("runtime", "install", "--version", version)));
      const versions = async () => (await json("runtime", "list")).map((each: { version: string }) => each.version);
      expect((await run("runtime", "prune")).stdout).toContain("Would remove headless-shell 99.0.1.1");
      expect(await versions()).toEqual(["140.0.10.1", "140.0.9.1", "99.0.1.1"]);
      await run("runtime", "prune", "--keep", "1", "--apply");
      expect(entries()).toEqual(["another-tools", "snapref-headless-shell-140.0.10.1"]);
    });

    test("auto passes over a Headless Shell that has not passed its check", async () => {
      mirror.publish("140.0.10.1", WORKING, { browser: Browser.CHROME });
      const { home, run, json } = newHome();
      await Promise.all(
        ["headless-shell", "chrome-for-testing"].map((kind) => run("runtime", "install", "--runtime", kind)),
      );
      const file = path.join(home, "runtimes/snapref-headless-shell-140.0.10.1/snapref-runtime.json");
      fs.writeFileSync(file, JSON.stringify({ ...readJson(file), acceptance: { passed: false } }));
      expect((await json("doctor")).resolved_runtime).toBe("chrome-for-testing");
    });

    test("an upgraded system build is checked again, and never pruned", async () => {
      const { home, run, json } = newHome();
      const executable = path.join(home, "browser");
      fs.writeFileSync(executable, `#!/bin/sh\n${WORKING}\n`, { mode: 0o755 });
      const old = {
        format: "snapref.runtime.v1",
        kind: "headless-shell",
        source: "system",
        version: "1.0.0.0",
        executable,
      };
      writeFiles(home, { "runtimes/snapref-headless-shell-system/snapref-runtime.json": JSON.stringify(old) });
      await run("runtime", "prune", "--keep", "0", "--apply");
      const { version } = await json("doctor");
      expect(await json("runtime", "list")).toMatchObject([{ version, managed: false, acceptance: { passed: true } }]);
    });

    mirror.publish("1.0.0.1", WORKING, {
      send:
        (archive) =>
        ({ response }) =>
          response.end(archive.subarray(0, 90)),
    });
    mirror.publish("1.0.0.2", WORKING, {
      send:
        (archive) =>
        ({ response }) =>
          response
            .writeHead(200, { "content-length": archive.length })
            .write(archive.subarray(0, 90), () => response.destroy()),
    });
    mirror.publish(
      "1.0.0.3",
      "echo 'chrome: error while loading shared libraries: libnss3.so: cannot open' >&2; exit 127",
    );
    test.each([
      ["a cut-off archive", "1.0.0.1", 3, "incomplete or damaged"],
      ["a connection that is cut", "1.0.0.2", 3, "incomplete or damaged"],
      ["a missing library", "1.0.0.3", 3, "libnss3.so is missing\nhint: run `snapref runtime install --with-deps`"],
      ["a version that was never released", "1.0.0.4", 2, "has no version 1.0.0.4"],
    ])("%s installs nothing", async (_, version, code, words) => {
      const { run, entries } = newHome();
      expect(await run("runtime", "install", "--version", version)).toMatchObject({
        code,
        stderr: expect.stringContaining(words),
      });
      expect(entries()).toEqual([]);
    });
  },
);

describe("when the download is out of reach", async () => {
  const { origin } = await serve({ "/last-known-good-versions.json": ({ response }) => response.destroy() });

  test("the error names the ways round it", async () => {
    expect(await newHome(origin).run("runtime", "install")).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("--with-deps"),
    });
  });

  test.runIf(fs.existsSync("/usr/lib/chromium/chromium-headless-shell"))(
    "--with-deps records Debian's build",
    async () => {
      expect(await newHome(origin).json("runtime", "install", "--with-deps")).toMatchObject({
        source: "system",
        managed: false,
        acceptance: { passed: true },
      });
    },
  );
});
