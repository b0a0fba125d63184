import fs from "node:fs";
import path from "node:path";
import { afterAll, onTestFinished, vi } from "vitest";
import { DEFAULT_LIMITS } from "../../base/limits.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import { browserOnPipe, connectTo } from "../../browser/connect.ts";
import { type BrowserProcess, launchBrowser, type LaunchOptions } from "../../browser/launch/launch.ts";
import type { ContextOptions } from "../../browser/model/options.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project } from "./cli.ts";

const launched: BrowserProcess[] = [];
afterAll(() => Promise.all(launched.map((browser) => browser.close())));

export const contextOptions = (more: Partial<ContextOptions> = {}): ContextOptions => ({
  redactor: new Redactor(),
  limits: DEFAULT_LIMITS,
  downloadFolder: project(),
  ...more,
});

/** A browser for one test, which may harm it. It is closed after that test. */
export async function ownBrowser(options: Partial<LaunchOptions> = {}) {
  const own = await launchBrowser({ executable: (await resolveRuntime({})).path, ...options });
  onTestFinished(() => own.close());
  const browser = await connectTo(own);
  const newContext = (more?: Partial<ContextOptions>) => browser.newContext(contextOptions(more));
  return { launched: own, browser, newContext };
}

/** A real browser, for tests below the CLI. It is closed after the test file has run. */
export async function startBrowser() {
  launched.push(await launchBrowser({ executable: (await resolveRuntime({})).path }));
  const browser = await browserOnPipe(launched.at(-1)!);
  return (options?: Partial<ContextOptions>) => browser.newContext(contextOptions(options));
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
