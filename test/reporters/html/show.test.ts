import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { project, snapref } from "../../support/cli.ts";

const NO_DISPLAY = { DISPLAY: "", WAYLAND_DISPLAY: "", WSL_DISTRO_NAME: "" };
const FILES = {
  "snapref.config.ts": `export default { output: "my results" };`,
  "playbooks/a.yaml": "steps:\n  - { assert_that: a, equals: b }\n",
};

test("with no report, show says where it looked", async () => {
  const { code, stderr } = await snapref(["show"], { cwd: project(FILES), env: NO_DISPLAY });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/there is no report in my results\n.*snapref run/)]);
});

test.runIf(process.platform === "linux")(
  "show makes the last run's report, opens it, and leaves none behind",
  async () => {
    const cwd = project({ ...FILES, "bin/xdg-open": `#!/bin/sh\nprintf %s "$1" > opened\n` });
    const [file, opened] = [path.join(cwd, "my results/report.html"), path.join(cwd, "opened")];
    fs.chmodSync(path.join(cwd, "bin/xdg-open"), 0o755);
    await snapref(["run"], { cwd });

    const blind = await snapref(["show"], { cwd, env: NO_DISPLAY });
    expect([blind.code, blind.stdout]).toEqual([0, `${pathToFileURL(file).href}\n`]);
    expect(blind.stderr).toContain("there is no display");
    expect(fs.readFileSync(file, "utf8")).toContain("<title>1 failed");

    const seen = await snapref(["show", "--json"], { cwd, env: { DISPLAY: ":0", PATH: path.join(cwd, "bin") } });
    expect(JSON.parse(seen.stdout)).toMatchObject({ file, opened: true });
    await expect.poll(() => fs.existsSync(opened) && fs.readFileSync(opened, "utf8")).toBe(file);

    const helpless = await snapref(["show"], { cwd, env: { DISPLAY: ":0", PATH: cwd } });
    expect(helpless.stderr).toContain("no browser could be started");

    await snapref(["run"], { cwd });
    expect(fs.existsSync(file)).toBe(false);
  },
);
