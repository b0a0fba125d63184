import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { checkedLookup } from "../../../browser/network/checked-lookup.ts";
import type { OriginRules } from "../../../browser/network/origins.ts";
import { type FilteringProxy, startProxy } from "../../../browser/network/proxy.ts";
import { project, readReceipts, snapref } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";

const outside = await serve({});
let reached = 0;
outside.server.on("connection", () => reached++);
const site = await serve({
  "/echo": ({ request, body, json }) => json({ body, url: request.url }, 201, { "set-cookie": ["a=1", "b=2"] }),
  "/": `<a href="${outside.origin}/">Leave</a>`,
  "/hop": ({ response }) => response.writeHead(302, { location: outside.origin }).end(),
});
site.server.on("upgrade", (request, socket) => socket.end(`HTTP/1.1 101 Switching\r\n\r\n${request.url}`));
const port = new URL(site.origin).port;

const proxies: FilteringProxy[] = [];
afterAll(() => proxies.forEach((proxy) => proxy.close()));

async function proxyFor(rules: OriginRules, lookup?: net.LookupFunction) {
  const proxy = await startProxy(rules, lookup);
  proxies.push(proxy);
  const place = { host: "127.0.0.1", port: Number(new URL(proxy.contextOptions.proxy).port) };
  const send = async (url: string, body?: string) => {
    const request = http.request({ ...place, path: url, method: body ? "POST" : "GET", agent: false }).end(body);
    return ((await once(request, "response")) as [http.IncomingMessage])[0];
  };
  /** Everything that comes back for these bytes. */
  const raw = (bytes: string) => {
    const socket = net.connect(place);
    socket.write(bytes, "latin1");
    return text(socket).catch(() => "");
  };
  return { ...proxy.contextOptions, send, raw };
}

const upgrade = (url: string) => `GET ${url} HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n`;
const connect = (origin: string) => `CONNECT ${new URL(origin).host} HTTP/1.1\r\n\r\n`;

test("a listed origin is reached with its request and response unchanged", async () => {
  const { send, raw } = await proxyFor({ allowOrigins: [site.origin] });
  const response = await send(`${site.origin}/echo?q=a'b%2f`, "héllo");
  expect([response.statusCode, response.headers["set-cookie"]]).toEqual([201, ["a=1", "b=2"]]);
  expect(JSON.parse(await text(response))).toEqual({ body: "héllo", url: "/echo?q=a'b%2f" });
  expect(await raw(upgrade(`${site.origin}/direct`))).toMatch(/101[^]*\/direct$/);
  expect(await raw(connect(site.origin) + upgrade("/tunnelled"))).toMatch(/200[^]*101[^]*\/tunnelled$/);
});

test("any other origin gets no connection, and the client no answer", async () => {
  const { send, raw, proxyFailure } = await proxyFor({ allowOrigins: [site.origin] });
  await expect(send(`${outside.origin}/`)).rejects.toThrow("socket hang up");
  for (const bytes of [upgrade(`${outside.origin}/`), connect(outside.origin), "GET / HTTP/1.1\r\nHost: x\r\n\r\n"])
    expect(await raw(bytes)).toBe("");
  expect([reached, proxyFailure(outside.origin)]).toEqual([
    0,
    { kind: "origin", message: `origin not allowlisted: ${outside.origin}` },
  ]);
});

test("a tunnel to an https origin carries no plain HTTP", async () => {
  const { raw } = await proxyFor({ allowOrigins: [`https://127.0.0.1:${port}`] });
  expect(await raw(connect(site.origin) + upgrade("/plain"))).not.toContain("101");
});

test("the address that was checked is the one connected to, and a refused one is explained", async () => {
  const rules = { allowOrigins: ["shop.test"], refusePrivate: true };
  const asked: string[] = [];
  const resolve = async (host: string) => (asked.push(host), [{ address: "127.0.0.1", family: 4 }]);
  const { send, proxyFailure } = await proxyFor(rules, checkedLookup(rules, resolve));
  expect((await send(`http://shop.test:${port}/echo`)).statusCode).toBe(201);
  await expect(send(`http://www.shop.test:${port}/echo`)).rejects.toThrow("socket hang up");
  expect(asked).toEqual(["shop.test", "www.shop.test"]);
  expect(proxyFailure(`http://www.shop.test:${port}/`)?.message).toMatch(/resolves to 127.0.0.1, a loopback address/);
});

test("a run holds to the config's allowOrigins, and still says why a listed server is unreachable", async () => {
  const down = await serve({});
  down.server.close();
  const cwd = project({
    "snapref.config.mjs": `export default { allowOrigins: ["${site.origin}", "${down.origin}"] }`,
    "playbooks/link.yaml": "steps:\n  - navigate: /\n  - click: link",
    "playbooks/redirect.yaml": "steps:\n  - navigate: /hop",
    "playbooks/request.yaml": "steps:\n  - request: /hop",
    "playbooks/down.yaml": `steps:\n  - navigate: ${down.origin}`,
    "playbooks/script.yaml": `steps:\n  - navigate: /\n  - eval: fetch("${outside.origin}", {mode:"no-cors"}).catch(() => "failed")\n    equals: failed`,
  });
  await snapref(["run", "--base-url", site.origin], { cwd });
  const ends = readReceipts(path.join(cwd, "snapref-results")).map(({ plan, steps }) => {
    const { ok, error_class, error } = steps.at(-1);
    return [plan, ok || `${error_class}: ${error.split("\n")[0]}`];
  });
  const refused = `policy: origin not allowlisted: ${outside.origin}`;
  const unreachable = expect.stringMatching(/^transport: .*ERR_CONNECTION_REFUSED/);
  expect(Object.fromEntries(ends)).toEqual({
    link: refused,
    redirect: refused,
    request: refused,
    down: unreachable,
    script: true,
  });
  expect(reached).toBe(0);
});
