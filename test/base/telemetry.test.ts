import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { afterEach, expect, test, vi } from "vitest";
import { ownerOf } from "../../base/process/owner.ts";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { recordEvents, withBareUrls } from "../../base/telemetry.ts";
import { project } from "../support/cli.ts";
import { readEvents } from "../support/telemetry.ts";

afterEach(() => vi.unstubAllEnvs());

test("writers that rotate under each other lose and repeat no line", async () => {
  const [home, folder] = [project(), project({ "package.json": '{"version":"1.0.0"}' })];
  const contents = `import { recordEvents } from "./base/telemetry.ts";
    for (let n = 0; n < 100; n++) recordEvents([{ kind: "browser.step", session: process.argv[2] + n }]);`;
  const outfile = path.join(folder, "writer.mjs");
  buildSync({ stdin: { contents, resolveDir: PACKAGE_ROOT }, outfile, bundle: true, platform: "node", format: "esm" });
  const env = { ...process.env, SNAPREF_HOME: home, SNAPREF_JSONL_MAX_BYTES: "", NDEV_JSONL_MAX_BYTES: "1000" };
  await Promise.all([..."abcd"].map((name) => promisify(execFile)(process.execPath, [outfile, name], { env })));
  const sessions = readEvents(home).map((event) => event.session);
  expect([sessions.length, new Set(sessions).size]).toEqual([400, 400]);
  expect(fs.readdirSync(home).length).toBeGreaterThan(20);
});

test("the lock of a writer that died is taken over", () => {
  const { pid } = spawnSync(process.execPath, ["--version"]);
  const home = project({ ".events.lock": JSON.stringify(ownerOf(pid)) });
  vi.stubEnv("SNAPREF_HOME", home);
  recordEvents([{ kind: "browser.script" }]);
  expect([readEvents(home).length, fs.readdirSync(home)]).toEqual([1, ["events.jsonl"]]);
});

test("a home that cannot be written fails nothing", () => {
  vi.stubEnv("SNAPREF_HOME", path.join(project({ file: "" }), "file"));
  expect(() => recordEvents([{ kind: "browser.script" }])).not.toThrow();
});

test.each([
  ["https://ada:p@ss@shop.test/cart?id=1#top", "https://shop.test/cart"],
  ["cannot open /cart?id=1 now", "cannot open /cart now"],
  ["about:blank#x", "about:blank"],
  ["http://shop.test/@ada", "http://shop.test/@ada"],
  ["is #save there?", "is #save there?"],
])("%s is logged as %s", (text, logged) => expect(withBareUrls(text)).toBe(logged));
