import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadProject } from "../../../project/index.ts";
import type { Report } from "../../../reporters/index.ts";
import { firstPageOf } from "../../../runner/execute/fast.ts";
import { Loader } from "../../../runner/plan/suite.ts";
import { project, readJson, snapref, startSnapref, writeFiles } from "../../support/cli.ts";
import { FULL } from "../../support/sample.ts";
import { serve } from "../../support/site.ts";

const MOVING = `<style>
  @keyframes fade { to { opacity: 0 } }
  .slides { transition: margin 999s } .slides.on { margin-left: 50px } .late.on { animation: fade 999s 999s forwards }
</style>
<div class=slides ontransitionend="this.append(' slid')">Panel</div>
<div class=late onanimationend="this.after('faded')">Late</div>
<div id=spinner style="animation: fade 999s infinite">Spinner</div>
<div id=paused style="animation: fade 999s paused">Paused</div>
<div id=host><template shadowrootmode=open>
  <div style="transition: margin 999s" ontransitionend="this.append(' moved')">Shadow</div>
</template></div>
<button onclick="go()">Go</button>
<script>
  const own = document.body.animate({ color: "red" }, 999000);
  function go() {
    for (const each of document.querySelectorAll("div")) each.classList.add("on");
    host.shadowRoot.querySelector("div").style.marginLeft = "50px";
  }
</script>`;

const site = await serve({
  "/": "<title>Plain</title>",
  "/moving": MOVING,
  "/framed": `<iframe src="$OTHER/moving" width=600 height=400></iframe>`,
  "/unseen": `<style>@keyframes fade { to { opacity: 0 } }</style>
    <p style="animation: fade 999s 999s" onanimationend="document.title += 'late '; host.attachShadow({ mode: 'open' }).innerHTML = inner.innerHTML">
    <div id=host></div>
    <template id=inner><style>@keyframes fade { to { opacity: 0 } }</style>
      <p style="animation: fade 999s" onanimationend="document.title += ' shadow'"></template>`,
  "/guarded": ({ html }) =>
    html("<title>Guarded</title>", 200, { "origin-agent-cluster": "?1", "cross-origin-opener-policy": "same-origin" }),
  "/window": `<meta name=viewport content="width=device-width"><body style="margin:0">
    <button onclick="window.open('/window')">Tab</button><button onclick="window.open('/window', '', 'width=500')">Popup</button>
    <button onclick="document.documentElement.requestFullscreen()">Full</button>
    <iframe srcdoc=Inner></iframe>
    <div id=list role=list style="position:absolute;left:900px;top:600px;height:99px;overflow:auto"><p style="height:999px">Rows</div>
    <script>const sizes = () => saw([outerWidth, outerHeight, innerWidth, innerHeight, frames[0].outerWidth, screenX])</script>`,
  "/never": () => {},
  "/opens": `<a href=/moving target=_blank>Open</a>`,
  "/toast": `<style>@keyframes run { to { width: 0 } }</style>
    <p style="animation: run 999s" onanimationend="this.remove(); saw('gone')">Saved</p>`,
  "/sign-in": ({ html }) => html("<script>localStorage.who = 'ada'</script>", 200, { "set-cookie": "session=ada" }),
  "/headers": ({ json, request }) => json(request.headers),
});

async function run(playbooks: string[], config = {}, ...flags: string[]) {
  const cwd = project({
    ...Object.fromEntries(playbooks.map((text, n) => [`playbooks/${n}.yaml`, text])),
    "ada.yaml": "steps:\n- navigate: /sign-in",
    "snapref.config.mjs": `export default ${JSON.stringify({ baseUrl: site.origin, workers: 1, fast: true, ...config })}`,
  });
  const result = await snapref(["run", ...flags], { cwd });
  const report: Report = readJson(cwd, "snapref-results/report.json");
  return { ...result, cwd, report, fast: report.tests.map(({ attempts }) => attempts.map(({ fast }) => fast)) };
}

