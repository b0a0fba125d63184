import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { browserFlags } from "../../../browser/launch/flags.ts";
import { launchBrowser } from "../../../browser/launch/launch.ts";
import { runsWithoutSandbox, whySandboxIsOff } from "../../../browser/launch/sandbox.ts";
import { resolveRuntime } from "../../../browser/runtimes/resolve.ts";
import { project, snapref } from "../../support/cli.ts";

const real = (await resolveRuntime()).path;
afterEach(() => void vi.restoreAllMocks().unstubAllEnvs());

describe.runIf(process.platform !== "win32")("on Unix", () => {
  test.for([
    [1000, "", {}, undefined],
    [1000, "0", { sandbox: true }, undefined],
    [1000, "1", { sandbox: true }, "SNAPREF_NO_SANDBOX"],
    [1000, "", { sandbox: false }, "sandbox: false"],
    [1000, "", { launchArgs: ["--no-sandbox"] }, "launchArgs"],
    [0, "", { sandbox: true }, "root"],
  ] as const)("the sandbox of user %i with SNAPREF_NO_SANDBOX=%s and %j", ([user, variable, settings, reason]) => {
    vi.spyOn(process, "getuid").mockReturnValue(user);
    vi.stubEnv("SNAPREF_NO_SANDBOX", variable);
    expect(whySandboxIsOff(settings)).toEqual(reason && expect.stringContaining(reason));
    expect(browserFlags(settings).includes("--no-sandbox")).toBe(Boolean(reason));
  });

  test("doctor launches with the config's settings, and says why the sandbox is off", async () => {
    const cwd = project({ "other.mjs": 'export default { sandbox: false, launchArgs: ["--probe"] };' });
    const script = path.join(cwd, "browser");
    fs.writeFileSync(script, `#!/bin/sh\necho "$LANGUAGE $@" > "${cwd}/flags"\nexec "${real}" "$@"\n`, { mode: 0o755 });
    const env = { SNAPREF_CHROME: script, SNAPREF_NO_SANDBOX: undefined };
    const { stdout } = await snapref(["doctor", "--config", "other.mjs"], { cwd, env });
    expect(stdout).toMatch(/Sandbox +off, because the config has `sandbox: false`/);
    expect(fs.readFileSync(path.join(cwd, "flags"), "utf8")).toMatch(
      /^en_US .*--no-sandbox .*--accept-lang=en-US .*--probe/,
    );
  });
});

test.runIf(process.platform === "linux")("a running browser shows that it has no sandbox", async () => {
  const browser = await launchBrowser({ executable: real, sandbox: false });
  expect([browser.pid, process.pid].map(runsWithoutSandbox)).toEqual([true, false]);
  await browser.close();
});

test("launchArgs win over what suits a browser for many tests", () => {
  const launchArgs = ["--js-flags=--expose-gc", "--enable-features=ThreadedBodyLoader"];
  const flags = browserFlags({ forManyTests: true, launchArgs });
  expect(flags.findLast((flag) => flag.startsWith("--js-flags="))).toBe("--js-flags=--expose-gc");
  expect(flags.findLast((flag) => flag.startsWith("--disable-features="))).toMatch(
    /,ThreadedPreloadScanner,BackgroundResourceFetch,NetworkServiceDedicatedThread$/,
  );
});

test("a --lang among launchArgs is the language that pages get", () => {
  const flags = browserFlags({ launchArgs: ["--lang=fr-FR"] });
  expect(flags.filter((flag) => flag.startsWith("--accept-lang="))).toEqual(["--accept-lang=fr-FR"]);
});

test("launchArgs add to our features, and cannot undo what confines the browser", () => {
  const launchArgs = ["--disable-features=WebGPU", "--enable-features=Translate", "--host-resolver-rules=MAP * a"];
  const flags = browserFlags({ proxiedOnly: true, launchArgs, args: ["--enable-features=Ours"] });
  const last = (name: string) => flags.findLast((flag) => flag.startsWith(name));
  expect(last("--disable-features=")).toMatch(/BackForwardCache.*WebGPU/);
  expect(last("--disable-features=")).not.toContain("Translate");
  expect(last("--enable-features=")).toBe("--enable-features=Translate,Ours");
  expect(last("--host-resolver-rules=")).toContain("~NOTFOUND");
});

test.for([
  [["--lang", "de"], '"de", which is not a flag'],
  [["--user-data-dir=mine"], "snapref chooses the profile"],
] as const)("launchArgs of %j are refused", async ([launchArgs, words]) => {
  await expect(launchBrowser({ executable: real, launchArgs })).rejects.toThrow(words);
});
