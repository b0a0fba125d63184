import fs from "node:fs";
import path from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { readJson, startSnapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { readEvents } from "../support/telemetry.ts";
import { ownHome } from "./home.ts";

const site = await serve({
  "/": `<h1>Desk</h1><input aria-label=Note oninput="saw(this.value)"><button onclick="saw('ring')">Ring</button>`,
  "/sign-in": ({ html }) => html("", 200, { "set-cookie": "user=ada" }),
  "/me": ({ html, request }) => html(`<h1>${request.headers.cookie}</h1>`),
});
const { cwd, home, env, run, json } = ownHome({
  "snapref.config.mjs": `export default {
    baseUrl: "${site.origin}",
    vars: { place: "Desk" },
    targets: { bell: 'button "Ring"' },
    logins: { ada: { playbook: "_sign-in.yaml" } },
    verbs: [{ name: "double", summary: "Doubles.", fields: { n: { type: "number" } }, run: ({ n }) => n * 2 }],
  }`,
  "_sign-in.yaml": "steps: [navigate: /sign-in]",
  "look.yaml": 'session: desk\nsteps:\n  - assert_text: h1\n    equals: "${place}"',
  "ring.yaml": 'steps:\n  - navigate: /\n  - click: "${targets.bell}"\n  - fill: input\n    text: "${env.NOTE} ${who}"',
  "me.yaml": "login: ada\nsteps:\n  - navigate: /me\n  - { assert_text: h1, equals: user=ada }",
  "hang.yaml":
    "steps:\n  - eval: saw('hanging'); new Promise(() => {})\n    timeout: 100s\nteardown:\n  - eval: saw('tidied')",
  "typo.yaml": "steps:\n  - clik: a",
});
const exec = (...args: string[]) => json("exec", "desk", ...args);

beforeAll(() => json("open", "desk"));
beforeEach(async () => {
  await exec("navigate", "/");
  site.seen.length = 0;
});

test("a ref from the text form acts, and a value is printed under its name", async () => {
  const { stdout } = await run("exec", "desk", "snapshot", "--format", "text", "--role", "button");
  await exec("click", /^\s*button "Ring" \[(.+?)\]/m.exec(stdout)![1]!);
  await exec("fill", "--json", 'label "Note"', "--", "--${typed}");
  expect(site.seen.splice(0)).toEqual(["ring", "--${typed}"]);
  expect([await exec("text", "h1"), await exec("double", "21")]).toEqual([{ text: "Desk" }, { value: 42 }]);
  expect(await exec("screenshot", "shot.png")).toMatchObject({ path: path.join(cwd, "shot.png") });
});

test.each([
  [1, "assertion", "expected: Hall", ["assert_text", "h1", "--equals", "Hall", "--timeout", "50ms"]],
  [2, "usage", "did you mean click?", ["clik", "a"]],
  [2, "usage", "a step never waits for a time", ["sleep", "2"]],
  [2, "usage", "needs", ["click"]],
])("exit code %i, class %s: %s", async (code, errorClass, words, args) => {
  const result = await run("exec", "desk", ...args);
  expect(result).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(words) });
  expect(result.stderr.startsWith(`snapref: ${errorClass}: `)).toBe(true);
});

test("a script reads freely, drives only with the grant, and sees its caller's environment", async () => {
  expect(await json("script", "run", "look.yaml")).toMatchObject({ verb: "assert_text", ok: true });
  const refused = await run("script", "run", "ring.yaml", "--session", "desk");
  expect([refused.code, JSON.parse(refused.stdout).error_class, site.seen]).toEqual([1, "policy", []]);
  expect(readJson(/receipt: (.*)/.exec(refused.stderr)![1]!)).toMatchObject({ ok: false, session: "desk" });
  env.NOTE = "hello";
  await run("script", "run", "ring.yaml", "--session", "desk", "--allow-drive", "--var", "who=ada");
  expect(site.seen.splice(0)).toEqual(["ring", "hello ada"]);
  for (const args of [
    ["run", "typo.yaml", "--session", "desk"],
    ["validate", "typo.yaml"],
  ]) {
    expect(await run("script", ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining("typo.yaml:2:5") });
  }
});

test("--open starts from the playbook's login, then removes the session and its profile", async () => {
  const { code, stderr } = await run("script", "run", "me.yaml", "--session", "once", "--open", "--allow-drive");
  expect(code, stderr).toBe(0);
  expect(fs.readdirSync(path.join(home, "profiles"))).toEqual(["desk.snapref"]);
});

test.runIf(process.platform !== "win32")(
  "Ctrl-C runs a script's teardown, and the next operation waits its turn",
  async () => {
    const script = startSnapref(["script", "run", "hang.yaml", "--session", "desk", "--allow-drive"], { cwd, env });
    await site.sees("hanging");
    const next = exec("eval", "saw('next')");
    script.child.kill("SIGINT");
    expect((await script.done).code).toBe(130);
    await next;
    expect(site.seen.splice(0)).toEqual(["hanging", "tidied", "next"]);
  },
);

test("a dialog is answered while another step waits", async () => {
  const { run, json } = ownHome();
  await json("open", "desk");
  await json("exec", "desk", "navigate", site.origin);
  const waiting = run(
    "exec",
    "desk",
    "eval",
    "saw('asking'); saw(confirm('Sure?')); new Promise(() => {})",
    "--timeout",
    "100s",
  );
  await site.sees("asking");
  await json("exec", "desk", "dialog", "accept");
  await site.sees("true");
  await json("close", "desk");
  await waiting;
});

test("telemetry has every kind of line, and no typed text or query", async () => {
  const { home, run, json } = ownHome({ "note.yaml": "steps: [{ fill: input, text: hello }]" });
  await json("open", "desk");
  await json("exec", "desk", "navigate", `${site.origin}/?key=in-query`);
  await json("exec", "desk", "fill", "input", "typed");
  await json("script", "run", "note.yaml", "--session", "desk", "--allow-drive");
  await run("exec", "desk", "assert_text", "h1", "--equals", "Hall", "--timeout", "50ms");
  expect(site.seen).toEqual(["typed", "hello"]);
  const events = readEvents(home);
  expect(new Set(events.map(({ kind }) => kind))).toEqual(
    new Set(["browser.command", "browser.script", "browser.step"]),
  );
  expect(events.find(({ command }) => command?.operation === "assert_text").command).toMatchObject({
    exit_code: 1,
    error_class: "assertion",
  });
  expect(JSON.stringify(events)).not.toMatch(/in-query|typed|hello/);
});
