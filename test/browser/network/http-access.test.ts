import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import path from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { project, snapref } from "../../support/cli.ts";
import { connectMcp } from "../../support/mcp.ts";
import { scenarios } from "../../support/scenarios.ts";
import { type Route, serve } from "../../support/site.ts";

const [PASSWORD, KEY] = ["lantern-by-night", "k3y-of-the-0ld-gate-77"];
const BASIC = `Basic ${btoa(`guest:${PASSWORD}`)}`;
const ACCESS = `{headers: {X-Team: qa, x-gate: ${KEY}}, auth: {username: guest, password: ${PASSWORD}}, origins: [$HERE]}`;
const OPEN = { "access-control-allow-origin": "*" };

const locked =
  (markup: string): Route =>
  ({ request: { headers }, html }) =>
    headers.authorization === BASIC
      ? html(markup.replace("$TEAM", `${String(headers["x-team"])} ${String(headers["x-gate"])}`))
      : html("Locked", 401, { "www-authenticate": "Basic" });
const team: Route = ({ request: { headers }, response }) =>
  response.writeHead(200, OPEN).end(`${String(headers["x-team"])} ${headers.authorization ? "known" : "unknown"}`);
const redirect: Route = ({ url, response }) =>
  response.writeHead(302, { location: url.searchParams.get("to")!, ...OPEN }).end();
const script =
  (source: string): Route =>
  ({ response }) =>
    response.writeHead(200, { "content-type": "text/javascript" }).end(source);
const fetched = (url: string) => `fetch('${url}').then((r) => r.text())`;
const everythingIn = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? fs.readFileSync(path.join(entry.parentPath, entry.name), "latin1") : []))
    .join();

async function listening(server: net.Server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  afterAll(() => void server.close());
  return (server.address() as net.AddressInfo).port;
}

const pem = execFileSync(
  "openssl",
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout - -out -".split(" "),
  { stdio: ["ignore", "pipe", "ignore"] },
);
const secure = `https://127.0.0.1:${await listening(
  https.createServer({ key: pem, cert: pem }, ({ url }, response) => {
    const isScript = url!.endsWith(".js");
    response.writeHead(200, {
      "content-type": isScript ? "text/javascript" : "text/html",
      connection: "close",
      ...OPEN,
    });
    response.end(isScript ? `${fetched("/")}.then((text) => new BroadcastChannel("c").postMessage(text))` : "Staging");
  }),
)}`;

/** Both proxies take `shop.test` to the site, which nothing else can resolve. */
const behind = await serve({ "/": "<h1>Behind</h1>", "/team": team });
const portOf = (host: string, port: string | number) =>
  Number(host === "shop.test" ? new URL(behind.origin).port : port);
const isLetIn = ({ headers }: http.IncomingMessage) => headers["proxy-authorization"] === BASIC;
const join = (client: net.Socket, port: number) =>
  client.pipe(net.connect(port, "127.0.0.1").on("error", () => client.destroy())).pipe(client.on("error", () => {}));
const carried: string[] = [];
const httpProxy = await listening(
  http
    .createServer((request, response) => {
      if (!isLetIn(request)) return void response.writeHead(407).end();
      const { hostname, port, pathname } = new URL(request.url!);
      const onward = { host: "127.0.0.1", port: portOf(hostname, port), path: pathname, headers: request.headers };
      carried.push(request.url!);
      http.get(onward, (answer) => answer.pipe(response.writeHead(answer.statusCode!, answer.headers)));
    })
    .on("connect", (request, client: net.Socket) => {
      if (!isLetIn(request)) return void client.end("HTTP/1.1 407 No\r\n\r\n");
      carried.push(request.url!);
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      join(client, Number(request.url!.split(":")[1]));
    }),
);
const socksProxy = await listening(
  net.createServer((client) =>
    client.once("data", () => {
      client.write(Buffer.from([5, 0]));
      client.once("data", (asked: Buffer) => {
        client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
        join(client, portOf(asked.subarray(5, -2).toString(), asked.readUInt16BE(asked.length - 2)));
      });
    }),
  ),
);
const viaProxy = (password: string) => `http://guest:${password}@127.0.0.1:${httpProxy}`;

