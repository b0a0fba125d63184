import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { scenarios } from "../../support/scenarios.ts";
import type { Route } from "../../support/site.ts";

const got = (url: string, options = "{}") => `"fetch('${url}', ${options}).then((r) => r.text())"`;
const posted = (json: string) => got("/api", `{method: 'POST', body: JSON.stringify(${json})}`);
const account: Route = ({ response }) =>
  response
    .writeHead(200, { "content-encoding": "gzip", "set-cookie": ["a=1", "b=2"] })
    .end(gzipSync('{"plan":"free","orders":[{"id":1},{"id":2}]}'));
const warningsOf = (attempt) => JSON.stringify([attempt.warnings, attempt.steps.map(({ warnings }) => warnings)]);
const TWO_BUTTONS = `<button>Dead</button><button onclick="fetch('/api')">Call</button><script>fetch("/api")</script>`;
const api: Route = ({ json }) => json({ total: 7 }, 200, { "X-Rate": "9" });

scenarios(
  {
    "a patch changes a compressed answer at the end of a redirect, and keeps its cookies": {
      routes: {
        "/api": ({ response }) => response.writeHead(307, { location: "/account" }).end(),
        "/account": account,
      },
      steps: `
      - {mock: /api, pass: true, patch: {plan: pro, orders: {1: {lost: true}}}}
      - {eval: ${got("/api")}, equals: '{"plan":"pro","orders":[{"id":1},{"id":2,"lost":true}]}'}
      - {eval: document.cookie, equals: a=1; b=2}`,
    },
    "a patch that does not fit leaves the answer, with a warning": {
      routes: { "/api": account },
      steps: `
      - {mock: /api, pass: true, patch: {orders: {5: {}}}}
      - {eval: ${got("/api")}, contains: '{"id":2}]'}`,
      check: ({ attempt }) => expect(warningsOf(attempt)).toContain("has no item 5"),
    },
    "a delay holds the real request back, also after unmock": {
      page: `<button onclick="o.textContent='Wait';fetch('/api').then((r)=>r.text()).then((t)=>o.textContent=t)">Call</button><p id=o>`,
      routes: { "/api": api },
      steps: `
      - {mock: /api, pass: true, delay: 1h}
      - click: button
      - unmock
      - {eval: ${got("/api")}, contains: total}
      - {assert_text: p, equals: Wait}`,
    },
    "match chooses by a part of the body, however long that is": {
      routes: { "/api": api },
      steps: `
      - {mock: /api, match: {op: Basket, variables: {id: 7}}, body: seven}
      - {eval: ${posted("{op: 'Basket', variables: {id: 7, pad: 'x'.repeat(300000)}}")}, equals: seven}
      - {eval: ${posted("{op: 'Basket', variables: {id: 8}}")}, contains: total}
      - {eval: ${got("/api")}, contains: total}
      - {assert_request: /api, match: {variables: {id: 7}}, times: 1, pick: response.body, equals: seven}`,
    },
    "unmock names the mocks that there are": {
      steps: `
      - {mock: "**/api", body: a}
      - unmock: /api`,
      fails: ["usage", "there is no mock for", "**/api"],
    },
    "since: action does not count the page's load": {
      page: TWO_BUTTONS,
      routes: { "/api": api },
      steps: `
      - click: button "Call"
      - {assert_request: /api, since: action, times: 1, pick: response, expect: {toMatchObject: {headers: {x-rate: "9"}, json: {total: 7}}}}
      - click: button "Dead"
      - {assert_request: /api, since: action, timeout: 200ms}`,
      fails: ["assertion", "2 matching requests came before the last action"],
    },
    "without since, an earlier request passes with a warning": {
      page: TWO_BUTTONS,
      routes: { "/api": api },
      steps: `
      - click: button "Dead"
      - assert_request: /api
      - {assert_request: /api, since: start}`,
      check: ({ attempt }) => expect(warningsOf(attempt).match(/add since: action/g)).toHaveLength(1),
    },
    "a matcher on the whole request does not see the answer": {
      page: TWO_BUTTONS,
      routes: { "/api": api },
      steps: `
      - {assert_request: /api, not_contains: total}
      - {assert_request: /api, contains: total, timeout: 200ms}`,
      fails: ["assertion", "does not contain"],
    },
    "the answer to a change is kept after the page is left": {
      page: `<button onclick="fetch('/api',{method:'POST'}).then((r)=>r.json()).then(()=>location='$OTHER/done')">Pay</button>`,
      routes: { "/api": (exchange) => exchange.sees("go").then(() => api(exchange)), "/done": "<h1>Done</h1>" },
      steps: `
      - click: button
      - {eval: "void fetch('/saw', {method: 'POST', body: 'go'})", wait_for_work: false}
      - wait_text: Done
      - {assert_request: /api, since: start, pick: response.json.total, equals: 7}`,
    },
    "so is one that the page never reads": {
      routes: { "/api": ({ json }) => json({ total: 7 }, 200, { "cache-control": "no-store" }) },
      steps: `
      - eval: "fetch('/api', {method: 'POST'}).then((r) => r.ok)"
      - {assert_request: /api, pick: response.json.total, equals: 7}`,
    },
    "an answer that has not ended cannot be said to lack something": {
      page: `<script>fetch("/api")</script>`,
      routes: { "/api": ({ response }) => response.write("begun") },
      steps: "- {assert_request: /api, pick: response.body, not_contains: error, wait_for_work: false}",
      fails: ["usage", "has not ended"],
    },
    "multipart sends texts and files": {
      files: { "_a.csv": "a,b" },
      routes: {
        async "/up"({ request, body, json }) {
          const form = await new Response(body, {
            headers: { "content-type": request.headers["content-type"]! },
          }).formData();
          json(
            [...form].map(([key, part]) =>
              typeof part === "string" ? [key, part] : [key, part.name, part.type, part.size],
            ),
          );
        },
      },
      steps: `
      - request: $HERE/up
        multipart: {zip: 01067, doc: [{file: _a.csv}, {file: _a.csv, name: é.txt, type: text/plain}]}
        pick: json
        equals: [[zip, "01067"], [doc, _a.csv, text/csv, 3], [doc, é.txt, text/plain, 3]]`,
    },
    "a failure shows the start of each failed answer, even one that the page never read": {
      page: `<script>for (const url of ["/api", "/page"]) fetch(url, { headers: { authorization: "Bearer 0f-the-page-4711" } })</script>`,
      routes: {
        "/api": ({ json, request }) =>
          json(
            { error: `no \u001b[2J${request.headers.authorization}`, token: "made-here", pad: "x".repeat(9000) },
            500,
            {
              "cache-control": "no-store",
            },
          ),
        "/page": ({ html }) => html("<style>p{}</style><h1>Bad <b>gateway</b></h1>", 502),
      },
      steps: "- {assert_visible: table, timeout: 200ms}",
      fails: ["assertion"],
      check({ attempt, output }) {
        const answers = attempt.evidence.requests.flatMap(({ answer }) => answer ?? []);
        expect(answers).toEqual([
          expect.stringMatching(/^\{"error":"no .*Bearer \[redacted\]","token":"\[redacted\]".{200,300}$/),
          "Bad gateway",
        ]);
        expect(fs.readFileSync(path.join(output, "junit.xml"), "utf8")).toMatch(/502 GET \S+\s+Bad gateway/);
      },
    },
  },
  { config: 'export default { reporter: ["junit"] }' },
);