test.each([
  ["the usual window", []],
  ["a window of the user's size", ["--window-size=1000,800"]],
])("pages cannot tell a kept context's window from %s, and the wheel reaches all of it", async (_, launchArgs) => {
  const wheel = "- {scroll: list, by: {y: 300}}\n- {eval: list.scrollTop, equals: 300}";
  const playbooks = [
    "- assert_count: list\n  equals: 1",
    wheel,
    `- click: button "Tab"\n- select_page: 1\n- eval: sizes()\n${wheel}`,
    `- click: button "Popup"\n- select_page: 1\n- eval: sizes()\n${wheel}`,
    "- viewport: 1600x1000",
    "- eval: moveTo(0, 0)\n- screenshot: moved.png",
    `- click: button "Full"\n- {eval: "!!document.fullscreenElement", poll: true}\n${wheel}
- eval: document.exitFullscreen().then(() => (list.scrollTop = 0))\n${wheel}`,
  ].map((steps) => `steps:\n- navigate: /window\n- eval: sizes()\n${steps}\n- eval: sizes()`);
  const seenWith = async (flag: string) => {
    site.seen.length = 0;
    const { code, text, fast } = await run(playbooks, { launchArgs }, flag);
    expect(code, text).toBe(0);
    return { sizes: site.seen.splice(0), reused: fast.map(([attempt]) => attempt?.reused) };
  };
  const [kept, fresh] = [await seenWith("--fast"), await seenWith("--no-fast")];
  expect(kept.reused).toEqual([false, true, true, true, true, true, true]);
  expect(kept.sizes[2]).toMatch(launchArgs.length > 0 ? /^1000,800,1440,900,1000,/ : /^1440,900,1440,900,1440,/);
  expect(kept.sizes).toEqual(fresh.sizes);
});

test("tests are told apart by the page that they open first, and only under --fast", async () => {
  const cwd = project({
    "open.yaml": "steps:\n- navigate: /shop#/cart",
    "0.yaml": "steps:\n- request: /api\n- navigate: /admin?page=2\n- navigate: /shop",
    "1.yaml": "steps:\n- include: open.yaml",
    "2.yaml": "steps:\n- request: /api",
  });
  const firstPages = async (fast: boolean) => {
    const loaded = await loadProject({ cwd, fast });
    const tests = await Promise.all(
      [0, 1, 2].map((n) => new Loader(loaded).testsOf(path.join(cwd, `${n}.yaml`), loaded)),
    );
    return tests.flat().map(firstPageOf);
  };
  expect(await firstPages(true)).toEqual(["/admin", "/shop", undefined]);
  expect(await firstPages(false)).toEqual([undefined, undefined, undefined]);
});

test("animations end with their events in pages, frames and popups, and the page's own timing is left alone", async () => {
  const ends = `- click: button "Go"\n- wait_text: Panel slid\n- wait_text: faded\n- wait_text: Shadow moved`;
  const states =
    "[spinner, paused, document.body].flatMap((each) => each.getAnimations()).map(({ playState }) => playState).join()";
  const frameTime = "new Promise(requestAnimationFrame).then((time) => time <= performance.now() + 100)";
  const { code, text } = await run([
    `steps:\n- navigate: /moving\n${ends}\n- {eval: "${states}", equals: "running,paused,running"}\n- {eval: "${frameTime}", equals: true}`,
    `steps:\n- navigate: /framed\n${ends}`,
    `steps:\n- navigate: /opens\n- click: link "Open"\n- select_page: 1\n${ends}`,
    "steps:\n- navigate: /unseen\n- assert_title: late shadow",
  ]);
  expect(code, text).toBe(0);
});

