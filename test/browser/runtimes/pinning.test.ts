import { describe, expect, test } from "vitest";
import { resolveRuntime } from "../../../browser/runtimes/resolve.ts";
import { isBrowserVersion, satisfies, versionWarnings } from "../../../browser/runtimes/versions.ts";
import { writeFiles } from "../../support/cli.ts";
import { CAN_PUBLISH, emptyHome, serveMirror } from "./mirror.ts";

const real = await resolveRuntime();
const mirror = await serveMirror("141.0.1.1");
for (const version of ["140.0.1.1", "141.0.1.1"]) mirror.publish(version, `exec "${real.path}" "$@"`);
const pinned = (version: string) => ({ "snapref.config.mjs": `export default { browserVersion: "${version}" };` });

test("a version is a milestone or has four parts, and matches by whole parts", () => {
  const values = [150, "150", "150.0.1.1", "150.0", 150.5, "stable", "", "0150", ["150"], "../150"];
  expect(values.filter((value) => isBrowserVersion(value, "chromium"))).toEqual([150, "150", "150.0.1.1"]);
  const pins = ["15", "150", "150.0.1.1", "150.0.1.10"];
  expect(pins.filter((version) => satisfies("150.0.1.10", { version }))).toEqual(["150", "150.0.1.10"]);
});

test("only a Chrome below the oldest supported one gets a warning", () => {
  expect(["133.0.1.1", "134.0.1.1", "unknown"].map((version) => versionWarnings(version))).toEqual([
    [expect.stringContaining("134")],
    [],
    [],
  ]);
});

test("a pin that is no version is refused by its name", async () => {
  const { env, run } = emptyHome(mirror.origin);
  env.SNAPREF_BROWSER_VERSION = "latest";
  const stderr = expect.stringContaining('SNAPREF_BROWSER_VERSION is "latest"');
  expect(await run("doctor")).toMatchObject({ code: 2, stderr });
});

test("SNAPREF_CHROME serves a pin only if it has that version", async () => {
  const { cwd, env, json } = emptyHome(mirror.origin);
  env.SNAPREF_CHROME = real.path;
  const { version } = await json("doctor");
  writeFiles(cwd, pinned(version));
  expect(await json("doctor")).toMatchObject({ resolved_runtime: "custom", pinned: version });
  writeFiles(cwd, pinned("99"));
  expect((await json("doctor")).error).toContain(`SNAPREF_CHROME names version ${version}`);
});

describe.runIf(CAN_PUBLISH)("with downloads", () => {
  test("a pin decides what is installed, launched and kept", async () => {
    const { env, run, json, entries } = emptyHome(mirror.origin, pinned("140.0.1.1"));
    expect((await run("runtime", "install", "--channel", "stable")).stderr).toContain("runs here will not use it");
    expect(await run("doctor")).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("run `snapref runtime install --version 140.0.1.1`, or change browserVersion"),
    });
    expect((await run("init")).stdout).toContain("Next: snapref runtime install");
    expect(await json("runtime", "install", "--if-missing")).toMatchObject({ version: "140.0.1.1", installed: true });

    env.SNAPREF_CHROME = real.path;
    expect((await json("doctor")).path).toContain("140.0.1.1");
    env.SNAPREF_BROWSER_VERSION = "141";
    expect(await json("runtime", "list")).toMatchObject([{ version: "141.0.1.1", auto: true }, { auto: false }]);
    expect((await json("runtime", "prune", "--keep", "0")).runtimes).toEqual([]);
    env.SNAPREF_BROWSER_VERSION = undefined;
    await run("runtime", "prune", "--keep", "0", "--apply");
    expect(entries()).toEqual(["snapref-headless-shell-140.0.1.1"]);
  });
});
