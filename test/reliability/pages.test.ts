// Pages that never stop, and answers that are too large: each ends in a classified failure with bounded evidence.
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { readJson } from "../support/cli.ts";
import { scenarios, TIME_TO_GET_THERE } from "../support/scenarios.ts";
import type { Route } from "../support/site.ts";

const limits = { maxResponseBytes: 5000, maxDownloadBytes: 6000, maxImageHeight: 2000, maxPages: 3 };

const onGo = (script: string) => `<h1>Hello</h1><button onclick="${script}">Go</button>`;
const attemptOf = ({ receipt, output }) =>
  readJson(output, "report.json").tests.find(({ name }) => name === receipt.plan).attempts[0];

const ATTACHMENT = { "content-disposition": "attachment; filename=large.bin" };
const sized =
  (bytes: number, headers = {}): Route =>
  ({ response }) =>
    response.writeHead(200, headers).end("x".repeat(bytes));
const endless =
  (headers = {}): Route =>
  ({ response }) => {
    response.writeHead(200, headers);
    const timer = setInterval(() => response.write("x".repeat(4000)), 10);
    response.on("close", () => clearInterval(timer));
  };

scenarios(
  {
    "a script that spins after a click": {
      page: onGo("fetch('/held').then(() => { saw('spinning'); for (;;); })"),
      routes: {
        "/held": ({ sees, json }) => sees("clicked").then(() => json({})),
        "/spinning": ({ sees, json }) => sees("spinning").then(() => json({})),
      },
      steps: `
        - click: button "Go"
        - { request: $HERE/saw, body: clicked }
        - request: $HERE/spinning
        - { assert_text: h1, equals: Done, timeout: 1s }`,
      fails: ["timeout"],
    },
    "a script that spins while the page loads": {
      routes: { "/spin": "<script>saw('spinning'); for (;;);</script>" },
      steps: `- { navigate: $HERE/spin, timeout: ${TIME_TO_GET_THERE} }`,
      seen: ["spinning"],
      fails: ["timeout"],
    },
    "a flood of console messages and failed requests": {
      page: onGo(`(async () => {
        for (let n = 0; n < 120; n++) await fetch('/missing?' + n);
        const flood = () => { for (let n = 0; n < 100; n++) console[n % 2 ? 'error' : 'log']('x'.repeat(20000)); };
        flood(); flood(); setInterval(flood, 100);
        document.querySelector('h1').textContent = 'Flooded';
      })()`),
      steps: `
        - click: button "Go"
        - { wait_text: Flooded, timeout: 60s }
        - { assert_text: h1, equals: Done, timeout: 2s }`,
      fails: ["assertion"],
      check(result) {
        const { console, requests, dropped } = attemptOf(result).evidence;
        expect(console).toHaveLength(100);
        expect(Math.max(...console.map(({ text }) => text.length))).toBeLessThan(1020);
        expect(requests).toHaveLength(100);
        expect(dropped.console).toBeGreaterThanOrEqual(100);
      },
    },
    "dialogs without end": {
      page: onGo("for (;;) alert('Again')"),
      steps: `
        - click: button "Go"
        - dialog: accept
        - dialog: dismiss
        - assert_text: h1
          equals: Done`,
      fails: ["product", 'blocked by an open alert dialog: "Again"'],
    },
    "popups without end": {
      page: onGo(
        "let n = 0; setInterval(() => { window.open('/popup'); if (++n === 8) document.querySelector('h1').textContent = 'Many'; }, 100)",
      ),
      routes: { "/popup": "<h1>Popup</h1>" },
      steps: `
        - click: button "Go"
        - { wait_text: Many, timeout: 30s }
        - { select_page: 3, timeout: ${TIME_TO_GET_THERE} }`,
      fails: ["timeout", 'no tab matches "3"'],
      check: (result) => expect(attemptOf(result).warnings.join()).toContain("over the limit maxPages of 3"),
    },
    "one tab more than maxPages": {
      steps: `
        - new_page: $HERE/
        - new_page: $HERE/
        - new_page: $HERE/`,
      fails: ["policy", "this would be tab 4, over the limit maxPages of 3"],
    },
    "a response of maxResponseBytes, then one without end": {
      routes: { "/fits": sized(limits.maxResponseBytes), "/endless": endless() },
      steps: `
        - request: $HERE/fits
        - request: $HERE/endless`,
      fails: ["policy", "over the limit maxResponseBytes of 5000"],
    },
    "a download of maxDownloadBytes, then one a byte longer": {
      page: "<a href=/fits>Fits</a> <a href=/over>Over</a>",
      routes: {
        "/fits": sized(limits.maxDownloadBytes, ATTACHMENT),
        "/over": sized(limits.maxDownloadBytes + 1, ATTACHMENT),
      },
      steps: `
        - { download: link "Fits", pick: size, equals: 6000 }
        - download: link "Over"`,
      fails: ["policy", "over the limit maxDownloadBytes of 6000"],
    },
    "a download without end": {
      page: "<a href=/endless>Export</a>",
      routes: { "/endless": endless(ATTACHMENT) },
      steps: '- download: link "Export"',
      fails: ["policy", "over the limit maxDownloadBytes of 6000"],
      check(result) {
        const folder = path.dirname(path.join(result.output, attemptOf(result).failure_screenshot));
        expect(fs.readdirSync(folder, { recursive: true }).join()).not.toMatch(/large|crdownload|[\da-f-]{36}/);
      },
    },
    "a page higher than maxImageHeight": {
      page: '<body style="margin: 0; height: 2001px">',
      steps: `
        - { screenshot: top.png, screenshot_mode: viewport }
        - { screenshot: whole.png, screenshot_mode: full-page }`,
      fails: ["policy", "2001 pixels high, over the limit maxImageHeight of 2000", "ask for the viewport"],
    },
  },
  { config: `export default { limits: ${JSON.stringify(limits)} };` },
);
