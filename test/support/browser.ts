import { afterAll } from "vitest";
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
  launched.push(await launchBrowser({ executable: (await resolveRuntime({})).path, transport: "pipe" }));
  const browser = await browserOnPipe(launched.at(-1)!);
  return (options: Partial<ContextOptions> = {}) =>
    browser.newContext({ redactor: new Redactor(), limits: DEFAULT_LIMITS, downloadFolder: project(), ...options });
}