scenarios({
  "a page, its frame, its popup and its workers get in": {
    keys: `http: ${ACCESS}`,
    page: locked(`<h1>$TEAM</h1><iframe src="$OTHER/outer"></iframe><a href=/popup target=_blank>Open</a><script>
      const heard = []; new BroadcastChannel("c").onmessage = ({ data }) => heard.push(data);
      new Worker("/w.js"); new SharedWorker("/w.js"); navigator.serviceWorker.register("/w.js")</script>`),
    routes: {
      "/outer": ({ html, url }) => html(`<iframe src="${url.origin}/inner"></iframe>`),
      "/inner": locked("<h2>$TEAM</h2>"),
      "/popup": locked("<h3>$TEAM</h3>"),
      "/team": team,
      "/w.js": script(`${fetched("/team")}.then((text) => new BroadcastChannel("c").postMessage(text))`),
    },
    steps: `
      - {assert_text: h1, contains: qa}
      - {assert_text: h2, contains: qa}
      - {eval: heard, poll: true, equals: [qa known, qa known, qa known]}
      - click: link "Open"
      - select_page: popup
      - {assert_text: h3, contains: qa}
      - {request: $HERE/popup, pick: body, contains: qa}
      - {request: $HERE/team, headers: {x-team: mine}, pick: body, equals: mine known}`,
    check({ output, receipt }) {
      expect(receipt.steps[1].assert.actual).toBe("qa [redacted]");
      for (const secret of [PASSWORD, KEY, BASIC]) expect(everythingIn(output)).not.toContain(secret);
    },
  },
  "nothing follows a redirect to another origin, and a redirect back gets it again": {
    keys: `http: ${ACCESS}`,
    page: locked(""),
    routes: { "/team": team, "/go": redirect, "/locked": locked("") },
    steps: `
      - {eval: "${fetched("/go?to=$OTHER/team")}", equals: undefined unknown}
      - {request: "$HERE/go?to=$OTHER/team", pick: body, equals: undefined unknown}
      - {request: "$OTHER/go?to=$HERE/team", pick: body, equals: qa known}
      - navigate: $HERE/go?to=$OTHER/team
      - {assert_text: body, equals: undefined unknown}
      - {eval: "${fetched("$HERE/team")}", contains: qa}
      - navigate: $OTHER/go?to=$HERE/team
      - {assert_text: body, equals: qa known}
      - {navigate: $OTHER/locked, status: 401}`,
  },
  "a wrong password gives the server's 401": {
    keys: "http: {auth: {username: guest, password: not-the-one}, origins: [$HERE]}",
    routes: { "/locked": locked("") },
    steps: "- {navigate: $HERE/locked, status: 401}",
    check: ({ attempt }) => expect(JSON.stringify(attempt.warnings)).toContain("refused the username and password"),
  },
  "headers take variables, reach a mock's server, and outlast the mock": {
    keys: "vars: {team: red}\nhttp: {headers: {x-team: '${team}'}, origins: [$HERE]}",
    routes: { "/team": team },
    steps: `
      - {mock: /team, pass: true, status: 201}
      - {eval: "${fetched("/team")}", equals: red unknown}
      - {assert_request: /team, expect: {toMatchObject: {status: 201, headers: {x-team: red}}}}
      - unmock
      - {eval: "${fetched("/team")}", equals: red unknown}`,
  },
  "a cookie header joins the session's own cookies": {
    keys: "http: {headers: {cookie: gate=1}, origins: [$HERE]}",
    routes: { "/echo": ({ request, response }) => response.end(request.headers.cookie) },
    steps: `
      - {set_cookie: own, value: 2}
      - {eval: "${fetched("/echo")}", equals: own=2; gate=1}
      - {request: $HERE/echo, pick: body, equals: own=2; gate=1}`,
  },
  "a self-signed certificate is accepted in a popup and its worker": {
    keys: "http: {ignore_https_errors: true}",
    page: `<a href="${secure}/" target=_blank>Open</a>`,
    steps: `
      - click: link "Open"
      - select_page: https
      - eval: window.heard = []; new BroadcastChannel("c").onmessage = ({ data }) => heard.push(data); void new Worker("/w.js")
      - {eval: heard, poll: true, equals: [Staging]}
      - {request: "${secure}/", pick: body, equals: Staging}`,
  },
  "other tests still refuse that certificate, and name the option": {
    steps: `
      - {request: "${secure}/", on_error: continue}
      - navigate: ${secure}/`,
    fails: ["transport", "ignore_https_errors"],
    failsAt: [1, 2],
  },
  "an HTTP proxy carries pages and requests, except to the hosts that bypass it": {
    keys: `http: {proxy: {server: "${viaProxy(PASSWORD)}", bypass: localhost}, ignore_https_errors: true, headers: {x-team: qa}, origins: [shop.test]}`,
    steps: `
      - navigate: http://shop.test/team
      - {assert_text: body, equals: qa unknown}
      - {request: "http://shop.test/", pick: body, contains: Behind}
      - navigate: ${secure}/
      - {request: "${secure}/", pick: body, equals: Staging}
      - navigate: $OTHER/`,
    check() {
      expect(carried).toEqual(expect.arrayContaining(["http://shop.test/team", new URL(secure).host]));
      expect(carried.join()).not.toContain("localhost");
    },
  },
  "a SOCKS proxy resolves names": {
    keys: `http: {proxy: "socks5://127.0.0.1:${socksProxy}"}`,
    steps: `
      - navigate: http://shop.test/
      - {assert_text: h1, equals: Behind}
      - {request: "http://shop.test/", pick: body, contains: Behind}`,
  },
  "a proxy that refuses the password says so": {
    keys: `http: {proxy: {server: "${viaProxy("not-the-one")}", bypass: ["$HERE"]}}`,
    steps: `
      - {request: "http://shop.test/", on_error: continue}
      - {navigate: "${secure}/", on_error: continue}
      - navigate: http://shop.test/`,
    fails: ["transport", "refused the username and password", "http.proxy"],
    failsAt: [1, 2, 3],
  },
});

