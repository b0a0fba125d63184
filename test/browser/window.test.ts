import { expect, onTestFinished, test, vi } from "vitest";
import { Deadline } from "../../base/index.ts";
import type { CdpSession } from "../../browser/cdp/session.ts";
import { windowOf } from "../../browser/cdp/tab/window.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { ownBrowser } from "../support/browser.ts";
import { HAS_XVFB, virtualDisplay } from "../support/display.ts";

test.runIf(HAS_XVFB)("a window is fitted to a small screen, and its page keeps the whole viewport", async () => {
  vi.stubEnv("DISPLAY", await virtualDisplay("1000x900"));
  onTestFinished(() => void vi.unstubAllEnvs());
  const executable = (await resolveRuntime({ runtime: "chrome-for-testing" })).path;
  const { newContext } = await ownBrowser({ executable, headful: true });
  const page = await (await newContext()).page(new Deadline(Infinity));
  await page.prepared;
  await page.driver.fitWindow!();

  const tab = page.driver.protocol as unknown as CdpSession;
  const { result } = await tab.send("Runtime.evaluate", { expression: "`${innerWidth}x${innerHeight}`" });
  expect(result.value).toBe("1440x900");
  const { size } = await windowOf(tab);
  expect(size.width).toBe(1000);
  // At that width the page is 625 pixels high. The rest is the browser's own bars, which differ between versions.
  expect(size.height - 625).toSatisfy((bars: number) => bars > 0 && bars < 200);
});
