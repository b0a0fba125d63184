// An action is spared its question about the page's work only while the answer that came ahead of it still holds.
import { expect, onTestFinished, test, vi } from "vitest";
import { Deadline } from "../../base/index.ts";
import { navigate } from "../../browser/model/navigation.ts";
import { locate } from "../../browser/targets/locate.ts";
import { WorkWaiter } from "../../browser/work/waiter.ts";
import { WORK_QUESTION } from "../../browser/work/work-api.ts";
import { startBrowser } from "../support/browser.ts";
import { serve } from "../support/site.ts";

const COUNTING = `<p>Ready</p><script>let asked = 0; addEventListener("${WORK_QUESTION}", () => (document.title = ++asked))</script>`;
const site = await serve({
  "/": COUNTING,
  "/framed": `${COUNTING}<iframe srcdoc=Inner></iframe>`,
  "/busy": `${COUNTING}<script>const stop = new AbortController(); fetch("/never", stop).catch(() => {})</script>`,
  "/never": () => {},
});
const newContext = await startBrowser();

/** A page that a check has just looked at. The clock stands still, so that a slow machine changes nothing. */
async function afterCheck(route = "/") {
  const [waiter, check, forEver] = [new WorkWaiter(), new Deadline(Infinity), new Deadline(Infinity)];
  const page = await (await newContext({ followsWork: true })).page(forEver);
  await navigate(page, site.origin + route, forEver);
  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
  onTestFinished(() => clock.mockRestore());
  waiter.foresee(page, {}, check);
  expect((await locate(page, { text: "Ready" }, check)).elements).toHaveLength(1);
  // This goes past our world, which therefore does not count it as a call.
  const run = (source: string) => page.driver.evaluate({ source });
  const actionAsks = async (how = {}) => {
    const before = await run("asked");
    await waiter.wait([page], how, forEver);
    return JSON.stringify(await run("asked")) !== JSON.stringify(before);
  };
  return { page, waiter, clock, run, actionAsks };
}

test("the answer serves one action", async () => {
  const { actionAsks } = await afterCheck();
  expect([await actionAsks(), await actionAsks()]).toEqual([false, true]);
});

test("it does not serve after another call to the page", async () => {
  const { page, actionAsks } = await afterCheck();
  await page.main.call("document");
  expect(await actionAsks()).toBe(true);
});

test("it does not serve after another action", async () => {
  const { page, waiter, actionAsks } = await afterCheck();
  waiter.noteAction(page, false);
  expect(await actionAsks()).toBe(true);
});

test("it does not serve after a pause", async () => {
  const { clock, actionAsks } = await afterCheck();
  clock.mockReturnValue(performance.now() + 60);
  expect(await actionAsks()).toBe(true);
});

test("it does not serve a check for absence, which counts longer timers", async () => {
  expect(await (await afterCheck()).actionAsks({ forAbsence: true })).toBe(true);
});

test("it does not serve in a tab that has frames", async () => {
  expect(await (await afterCheck("/framed")).actionAsks()).toBe(true);
});

test("it does not serve if the page was busy", async () => {
  const { run, actionAsks } = await afterCheck("/busy");
  await run("stop.abort()");
  expect(await actionAsks()).toBe(true);
});
