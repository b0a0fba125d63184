import { once } from "node:events";
import net from "node:net";
import { pipeline } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { HostNetwork } from "../../../agent/embedding/network.ts";
import { readOptions } from "../../../agent/embedding/options.ts";
import { createBrowserManager, createCheckpointLedger, type ManagerOptions } from "../../../index.ts";
import { chromeWithPort } from "../../support/browser.ts";
import { serve } from "../../support/site.ts";
import { host } from "./host.ts";

const ATTESTED = { attested: true, url: "http://proxy.test:3128" } as const;

test.each<[object, string]>([
  [{}, "needs an origin list or a host-attested proxy"],
  [{ allowOrigins: [] }, "needs an origin list"],
  [{ proxy: { url: ATTESTED.url } }, "not attested"],
  [{ proxy: { attested: true } }, "would go round it"],
  [{ proxy: { attested: true, url: "proxy.test:3128" } }, "not a URL"],
  [{ allowOrigins: ["shop.test"], connect: "http://browser.test:9222" }, "on another machine"],
  [{ allowOrigins: ["*.shop.test"] }, "neither a host nor an origin"],
  [{ proxy: ATTESTED, beforeSideEfect() {} }, '"beforeSideEfect" is not a key of the options'],
  [{ proxy: ATTESTED, limits: { maxActions: Number.NaN } }, "limits.maxActions must be at least 0, not NaN"],
  [{ proxy: ATTESTED, profile: "loose" }, 'profile must be one of strict, standard, not "loose"'],
])("a manager does not start with %j", (options, problem) => {
  expect(() => createBrowserManager(options)).toThrow(problem);
});

describe("the address rules, as plain functions", () => {
  const refusal = (options: ManagerOptions, url: string) =>
    new HostNetwork(readOptions(options)).refuseDocument(url)?.message;

  test.each([
    ["http://10.1.2.3/", { allowOrigins: ["10.1.2.3"] }],
    ["http://2130706433/", { allowOrigins: ["127.0.0.1"] }],
    ["http://[::1]:8080/", { allowOrigins: ["http://[::1]:8080"] }],
    ["http://localhost/", { allowOrigins: ["localhost"] }],
    ["file:///notes.html", { allowSchemes: ["file"] }],
    ["data:text/html,hello", { allowSchemes: ["data"] }],
    ["blob:https://shop.test/1", { allowSchemes: ["blob"] }],
  ] as const)("%s is refused unless listed", (url, listing) => {
    expect(refusal({ proxy: ATTESTED }, url)).toMatch(/^(origin not allowlisted|scheme not allowed)/);
    expect(refusal({ proxy: ATTESTED, ...listing }, url)).toBeUndefined();
  });

  test("a public address needs no listing behind an attested proxy, and a script URL never opens", () => {
    expect(refusal({ proxy: ATTESTED }, "https://shop.test/")).toBeUndefined();
    expect(refusal({ profile: "standard" }, "javascript:void 0")).toMatch(/^scheme not allowed/);
  });
});

test("the origin list holds in a host's own browser, which outlives the manager", async () => {
  const unlisted = await serve({ "/": "<h1>Unlisted</h1>" });
  let reached = 0;
  unlisted.server.on("connection", () => reached++);
  const site = await serve({
    "/": `<a href="/away">Away</a><img src="${unlisted.origin}/" onerror="saw('no picture')">`,
    "/away": ({ response }) => response.writeHead(302, { location: unlisted.origin }).end(),
  });
  const chrome = await chromeWithPort();
  onTestFinished(() => chrome.close());
  const options = { connect: chrome.endpoint, allowOrigins: [site.origin] };

  const { manager, run } = host(options);
  expect(await run("one").open(site.origin)).toContain('link "Away"');
  await site.sees("no picture");
  for (const url of [unlisted.origin, `${site.origin}/away`])
    expect(await run("one").open(url)).toMatch(/^policy: .*origin not allowlisted/);
  expect(reached).toBe(0);

  await manager.close();
  expect(await run("one").snapshot()).toBe("usage: the browser manager is closed");
  expect(await host(options).run("one").open(site.origin)).toContain('link "Away"');
});

test("an attested proxy carries the traffic, and no request step goes round it", async () => {
  const site = await serve({ "/": "<h1>Direct</h1>" });
  const proxy = await serve({
    "/": ({ request, html }) => html(`<h1>Proxied ${request.url}</h1><a href="/">Home</a>`),
  });
  const model = host({ profile: "standard", proxy: { attested: true, url: proxy.other } }).run("one");
  expect(await model.open(site.origin)).toContain(`heading "Proxied ${site.origin}/"`);
  expect(await model.act({ request: site.origin })).toMatch(/^policy: .*go round the host's proxy/);
});

test("after the browser is lost, browser_open starts afresh, as a resumed run", async () => {
  const site = await serve({ "/": "<button>Pay</button>" });
  const chrome = await chromeWithPort();
  const endpoint = new URL(chrome.endpoint);
  const [port, lines] = [Number(endpoint.port), [] as net.Socket[]];
  const relay = net.createServer((line) => {
    const onward = net.connect(port, "127.0.0.1");
    lines.push(line, onward);
    pipeline(line, onward, line, () => {});
  });
  onTestFinished(() => (relay.close(), chrome.close()));
  await once(relay.listen(0, "127.0.0.1"), "listening");
  endpoint.port = String((relay.address() as net.AddressInfo).port);

  const ledger = createCheckpointLedger();
  const { manager, run } = host({ connect: endpoint.href, allowOrigins: [site.origin], ledger });
  await run("one").open(site.origin);
  await manager.checkpoint("one");
  for (const line of lines) line.destroy();
  expect(await run("one").snapshot()).toMatch(/^transport: /);
  expect(await run("one").open(site.origin)).toContain('button "Pay"');
  expect(ledger.standing("one")).toBe("reloaded");
  expect(await manager.verify("one")).toBe(true);
});
