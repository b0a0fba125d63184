// A tab, a worker or the browser can end by itself while the call that closes it is on its way.
import { expect, onTestFinished, test } from "vitest";
import { Deadline, DEFAULT_LIMITS, Redactor } from "../../base/index.ts";
import type { CdpBrowser } from "../../browser/cdp/browser.ts";
import { connectTo } from "../../browser/connect.ts";
import { GoneError } from "../../browser/driver/errors.ts";
import { launchBrowser } from "../../browser/launch/launch.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project } from "../support/cli.ts";

async function withTab() {
  const launched = await launchBrowser({ executable: (await resolveRuntime({})).path, sharesRenderers: true });
  onTestFinished(() => launched.close());
  const browser = await connectTo(launched);
  const options = { redactor: new Redactor(), limits: DEFAULT_LIMITS, downloadFolder: project(), isReusable: true };
  const context = await browser.newContext(options);
  return {
    launched,
    root: (browser.driver as CdpBrowser).root,
    context,
    page: await context.page(new Deadline(Infinity)),
  };
}

test("closing a tab that has already ended is no failure", async () => {
  const { root, page } = await withTab();
  await page.driver.close();
  const closeAgain = () => root.send("Target.closeTarget", { targetId: page.id }).catch((error) => error);
  await expect.poll(closeAgain).toBeInstanceOf(GoneError);
  await expect(page.driver.close()).resolves.toBeUndefined();
});

test("a wipe that fails gives its own reason", async () => {
  const { launched, context } = await withTab();
  // The wipe has begun by the time that the browser's end is noticed.
  launched.kill();
  expect(await context.keep()).toBe("the browser crashed or its connection was lost");
});
