// A tab or a worker can end by itself while the call that closes it is on its way.
import { expect, onTestFinished, test } from "vitest";
import { Deadline, DEFAULT_LIMITS, Redactor } from "../../base/index.ts";
import type { CdpBrowser } from "../../browser/cdp/browser.ts";
import { connectTo } from "../../browser/connect.ts";
import { GoneError } from "../../browser/driver/errors.ts";
import { launchBrowser } from "../../browser/launch/launch.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project } from "../support/cli.ts";

test("closing a tab that has already ended is no failure", async () => {
  const launched = await launchBrowser({ executable: (await resolveRuntime({})).path });
  onTestFinished(() => launched.close());
  const browser = await connectTo(launched);
  const { root } = browser.driver as CdpBrowser;
  const options = { redactor: new Redactor(), limits: DEFAULT_LIMITS, downloadFolder: project() };
  const page = await (await browser.newContext(options)).page(new Deadline(Infinity));
  await page.driver.close();

  const closeAgain = () => root.send("Target.closeTarget", { targetId: page.id }).catch((error) => error);
  await expect.poll(closeAgain).toBeInstanceOf(GoneError);
  await expect(page.driver.close()).resolves.toBeUndefined();
});
