import fs from "node:fs";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { Deadline } from "../../base/time/deadline.ts";
import { browserAt } from "../../browser/connect.ts";
import { createSession } from "../../project/create-session.ts";
import { BrowserSource } from "../../project/browsers/source.ts";
import { act } from "../sessions/recorder/person.ts";
import { chromeWithPort } from "../support/browser.ts";
import { project, snapref, startSnapref } from "../support/cli.ts";
import { FULL } from "../support/sample.ts";

test.runIf(FULL)("what cannot be recorded is refused before anything starts", async () => {
  const tests = "tests:\n  - {name: One, steps: [reload]}\n  - {name: Two, steps: [reload]}\n";
  const cwd = project({ "a.yaml": tests });
  const refusals: [string[], number, RegExp][] = [
    [["a.yaml"], 2, /a.yaml exists already\nhint: add to it with --append/],
    [["a.yaml", "--append"], 2, /it has 2 tests[^]*a.yaml:3 "Two"/],
    [["a.yaml/b.yaml"], 2, /cannot write/],
    [["b.star"], 2, /a recording is written as YAML/],
  ];
  if (process.platform === "linux") refusals.push([["b.yaml"], 3, /no display[^]*`snapref ui`.*--connect/]);
  for (const [args, code, message] of refusals) {
    const result = await snapref(["codegen", "--output", ...args], { cwd, env: { DISPLAY: "", WAYLAND_DISPLAY: "" } });
    expect(result).toMatchObject({ code, stderr: expect.stringMatching(message) });
  }
  expect([fs.readdirSync(cwd), fs.readFileSync(path.join(cwd, "a.yaml"), "utf8")]).toEqual([["a.yaml"], tests]);
});

const chrome = await chromeWithPort();
afterAll(() => chrome.close());

test("it starts from the config's server and login, ends on Ctrl-C or with its tab, and appends after a replay", async () => {
  const cwd = project({
    "snapref.config.mjs": `export default { webServer: { folder: "site" }, logins: { ada: { playbook: "_in.yaml" } } }`,
    "_in.yaml": "steps:\n  - navigate: /\n  - eval: localStorage.user = 'Ada'\n",
    "site/index.html": `<input type=password aria-label=Password><button onclick="textContent = 'Bye ' + localStorage.user">Go</button>`,
  });
  // The profile's own context is also handed the tabs of other programs' contexts.
  const browser = await browserAt(chrome.endpoint);
  const person = createSession(
    { outputFolder: cwd, waitForWork: false },
    { browsers: BrowserSource.of({}), openMain: (options) => browser.defaultContext(options) },
  );
  const context = await person.browser();
  const own = await context.page(new Deadline(Infinity));
  async function startCodegen(...args: string[]) {
    const env = {
      SNAPREF_HOME: project(),
      SNAPREF_BROWSER: args.includes("--browser") ? "firefox" : undefined,
      TEST_PASSWORD: args.includes("--append") ? "lantern-9981" : undefined,
    };
    const running = startSnapref(["codegen", "--connect", chrome.endpoint, "--output", "sign-in.yaml", ...args], {
      cwd,
      env,
    });
    await running.printed(/Recording to sign-in.yaml/);
    context.select(context.pages.at(-1)!);
    return running;
  }
  const read = () => fs.readFileSync(path.join(cwd, "sign-in.yaml"), "utf8");

  const first = await startCodegen("--login", "ada", "--browser", "chromium");
  await act(person, `[click: button, {type: input, text: lantern-9981}]`);
  await expect.poll(read).toContain("${password}");
  first.child.kill("SIGINT");
  expect(await first.done).toMatchObject({ code: 0, stderr: expect.stringContaining("set TEST_PASSWORD") });
  const recorded = read();
  expect(recorded).toMatchInlineSnapshot(`
    "# Before running this, set these in the environment: TEST_PASSWORD

    name: Sign in
    login: ada
    secrets: [ password ]
    vars:
      password: \${env.TEST_PASSWORD}
    steps:
      - navigate: /
      - click: button "Go"
      - fill: label "Password"
        text: \${password}
    "
  `);

  const second = await startCodegen("--append");
  await act(person, `[click: button, close_page]`);
  expect((await second.done).code).toBe(0);
  expect(read()).toBe(`${recorded}  - click: button "Bye Ada"\n`);
  await expect.poll(() => context.pages).toEqual([own]);
  browser.disconnect();
});