describe("in the config", async () => {
  const site = await serve({
    "/": locked("<h1>$TEAM</h1>"),
    "/ready": ({ request, html }) => html("", request.headers["x-team"] && request.headers.authorization ? 200 : 503),
    "/in": ({ request, html }) => html("", 200, { "set-cookie": `team=${String(request.headers["x-team"])}` }),
  });
  const access = { headers: { "x-team": "qa", "x-gate": KEY }, auth: { username: "guest", password: PASSWORD } };
  const config = (keys: object) => ({ "snapref.config.mjs": `export default ${JSON.stringify(keys)}` });

  test("it holds for the server's check, and each project signs in with its own headers", async () => {
    const cwd = project({
      ...config({
        webServer: { command: "exit 9", url: `${site.origin}/ready`, reuseExisting: true },
        allowOrigins: [site.origin],
        http: access,
        logins: { member: { playbook: "_in.yaml" } },
        projects: [{ name: "qa" }, { name: "ops", http: { headers: { "x-team": "ops" } } }],
      }),
      "_in.yaml": "steps: [navigate: /in]",
      "playbooks/a.yaml":
        "login: member\nsteps:\n- navigate: /\n- eval: saw(document.cookie + ' ' + document.body.innerText)",
    });
    const { code, text } = await snapref(["run"], { cwd, env: { SNAPREF_HOME: undefined } });
    expect([code, site.seen.toSorted()], text).toEqual([0, [`team=ops ops ${KEY}`, `team=qa qa ${KEY}`]]);
  });

  test("an agent gets in without seeing the values, and the origin list holds behind a proxy", async () => {
    const cwd = project(config({ baseUrl: site.origin, http: { ...access, proxy: viaProxy(PASSWORD) } }));
    const { use, call } = await connectMcp(["--allow-drive", "--allow-origins", site.origin], { cwd });
    await use("navigate", { url: "/" });
    expect(await use("snapshot")).toContain("qa [redacted]");
    expect(carried).toContain(`${site.origin}/`);
    expect(await use("eval", { js: `${fetched("http://shop.test/")}.catch(() => 'refused')` })).toContain("refused");
    expect((await call("navigate", { url: "http://shop.test/" })).text).toContain("origin not allowlisted");
  });

  test.each([
    [{ http: { headers: { "x-team": "qa" } } }, "there is no base URL"],
    [{ http: { header: {} } }, "did you mean headers?"],
    [{ http: { auth: { username: "guest" } } }, "password"],
    [{ http: { headers: { host: "a" } } }, "set by the browser alone"],
    [{ http: { proxy: `ftp://guest:${PASSWORD}@a` } }, "not an http, https, socks4 or socks5 address"],
  ])("%j is refused", async (keys, words) => {
    const cwd = project({ ...config(keys), "playbooks/a.yaml": "steps: [navigate: about:blank]" });
    const { code, text } = await snapref(["run"], { cwd });
    expect(text).toContain(words);
    expect([code === 0, text.includes(PASSWORD)]).toEqual([false, false]);
  });
});