test("a test has none of the emulation, permissions, mocks, clock, history or login of the one before", async () => {
  const facts = `JSON.stringify([innerWidth, devicePixelRatio, navigator.userAgent, navigator.language, navigator.onLine,
    navigator.maxTouchPoints, "orientation" in window, Intl.DateTimeFormat().resolvedOptions(), new Date().getFullYear() > 2001,
    matchMedia("(prefers-color-scheme: dark)").matches, history.length, window.name, document.cookie, localStorage.who,
    (await navigator.permissions.query({ name: "geolocation" })).state, await (await fetch("/headers")).json()])`;
  const looks = `steps:\n- navigate: /\n- eval: ${JSON.stringify(`(async () => saw(${facts}))()`)}`;
  const changes = `login: ada
users: {other: ada}
http: {headers: {x-team: red}}
emulate: {device: Pixel 7, locale: de-DE, timezone: Asia/Tokyo, color_scheme: dark, geolocation: {latitude: 1, longitude: 2}}
steps:
- clock: "2000-01-01T00:00:00Z"
- mock: "**/headers"
  json: {}
- navigate: /
- {navigate: /, as: other}
- {eval: "window.name = 'left'; fetch('/headers').then(() => localStorage.who)", equals: ada}
- new_page: /
- select_page: 0
- close_page
- {eval: "new Date(0).getHours() + Intl.DateTimeFormat().resolvedOptions().locale", equals: 9de-DE}`;
  const stays = changes.replace(/- new_page[^]*/, "- offline: true");
  site.seen.length = 0;
  const { code, text, fast } = await run([looks, stays, looks, looks, changes], {
    logins: { ada: { playbook: "ada.yaml" } },
  });
  expect(code, text).toBe(0);
  expect(fast.flat().map((each) => each?.reused)).toEqual([false, true, true, true, true]);
  expect(site.seen).toEqual([site.seen[0], site.seen[0], site.seen[0]]);
});

test("a context is kept after common security headers, and after a long poll beside a keepalive fetch", async () => {
  const polls = `fetch('/never'), fetch('/headers', { keepalive: true }).then(() => originAgentCluster)`;
  const playbook = `steps:\n- navigate: /guarded\n- {eval: "${polls}", equals: true}`;
  const { code, text, fast } = await run([playbook, playbook], { waitForWork: false });
  expect(code, text).toBe(0);
  expect(fast.flat()).toEqual([{ reused: false }, { reused: true }]);
});

test.runIf(FULL)("watch mode runs a script that has changed", async () => {
  const cwd = project({
    "snapref.config.mjs": `export default { webServer: { folder: "site" } };`,
    "site/index.html": "<script src=app.js></script>",
    "site/app.js": `document.title = localStorage.word ??= "old"`,
    "playbooks/a.yaml": "steps:\n- navigate: /\n- {assert_title: old, timeout: 1s}",
  });
  const { child, seen } = startSnapref(["watch", "--fast"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  await expect.poll(() => seen.text).toMatch(/1 passed[^]*Waiting for changes/);
  writeFiles(cwd, { "site/app.js": `document.title = localStorage.word ??= "new"` });
  await expect.poll(() => seen.text).toMatch(/actual +"?new[^]*Waiting for changes/);
  expect(readJson(cwd, "snapref-results/report.json").tests[0].attempts[0].fast).toEqual({ reused: true });
});

test("a failed test's context is dropped, a retry runs without --fast, and a test that needs that says so", async () => {
  const plain = "steps:\n- navigate: /\n- assert_title: Plain";
  // A look at the page ends the animation, and its event has come two frames later.
  const toast = `steps:\n- navigate: /toast\n- assert_hidden: text "Lost"\n- eval: new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))\n- {assert_count: text "Saved", equals: 1, timeout: 200ms}`;
  const { code, text, cwd, report, fast } = await run([plain, toast, plain], { retries: 1 }, "--reporter", "html");
  expect(code, text).toBe(0);
  expect(fast).toEqual([[{ reused: false }], [{ reused: true }, undefined], [{ reused: false }]]);
  expect(text).toContain("flaky: passed only without --fast");
  expect(report.tests[1]!.attempts[1]!.notices).toEqual([
    expect.stringContaining("failed with --fast and passed without"),
  ]);
  expect(fs.existsSync(path.join(cwd, "snapref-results/report.html"))).toBe(true);
  expect(await run([toast], {}, "--no-fast")).toMatchObject({ code: 0, fast: [[undefined]] });
});

test.runIf(FULL)("the summary says why contexts were not reused", async () => {
  const { text, fast } = await run(["steps:\n- navigate: /", "steps:\n- navigate: /"], {
    runtime: "chrome-for-testing",
  });
  expect(fast.flat().map((each) => each?.reused)).toEqual([false, false]);
  expect(text).toContain("--fast could not reuse the context of 2 of 2 passed tests, because only a Headless Shell");
});
