import fs from "node:fs";
import path from "node:path";
import { afterAll, vi } from "vitest";
import { DEFAULT_LIMITS } from "../../base/limits.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import { browserOnPipe } from "../../browser/connect.ts";
import { type BrowserProcess, launchBrowser } from "../../browser/launch/launch.ts";
import type { ContextOptions } from "../../browser/model/options.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project } from "./cli.ts";

const launched: BrowserProcess[] = [];
afterAll(() => Promise.all(launched.map((browser) => browser.close())));

/** A real browser, for tests below the CLI. It is closed after the test file has run. */
export async function startBrowser() {
  launched.push(await launchBrowser({ executable: (await resolveRuntime({})).path }));
  const browser = await browserOnPipe(launched.at(-1)!);
  return (options: Partial<ContextOptions> = {}) =>
    browser.newContext({ redactor: new Redactor(), limits: DEFAULT_LIMITS, downloadFolder: project(), ...options });
}

/** A browser to connect to, as a user would start one. The caller closes it. */
export async function chromeWithPort() {
  const [{ path: executable }, profileDir] = [await resolveRuntime({}), project()];
  const chrome = await launchBrowser({ executable, profileDir, launchArgs: ["--remote-debugging-port=0"] });
  const endpoint = await vi.waitFor(() => {
    const [, port, route] = /^(\d+)\n(\/.+)/.exec(
      fs.readFileSync(path.join(profileDir, "DevToolsActivePort"), "utf8"),
    )!;
    return `ws://127.0.0.1:${port}${route}`;
  }, 30_000);
  return { ...chrome, endpoint };
}
