import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { PACKAGE_ROOT } from "../../../base/package.ts";
import { launchFailure } from "../../../browser/launch/failure.ts";
import { launchBrowser } from "../../../browser/launch/launch.ts";
import { resolveRuntime } from "../../../browser/runtimes/resolve.ts";
import { project } from "../../support/cli.ts";
import { ended, isRunning } from "../../support/processes.ts";

const executable = (await resolveRuntime()).path;
afterEach(() => vi.unstubAllEnvs());

function ownTemporaryFolder() {
  const folder = project();
  for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, folder);
  return () => fs.readdirSync(folder).filter((name) => name.startsWith("snapref-profile-"));
}

test("a browser starts with no tab, and leaves no process or profile", async () => {
  const profiles = ownTemporaryFolder();
  const browser = await launchBrowser({ executable });
  expect(profiles()).toHaveLength(1);
  browser.pipe.input.write('{"id":1,"method":"Target.getTargets"}\0');
  expect(String(await once(browser.pipe.output, "data"))).toMatch(/^(?!.*"page").*"id":1/);
  await browser.close();
  expect([isRunning(browser.pid), profiles()]).toEqual([false, []]);
});

test("the browser ends when its parent is killed, and the next launch reclaims its profile", async () => {
  const profiles = ownTemporaryFolder();
  const script = `const { launchBrowser } = await (await import("jiti")).createJiti(process.cwd() + "/", { fsCache: false }).import("./browser/launch/launch.ts");
    process.send((await launchBrowser({ executable: process.argv[1] })).pid);`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script, executable], {
    cwd: PACKAGE_ROOT,
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  const [pid] = await once(parent, "message");
  const [abandoned] = profiles();
  parent.kill("SIGKILL");
  await Promise.all([ended(pid), ended(parent.pid!)]);
  expect(profiles()).toEqual([abandoned]);
  await (await launchBrowser({ executable })).close();
  expect(profiles()).toEqual([]);
});

test("a browser that cannot start is explained, and leaves no profile", async () => {
  const profiles = ownTemporaryFolder();
  await expect(launchBrowser({ executable: path.join(project(), "none") })).rejects.toThrow("no such file");
  await expect(launchBrowser({ executable: process.execPath })).rejects.toThrow(/code 9 .*\n.*bad option/);
  expect(profiles()).toEqual([]);
});

test.each([
  [
    "[FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox! If you are running on Ubuntu",
    /sandbox/,
    /^set SNAPREF_NO_SANDBOX=1 .*`sandbox: false`[^]*user namespaces/,
  ],
  ["[ERROR:ozone_platform_x11.cc(246)] Missing X server or $DISPLAY", /no display/, /xvfb-run/],
])("%s", (log, message, hint) => {
  expect(launchFailure("chrome", "it exited with code 1", log).toData()).toMatchObject({
    message: expect.stringMatching(message),
    hint: expect.stringMatching(hint),
  });
});
