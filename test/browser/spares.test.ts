// Contexts that are opened ahead of the first tests must serve as new ones do.
import { expect, test } from "vitest";
import { Deadline } from "../../base/index.ts";
import type { CdpBrowser } from "../../browser/cdp/browser.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import { BrowserSource } from "../../project/browsers/source.ts";
import { contextOptions, ownBrowser } from "../support/browser.ts";
import { project, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const site = await serve({ "/": "<script>window.first = [innerWidth, navigator.language].join()</script>" });
const forEver = new Deadline(Infinity);

/** A browser with one spare context, whose tab has a running renderer. */
async function withSpare() {
  const { browser, newContext } = await ownBrowser({ sharesRenderers: true });
  const { root } = browser.driver as CdpBrowser;
  const tabs = async () => (await root.send("Target.getTargets")).targetInfos.map(({ targetId }) => targetId);
  const renderers = async () =>
    (await root.send("SystemInfo.getProcessInfo")).processInfo.filter(({ type, id }) => type === "renderer" && id > 0);
  browser.spares!.order(1);
  await expect.poll(renderers, { timeout: 30_000 }).toHaveLength(1);
  return { browser, spare: (await tabs())[0], tabs, renderers, newContext };
}

async function workingTabOf(context: BrowserContext) {
  const page = await context.page(forEver);
  await page.ping();
  return page.id;
}

test("the spare tab goes to the first context that has no proxy, and to no other", async () => {
  const { browser, spare, newContext } = await withSpare();
  expect(await workingTabOf(await newContext({ proxy: site.origin }))).not.toBe(spare);
  const first = await newContext();
  expect(await workingTabOf(first)).toBe(spare);
  expect((await first.newPage(forEver)).id).not.toBe(spare);
  browser.spares!.order(1);
  expect(await workingTabOf(await newContext())).not.toBe(spare);
});

test("a spare tab whose renderer has died is passed over", async () => {
  const { spare, renderers, newContext } = await withSpare();
  process.kill((await renderers())[0]!.id, "SIGKILL");
  await expect.poll(renderers, { timeout: 30_000 }).toEqual([]);
  expect(await workingTabOf(await newContext())).not.toBe(spare);
});

test("a browser that is doubted must open a new page, and ends its spares", async () => {
  const { browser, spare, tabs } = await withSpare();
  const source = new BrowserSource(async () => ({ browser, close: async () => {} }));
  const before = await source.newContext(contextOptions({ proxy: site.origin }));
  const opened: string[] = [];
  (browser.driver as CdpBrowser).root.on("Target.attachedToTarget", ({ targetInfo }) =>
    opened.push(targetInfo.targetId),
  );
  await source.doubt();
  expect((await source.link()).browser).toBe(before.browser);
  expect(opened).toHaveLength(1);
  await expect.poll(tabs, { timeout: 30_000 }).not.toContain(spare);
});

test("a context whose test opened no tab is kept without its spare one", async () => {
  const { spare, tabs, newContext } = await withSpare();
  const context = await newContext({ isReusable: true });
  expect(await context.keep()).toBeUndefined();
  await context.close();
  await expect.poll(tabs, { timeout: 30_000 }).not.toContain(spare);
  const next = await newContext({ isReusable: true });
  expect([next.driver.id, await workingTabOf(next)]).toEqual([context.driver.id, expect.any(String)]);
});

test.for(["--no-fast", "--fast"])("a run's first test sees what a later one sees: %s", async (flag) => {
  const playbook = `emulate: { locale: fr-FR, width: 700, height: 500 }
steps:
  - { eval: "[location.href, innerWidth, document.hasFocus()].join()", equals: "about:blank,700,true" }
  - navigate: /
  - { eval: "[first, history.length].join()", equals: "700,fr-FR,2" }
`;
  const cwd = project({ "playbooks/a.yaml": playbook });
  const { code, text } = await snapref(["run", flag, "--workers=1", "--repeat=2", "--base-url", site.origin], { cwd });
  expect(code, text).toBe(0);
});
