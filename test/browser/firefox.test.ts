// What is particular to running in Firefox. How steps behave there is judged by the scenarios of the other files.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { project, readJson, snapref, startSnapref } from "../support/cli.ts";
import { descendants, ended, kill } from "../support/processes.ts";
import { serve } from "../support/site.ts";

const SECRET = "lantern-9981";
const steps = (...lines: string[]) => `steps:\n${["navigate: /", ...lines].map((line) => `  - ${line}\n`).join("")}`;
const PAGE = `<h1>Home</h1><label>Name <input onblur="document.title = 'left ' + value"></label><button>Next</button>
  <a href="/" target=_blank>Again</a><div draggable=true>Card</div><p>Bin</p>`;

describe("a suite with a project for each browser", () => {
  let [folder, printed, report] = ["", "", undefined as unknown as ReturnType<typeof readJson>];
  const signIns: string[] = [];
  const proxied: string[] = [];
  const resultOf = (name: string, browser = "firefox") =>
    report.tests.find(({ id }) => id === `playbooks/${name}.yaml@${browser}`);

  beforeAll(async () => {
    const site = await serve({
      "/": PAGE,
      "/sign-in": ({ request, html }) => {
        signIns.push(/Firefox/.test(request.headers["user-agent"]!) ? "firefox" : "chromium");
        html(`<script>localStorage.who = "${signIns.at(-1)}"</script>`);
      },
    });
    const projects = ["chromium", "firefox"].map((browser) => ({ name: browser, browser }));
    const config = { baseUrl: site.origin, projects, logins: { ada: { playbook: "sign-in.yaml" } } };
    const blurs = ['{ fill: label "Name", text: Ada }', 'click: button "Next"', "assert_title: left Ada"];
    folder = project({
      "snapref.config.ts": `export default ${JSON.stringify(config)};`,
      "sign-in.yaml": "steps:\n  - navigate: /sign-in\n",
      "playbooks/focus.yaml": steps(
        "{ navigate: /, as: other }",
        ...blurs,
        'click: link "Again"',
        '{ fill: label "Name", text: Grace }',
        'click: button "Next"',
        "assert_title: left Grace",
      ),
      "playbooks/login.yaml": `login: ada\n${steps(`{ eval: 'navigator.userAgent.includes("Firefox") === (localStorage.who === "firefox")', equals: true }`)}`,
      "playbooks/looks.yaml": steps("{ assert_snapshot: title, target: heading }"),
      "playbooks/chosen.yaml": `browsers: [chromium]\n${steps("emulate: { media: print }")}`,
      "playbooks/print.yaml": steps("emulate: { media: print }"),
      "playbooks/secret.yaml": steps(
        '{ fill: label "Name", text: "${env.API_TOKEN}" }',
        'click: button "Next"',
        "{ assert_title: Other, timeout: 1ms }",
      ),
    });
    const proxy = await serve({});
    proxy.server.on("request", ({ url }) => proxied.push(url!));
    proxy.server.on("connect", ({ url }, socket) => (proxied.push(url!), socket.destroy()));
    const proxies = { http_proxy: proxy.origin, https_proxy: proxy.origin, no_proxy: undefined, NO_PROXY: undefined };
    const env = { API_TOKEN: SECRET, CI: undefined, ...proxies };
    printed = (await snapref(["run", "--workers", "1", "--trace"], { cwd: folder, env })).text;
    report = readJson(folder, "snapref-results/report.json");
  });

  test("a field is told that it was left, also after another user or a popup had the front", () => {
    expect(resultOf("focus").status, printed).toBe("passed");
  });

  test("the system's proxy hears nothing: no background request, and none for loopback", () => {
    expect(proxied).toEqual([]);
  });

  test("logins and baselines are kept apart, and Chromium's have the names that they always had", () => {
    expect([resultOf("login").status, resultOf("login", "chromium").status]).toEqual(["passed", "passed"]);
    expect(signIns.toSorted()).toEqual(["chromium", "firefox"]);
    const baselines = path.join(folder, "playbooks/_baselines/looks");
    expect(["chromium", "firefox"].map((name) => fs.readdirSync(path.join(baselines, name)))).toEqual([
      ["title.txt"],
      ["title.firefox.txt"],
    ]);
  });

  test("what Firefox cannot do is refused at load, at its line, and only there, unless browsers skips it", () => {
    const message = "print media is not supported in Firefox";
    expect(resultOf("print")).toMatchObject({
      status: "invalid",
      errors: [{ class: "usage", message, position: { line: 3 } }],
    });
    expect(resultOf("chosen")).toMatchObject({ status: "skipped", skip: "only for chromium" });
    expect([resultOf("print", "chromium").status, resultOf("chosen", "chromium").status]).toEqual(["passed", "passed"]);
  });

  test("reports name both browsers, and mask secrets", () => {
    expect(printed).toMatch(/ on \S+ [\d.]+ and firefox [\d.]+/);
    expect([resultOf("focus").browser, resultOf("focus", "chromium").browser]).toEqual(["firefox", undefined]);
    expect(resultOf("secret").attempts[0].steps.at(-1).error.actual).toBe("left [redacted]");
    expect(printed + JSON.stringify(report)).not.toContain(SECRET);
  });
});

test("a page that crashes, or a Firefox that dies, costs one test; and none outlives a run that is killed", async () => {
  const site = await serve({ "/": ({ url, html }) => html(`<script>saw("${url.search.slice(1)}")</script>`) });
  const waits = (name: string) => `steps:\n  - navigate: /?${name}\n  - { wait: button "Never", timeout: 100s }\n`;
  const names = ["a-page", "b-browser", "c-runner"];
  const cwd = project(Object.fromEntries(names.map((name) => [`playbooks/${name}.yaml`, waits(name)])));
  const run = startSnapref(["run", "--browser", "firefox", "--workers", "1", "--base-url", site.origin], { cwd });
  const started = () => descendants(run.child.pid!);

  await site.sees("a-page");
  for (const { pid } of started().filter(({ command }) => /-isForBrowser|-contentproc.* tab/.test(command))) kill(pid);
  await site.sees("b-browser");
  for (const { pid } of started().filter(({ command }) => /--remote-debugging-port/.test(command))) kill(pid);
  await site.sees("c-runner");
  await run.printed(/a-page[^]*crashed[^]*b-browser[^]*crashed/);
  const left = started();
  expect(left.length).toBeGreaterThan(2);
  kill(run.child.pid!);
  for (const { pid } of left) await ended(pid);
});

test.each([
  [["open", "shop", "--browser", "firefox"], {}, "a session"],
  [["mcp"], { SNAPREF_BROWSER: "firefox" }, "a session"],
  [["run", "--browser", "firefox", "--video"], {}, "video"],
  [["run", "--coverage"], { SNAPREF_BROWSER: "firefox" }, "coverage"],
])("snapref %j with %j says that %s is not supported", async (args, env, what) => {
  const { code, text } = await snapref(args, { cwd: project({ "playbooks/a.yaml": steps() }), env });
  expect([code, text]).toEqual([2, expect.stringContaining(`${what} is not supported in Firefox`)]);
});

test("a browser that snapref does not drive is refused", async () => {
  const { code, text } = await snapref(["run"], { cwd: project(), env: { SNAPREF_BROWSER: "webkit" } });
  expect([code, text]).toEqual([2, expect.stringContaining("use chromium or firefox")]);
});
