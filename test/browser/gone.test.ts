// A tab, a worker or the browser can end by itself while the call that closes it is on its way.
import { expect, test } from "vitest";
import { Deadline } from "../../base/index.ts";
import type { CdpBrowser } from "../../browser/cdp/browser.ts";
import { GoneError } from "../../browser/driver/errors.ts";
import { ownBrowser } from "../support/browser.ts";

async function withTab() {
  const { launched, browser, newContext } = await ownBrowser({ sharesRenderers: true });
  const context = await newContext({ isReusable: true });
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
