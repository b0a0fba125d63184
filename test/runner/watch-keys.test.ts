// Watch mode in a real terminal, which util-linux's `script` provides.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { project, readJson, startSnapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { FAILS, PASSES, statuses } from "./samples.ts";

function watch(files: Record<string, string>) {
  const cwd = project(files);
  const { child, seen, done } = startSnapref(["watch"], { cwd, inTerminal: true });
  const press = (keys: string) => child.stdin.write(keys);
  onTestFinished(async () => {
    if (child.exitCode === null) press("\x03\x03");
    await done;
  });
  let read = 0;
  /** Waits until `text` is printed once more, and returns what was printed up to it. */
  async function next(text: string) {
    await vi.waitFor(() => expect(seen.text.slice(read)).toContain(text), 60_000);
    return seen.text.slice(read, (read = seen.text.indexOf(text, read) + text.length));
  }
  const idle = () => next("q to quit");
  /** The tests of the run that `keys` start. */
  async function runAfter(keys: string) {
    fs.rmSync(path.join(cwd, "snapref-results/report.json"));
    press(keys);
    await idle();
    return statuses(readJson(cwd, "snapref-results/report.json"));
  }
  return { cwd, press, next, idle, runAfter, done };
}

describe.runIf(process.platform === "linux")("watch keys", () => {
  const suite = { "playbooks/cart.yaml": `name: Add tea\n${PASSES}`, "playbooks/pay.yaml": `name: By card\n${FAILS}` };
  const [cart, pay] = [{ "cart.yaml": "passed" }, { "pay.yaml": "failed" }];

  test("f, r, a and Enter choose the tests, h explains, and q ends with the suite's state", async () => {
    const { press, next, idle, runAfter, done } = watch(suite);
    await idle();
    expect(await runAfter("f")).toEqual(pay);
    expect(await runAfter("r")).toEqual(pay);
    expect(await runAfter("a")).toEqual({ ...cart, ...pay });
    expect(await runAfter("f")).toEqual(pay);
    expect(await runAfter("\r")).toEqual({ ...cart, ...pay });
    press("h");
    expect(await next("cancel the run")).toMatch(/f +run the failed tests/);
    press("q");
    expect((await done).code).toBe(1);
  });

  test("t and p ask for a filter, in which letters are not keys, and a drops it", async () => {
    const { press, next, idle, runAfter, done } = watch(suite);
    await idle();
    press("t");
    await next("Test name");
    expect(await runAfter("tea|quince\r")).toEqual(cart);
    expect(await runAfter("a")).toEqual({ ...cart, ...pay });
    press("p");
    await next("file's path");
    expect(await runAfter("PAY\r")).toEqual(pay);
    press("t");
    await next("Test name");
    press("tea\r");
    expect(await idle()).toMatch(/No tests to run[^]*filter: tea, PAY/);
    press("\x03");
    expect((await done).code).toBe(130);
  });

  test("u updates the baselines of the failed tests", async () => {
    const site = await serve({ "/": "<h1>New</h1>" });
    const baseline = "playbooks/_baselines/page/main.txt";
    const { cwd, press, idle, runAfter, done } = watch({
      "playbooks/cart.yaml": PASSES,
      "playbooks/page.yaml": `steps:\n  - navigate: ${site.origin}\n  - { assert_snapshot: main, timeout: 1s }`,
      [baseline]: '# snapref outline 1\nheading "Old"\n',
    });
    expect(await idle()).toContain("1 test failing");
    expect(await runAfter("u")).toEqual({ "page.yaml": "passed" });
    expect(fs.readFileSync(path.join(cwd, baseline), "utf8")).toContain('heading "New"');
    press("q");
    expect((await done).code).toBe(0);
  });

  test("c cancels a run, whose teardown still happens, and watching goes on", async () => {
    const site = await serve({ "/held": () => site.seen.push("held") });
    const { press, idle, runAfter } = watch({
      "playbooks/slow.yaml": `steps: [{ request: "${site.origin}/held", timeout: 1h }]\nteardown: [{ request: "${site.origin}/saw", body: tidied }]`,
    });
    await vi.waitFor(() => expect(site.seen).toEqual(["held"]), 60_000);
    press("c");
    await idle();
    expect(site.seen).toEqual(["held", "tidied"]);
    site.routes["/held"] = "";
    expect(await runAfter("r")).toEqual({ "slow.yaml": "passed" });
  });
});
