import fs from "node:fs";
import path from "node:path";
import { afterAll, expect } from "vitest";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project, snapref } from "../support/cli.ts";

const headless = (await resolveRuntime()).path;
const closers: (() => Promise<unknown>)[] = [];
afterAll(() => Promise.all(closers.map((close) => close())));

/** A project folder with a SNAPREF_HOME of its own. Its sessions are closed after the test file has run. */
export function ownHome(files: Record<string, string> = {}, { homeName = "home", chrome = headless } = {}) {
  const cwd = project(files);
  const home = path.join(cwd, homeName);
  const env: Record<string, string> = { SNAPREF_HOME: home, SNAPREF_CHROME: chrome, SNAPREF_BROWSER_IDLE_TIMEOUT: "" };
  const run = (...args: string[]) => snapref(args, { cwd, env });
  async function json(...args: string[]) {
    const { code, stdout, stderr } = await run(...args);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  closers.push(async () => {
    if (!fs.existsSync(path.join(home, "sessions"))) return;
    for (const { name } of await json("list")) await run("close", name);
  });
  return { cwd, home, env, run, json };
}
