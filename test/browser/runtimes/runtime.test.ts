import fs from "node:fs";
import path from "node:path";
import { Browser } from "@puppeteer/browsers";
import { describe, expect, test } from "vitest";
import { resolveRuntime } from "../../../browser/runtimes/resolve.ts";
import { readJson, snapref, writeFiles } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";
import { CAN_PUBLISH, emptyHome, serveMirror } from "./mirror.ts";

const real = await resolveRuntime();
const WORKING = `exec "${real.path}" "$@"`;
const mirror = await serveMirror("140.0.10.1");
for (const version of ["140.0.10.1", "140.0.9.1", "99.0.1.1"]) mirror.publish(version, WORKING);

const newHome = (downloadUrl = mirror.origin) => emptyHome(downloadUrl);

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

test("--runtime external is SNAPREF_CHROME and nothing else", async () => {
  const { env, json } = newHome();
  expect((await json("doctor", "--runtime", "external")).error).toContain("that variable is not set");
  env.SNAPREF_CHROME = real.path;
  expect(await json("doctor", "--runtime", "external")).toMatchObject({ resolved_runtime: "custom", path: real.path });
});

// Root can read any folder, so a file stands in for one that is closed to this user.
test.runIf(process.platform !== "win32")("a home that cannot be read is not called empty", async () => {
  const { home, json } = newHome();
  writeFiles(home, { runtimes: "" });
  expect(await json("doctor")).toEqual({
    error: expect.stringContaining(`cannot read ${path.join(home, "runtimes")}`),
    remediation: expect.stringContaining("SNAPREF_HOME"),
  });
});

describe.runIf(CAN_PUBLISH)("downloads", () => {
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
    expect((await json("runtime", "prune", "--runtime", "chrome-for-testing")).runtimes).toEqual([]);
    await run("runtime", "prune", "--runtime", "headless-shell", "--keep", "1", "--apply");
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
  test("a browser that cannot start is kept, and is checked and used once it can", async () => {
    const fault = "echo 'chrome: error while loading shared libraries: libnss3.so: cannot open' >&2; exit 127";
    mirror.publish("1.0.0.3", `[ -n "$HAS_LIBRARY" ] || { ${fault}; }\n${WORKING}`);
    const { env, run, json } = newHome();
    const words = /libnss3.so is missing .*\nhint: run `snapref runtime install --with-deps`/;
    const failed = await run("runtime", "install", "--version", "1.0.0.3");
    expect(failed).toMatchObject({ code: 3, stderr: expect.stringMatching(words) });
    const [kept] = await json("runtime", "list");
    expect([failed.stderr.includes(kept.path), kept.file, kept.auto]).toEqual([true, "unchanged", false]);
    expect(await run("doctor")).toMatchObject({ code: 3, stderr: expect.stringMatching(words) });
    expect((await run("init")).stdout).toContain("Next: snapref doctor");
    env.HAS_LIBRARY = "1";
    expect((await json("doctor")).path).toBe(kept.path);
    expect(await json("runtime", "list")).toMatchObject([{ acceptance: { passed: true } }]);
  });

  test("a mirror's login is sent with the list and the archive, and is never printed", async () => {
    const guarded = await serveMirror("140.0.10.1");
    guarded.publish("140.0.10.1", WORKING);
    for (const [address, route] of Object.entries(guarded.routes)) {
      guarded.routes[address] = (exchange) =>
        exchange.request.headers.authorization === `Basic ${btoa("ci:lan/tern")}`
          ? typeof route === "function" && route(exchange)
          : exchange.response.writeHead(401).end();
    }
    const attempt = async (password: string, ...flags: string[]) => {
      const { env, run } = newHome(guarded.origin.replace("//", `//ci:${password}@`));
      env.DEBUG = "puppeteer:*";
      const { code, text } = await run("runtime", "install", ...flags);
      expect(text).not.toContain("tern");
      return [code, text];
    };
    expect(await attempt("lan%2Ftern")).toEqual([0, expect.stringContaining("Installed")]);
    expect(await attempt("lantern", "--version=140.0.10.1")).toEqual([3, expect.stringContaining("refuses this")]);
    expect(await attempt("lan/tern")).toEqual([2, expect.stringContaining("percent-encoded")]);
  });

  mirror.routes["/hangs-up"] = ({ response }) => response.destroy();
  mirror.publish("1.0.0.5", WORKING, {
    send:
      () =>
      ({ response }) =>
        response.writeHead(302, { location: `${mirror.origin}/hangs-up` }).end(),
  });
  test.each([
    ["a redirect to a server that hangs up", "1.0.0.5", 3, "cannot download Chrome for Testing"],
    ["a cut-off archive", "1.0.0.1", 3, "incomplete or damaged"],
    ["a connection that is cut", "1.0.0.2", 3, "incomplete or damaged"],
    ["a version that was never released", "1.0.0.4", 2, "has no version 1.0.0.4"],
  ])("%s installs nothing", async (_, version, code, words) => {
    const { run, entries } = newHome();
    expect(await run("runtime", "install", "--version", version)).toMatchObject({
      code,
      stderr: expect.stringContaining(words),
    });
    expect(entries()).toEqual([]);
  });
});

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

  test.runIf(fs.existsSync("/usr/lib/chromium/chromium-headless-shell"))(
    "Debian's build does not stand in for a pin that it does not satisfy",
    async () => {
      const cut = await serve({ "/latest-versions-per-milestone.json": ({ response }) => response.destroy() });
      const { env, run, entries } = newHome(cut.origin);
      env.SNAPREF_BROWSER_VERSION = "99";
      const { code, stderr } = await run("runtime", "install", "--with-deps");
      const [, milestone] = /Debian's build is (\d+)\S+, while SNAPREF_BROWSER_VERSION asks for 99/.exec(stderr) ?? [];
      expect([code, entries()]).toEqual([3, []]);
      env.SNAPREF_BROWSER_VERSION = milestone;
      expect((await run("runtime", "install", "--with-deps")).stdout).toContain(`headless-shell ${milestone}.`);
    },
  );
});
