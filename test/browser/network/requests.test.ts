import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { scenarios, TIME_TO_GET_THERE } from "../../support/scenarios.ts";
import type { Route } from "../../support/site.ts";

const caller = (call: string) =>
  `<button onclick="${call}.then((r)=>r.text()).catch(()=>'failed').then((t)=>o.textContent=t)">Call</button><p id=o>`;
const real: Route = ({ response }) => response.writeHead(200, { "cache-control": "max-age=600" }).end("real");
const echo: Route = ({ request, body, json }) =>
  json({
    method: request.method,
    body,
    type: request.headers["content-type"],
    cookie: request.headers.cookie ?? "",
    key: request.headers.authorization ?? "",
  });
const script =
  (source: string): Route =>
  ({ response }) =>
    response.writeHead(200, { "content-type": "text/javascript" }).end(source);
const environment = `<script>saw([navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, (1234.5).toLocaleString(), matchMedia("(prefers-color-scheme: dark)").matches, /Android/.test(navigator.userAgent)].join(" "))</script>`;

scenarios({
  "the newest mock wins, even over the cache, until it is used up": {
    page: caller("fetch('/api?x=1')"),
    routes: { "/api": real },
    files: { "_a.json": '"from file"' },
    steps: `
      - click: button
      - {assert_text: p, equals: real}
      - {mock: /api, file: _a.json}
      - {mock: "**/api?x=*", abort: true, times: 1}
      - {mock: "**/api", method: PUT, body: never}
      - click: button
      - {assert_text: p, equals: failed}
      - click: button
      - {assert_text: p, equals: '"from file"'}`,
  },
  "a request that a busy page announces late is still known to be mocked": {
    page: `<button onclick="const call = new XMLHttpRequest(); call.open('POST', '/api'); call.send('a'); for (const end = Date.now() + 300; Date.now() < end; );">Call</button>`,
    steps: `- {mock: "**/api", status: 500, body: full}\n- click: button\n- {assert_request: /api, pick: response.body, equals: full}`,
    check: ({ attempt }) => expect(attempt.evidence.requests).toMatchObject([{ status: 500, mocked: true }]),
  },
  "a mock answers a cross-origin call and its preflight": {
    page: caller("fetch('$OTHER/api',{method:'PUT',headers:{'x-key':'1'},credentials:'include'})"),
    steps: `- {mock: "**/api", method: put, status: 299, body: mocked, times: 1}\n- click: button\n- {assert_text: p, equals: mocked}\n- {assert_request: "**/api", times: 1, pick: status, equals: 299}`,
  },
  "mocks reach a popup's first request, and workers": {
    page: `<button onclick="window.open('$OTHER/popup')">Open</button><a href=/second target=_blank>Tab</a><p id=o></p>
      <script>const show=(e)=>o.textContent+=e.data; const start=()=>{new Worker("/worker.js").onmessage=show}</script>`,
    routes: { "/worker.js": script(`fetch("/api").then((r)=>r.text()).then(postMessage)`), "/api": real },
    steps: `
      - {mock: "**/popup", body: <h1>Popup</h1>}
      - {mock: "**/second", body: <h1>Second</h1>}
      - {mock: "**/api", body: mocked}
      - eval: start()
      - {assert_text: "#o", equals: mocked}
      - assert_request: "**/api"
      - click: button
      - click: link
      - select_page: /popup
      - {assert_text: h1, equals: Popup}
      - select_page: /second
      - {assert_text: h1, equals: Second}`,
  },
  "a mock reaches what a service worker fetches": {
    page: `${caller("fetch('/api')")}<script>navigator.serviceWorker.register("/sw.js"); navigator.serviceWorker.oncontrollerchange=()=>o.textContent="controlled"</script>`,
    routes: {
      "/sw.js": script(`onactivate=()=>clients.claim(); onfetch=(e)=>e.respondWith(fetch(e.request))`),
      "/api": real,
    },
    steps: `- wait_text: controlled\n- {mock: "**/api", body: mocked}\n- click: button\n- {assert_text: p, equals: mocked}`,
  },
  "a delayed mock leaves the loading state to be seen": {
    page: caller("(o.textContent='loading',fetch('/api'))"),
    steps: `- {mock: /api, delay: 1h}\n- click: button\n- {assert_text: p, equals: loading}\n- {assert_request: /api, pick: status, equals: null}`,
  },
  "offline ends and begins again": {
    page: caller("fetch('/api',{cache:'no-store'})"),
    routes: { "/api": real },
    steps: `
      - offline: true
      - {eval: navigator.onLine, equals: false}
      - click: button
      - {assert_text: p, equals: failed}
      - offline: false
      - click: button
      - {assert_text: p, equals: real}`,
  },
  "assert_request reads large and blob bodies, across pages": {
    page: `<body><script>Promise.all([fetch("/big",{method:"POST",body:JSON.stringify({pad:"x".repeat(2e5),n:1})}),fetch("/blob",{method:"POST",body:new Blob(["in a blob"])})]).then(()=>document.body.append("sent"))</script>`,
    steps: `
      - wait_text: sent
      - navigate: $OTHER/elsewhere
      - {assert_request: /big, pick: json.n, equals: 1}
      - {assert_request: /blob, pick: body, equals: in a blob}
      - {assert_request: /never, times: 0}
      - {assert_request: /bog, timeout: ${TIME_TO_GET_THERE}}`,
    fails: ["assertion", "0 requests", "the nearest of all its requests are", "POST", "/big"],
  },
  "request sends forms, follows redirects and keeps cookies on the way": {
    page: `<script>document.cookie="page=1"; document.cookie="deep=1;path=/deep"</script>`,
    routes: {
      "/echo": echo,
      "/login": ({ html }) =>
        html("", 303, { location: "/echo", "set-cookie": ["hop=2; HttpOnly", "page=; Max-Age=0"] }),
      "/away": ({ html, url }) => html("", 307, { location: `http://localhost:${url.port}/echo` }),
      "/packed": ({ response }) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("unpacked")),
    },
    steps: `
      - {request: $HERE/echo, form: {zip: 00420}, pick: json, expect: {toMatchObject: {method: POST, body: zip=00420, cookie: page=1}}}
      - {request: $HERE/login, json: {}, pick: json, expect: {toMatchObject: {method: GET, cookie: hop=2}}}
      - {request: $HERE/login, status: 303, pick: headers.location, equals: /echo}
      - {request: $HERE/away, body: kept, headers: {Authorization: Bearer x}, pick: json, expect: {toMatchObject: {body: kept, key: "", cookie: ""}}}
      - {request: $HERE/packed, pick: body, equals: unpacked}
      - request: $HERE/missing`,
    fails: ["assertion", "404", "No such page"],
  },
  "a request that gets no connection is transport": {
    routes: { "/dead": ({ response }) => response.destroy() },
    steps: `- request: $HERE/dead`,
    fails: ["transport", "/dead"],
  },
  "polling that never holds shows the last answer": {
    routes: { "/job": ({ json }) => json({ state: "queued" }) },
    steps: `- {request: $HERE/job, poll: true, pick: json.state, equals: done, timeout: 400ms}`,
    fails: ["assertion", "queued"],
  },

  "emulation reaches cross-site frames and popups from their first script": {
    page: `<iframe src="$OTHER/env"></iframe><a href="$OTHER/env?tab" target=_blank>Tab</a><button onclick="window.open('/env?popup')">Popup</button>`,
    routes: {
      "/env": environment,
      "/language": ({ request, html }) => html(`<h1>${request.headers["accept-language"]}</h1>`),
    },
    keys: "emulate: {device: Pixel 7, locale: de-DE, timezone: Asia/Tokyo, color_scheme: dark}",
    steps: `
      - click: link
      - click: button
      - select_page: "?tab"
      - select_page: "?popup"
      - navigate: $HERE/language
      - {assert_text: h1, contains: de-DE}`,
    seen: Array(3).fill("de-DE Asia/Tokyo 1.234,5 true true"),
  },
  "geolocation is granted and reported": {
    keys: "emulate: {geolocation: {latitude: 59.9, longitude: 10.7}}",
    steps: `- {eval: "new Promise((ok, no) => navigator.geolocation.getCurrentPosition((p) => ok(p.coords.latitude), no))", equals: 59.9}`,
  },
  "the clock stands still, fires timers in order, and outlasts navigation": {
    routes: {
      "/timers": `<p id=o></p><iframe src="$OTHER/date"></iframe><script>const log=(x)=>o.textContent+=x+" "; setTimeout(()=>log("now")); let n=0;
        const beat=setInterval(()=>{log("beat");if(++n==2)clearInterval(beat)},1000); setTimeout(async()=>{await 0;setTimeout(()=>log("chained"),200)},1500); clearTimeout(setTimeout(log,5))</script>`,
      "/date": `<b></b><script>document.querySelector("b").textContent=new Intl.DateTimeFormat("en",{timeZone:"UTC"}).format()</script>`,
    },
    steps: `
      - clock: 2031-04-05 10:00
      - navigate: $HERE/timers
      - {assert_text: b, equals: 4/5/2031}
      - {assert_text: "#o", equals: now}
      - {clock: , advance: 1h}
      - {text: "#o", equals: now beat chained beat}
      - navigate: $OTHER/
      - {eval: "[new Date().toISOString(), new Date() instanceof Date, new Date(0).getTime()]", equals: ["2031-04-05T11:00:00.000Z", true, 0]}`,
  },
  "an unused mock is a warning in the report": {
    steps: `- mock: "**/nobody-calls"`,
    async check({ output }) {
      const { readJson } = await import("../../support/cli.ts");
      expect(JSON.stringify(readJson(output, "report.json"))).toContain("**/nobody-calls never matched");
    },
  },
  "a request that a service worker passes on counts once": {
    page: `<script>navigator.serviceWorker.register("/relay.js");navigator.serviceWorker.oncontrollerchange=async()=>document.body.append(await (await fetch("/stock")).text())</script><body>`,
    routes: {
      "/stock": "in stock",
      "/relay.js": ({ response }) =>
        response
          .writeHead(200, { "content-type": "text/javascript" })
          .end("onactivate=()=>clients.claim();onfetch=(event)=>event.respondWith(fetch(event.request))"),
    },
    steps: `- wait_text: in stock\n- {assert_request: "**/stock", times: 1, pick: status, equals: 200}`,
  },
  "credentials written in a request are masked": {
    routes: { "/echo": ({ request, body, json }) => json([request.headers.authorization, body], 403) },
    steps: `- {request: $HERE/echo, headers: {Authorization: Bearer abc-s3cret}, json: {password: xyz-s3cret}}`,
    fails: ["assertion", "Bearer [redacted]"],
    check: ({ receipt }) => expect(JSON.stringify(receipt)).not.toContain("s3cret"),
  },
});
