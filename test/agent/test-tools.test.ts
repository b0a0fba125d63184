import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project, readJson, snapref, startSnapref, writeFiles } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { descendants, ended } from "../support/processes.ts";
import { serve } from "../support/site.ts";

const outside = await serve({ "/": "<script>saw('outside')</script>" });
const site = await serve({
  "/in": ({ response }) => response.writeHead(200, { "set-cookie": "user=ada; Path=/" }).end("In"),
  "/": ({ html, request }) =>
    html(`<h1>${request.headers.cookie ?? "nobody"}</h1><input aria-label=Name id=n>
      <button onclick="saw('sent ' + n.value)">Submit</button><button onclick="fetch('/save', { method: 'POST' })">Save</button>`),
  "/save": ({ json }) => json({ error: "no column rev" }, 500),
  "/held": () => void site.seen.push("held"),
  "/bye": ({ response }) => (site.seen.push("bye"), response.end()),
});
const env = {
  SNAPREF_HOME: project(),
  SNAPREF_CHROME: (await resolveRuntime()).path,
  DOOR: "door-1234",
  OTHER: "other-5678",
  GITHUB_ACTIONS: "true",
  GITHUB_STEP_SUMMARY: "",
  CI: "1",
};
const CONFIG = `export default {
  baseUrl: "${site.origin}",
  logins: { ada: { playbook: "_in.yaml" }, broken: { playbook: "_broken.yaml" } },
  verbs: [{ name: "greet", summary: "Say hello.", fields: { who: { type: "string" }, loud: { type: "boolean" } }, required: ["who"],
    run({ who }) { process.stdout.write("hello " + who + "\\n"); } }],
};`;
const steps = (...lines: string[]) => `steps:\n${lines.map((line) => `  - ${line}\n`).join("")}`;
const form = (button: string) =>
  `name: Send a form\ntags: [forms]\nlogin: ada\n${steps("navigate: /", '{ fill: label "Name", text: "${unique}" }', `{ click: button "${button}", timeout: 300ms }`)}`;
const RUNNING = ["--tools", "tests", "--allow-drive", "--allow-host-read"];
const sessionIn = (text: string) => /paused-[\w-]+/.exec(text)![0];
beforeEach(() => void (site.seen.length = 0));

describe("a client that may run tests", async () => {
  const beyond = project({ "theirs.yaml": steps("navigate: /their-own-words") });
  const cwd = project({
    "snapref.config.mjs": CONFIG,
    "_in.yaml": steps("navigate: /in?${env.OTHER}"),
    "_broken.yaml": steps("{ click: button, timeout: 100ms }"),
    "playbooks/a.yaml": form("Submit"),
    "playbooks/b.yaml": steps("navigate: /", "greet: Ada"),
    "more/save.yaml": steps(
      "navigate: /",
      'click: button "Save"',
      "{ assert_text: h1, equals: Saved, timeout: 200ms }",
    ),
    "more/typo.yaml": steps("clik: button"),
    "more/held.yaml": `${steps("navigate: /held")}teardown:\n  - request: /bye\n`,
    "limits/allowed.yaml": steps("{ assert_that: '${env.DOOR}', equals: door-1234 }"),
    "limits/env.yaml": steps("{ assert_that: '${env.OTHER}', equals: x }"),
    "limits/file.yaml": steps(`navigate: file://${beyond}/theirs.yaml`),
    "limits/include.yaml": steps(`include: ${beyond}/theirs.yaml`),
    "limits/origin.yaml": steps(
      "navigate: /",
      `eval: location.href = "${outside.origin}/"`,
      `navigate: ${outside.origin}/`,
    ),
    "limits/proxy.yaml": `http: { proxy: "${outside.origin}" }\n${steps("navigate: /")}`,
    "limits/star.star": `navigate("/")\nupload("input", "${beyond}/theirs.yaml")\n`,
    "limits/write.yaml": steps("navigate: /", "screenshot: mine.png"),
  });
  fs.symlinkSync(path.join(beyond, "theirs.yaml"), path.join(cwd, "limits/link.yaml"));
  const flags = [...RUNNING, "--allow-env", "DOOR", "--allow-origins", site.origin];
  const { client, call, use, faults, pid, stderr } = await connectMcp(flags, { cwd, env });
  beforeEach(() => void writeFiles(cwd, { "playbooks/a.yaml": form("Submit") }));

  test("is told the config's verbs and logins", async () => {
    const described = new Map((await client.listTools()).tools.map(({ name, description }) => [name, description]));
    expect(described.get("browser_act")).toContain("greet(who, loud?): Say hello.");
    expect(described.get("browser_open")).toContain("logins: ada, broken.");
  });

  test("lists tests, and the faults of those that are invalid", async () => {
    expect(await use("test_list", { tag: ["forms"], paths: [], grep: "" })).toBe(
      "playbooks/a.yaml  Send a form  [forms]\n1 test",
    );
    const { isError, text } = await call("test_list", { paths: ["more"] });
    expect([isError, text]).toEqual([true, expect.stringMatching(/2 tests[^]*more\/typo\.yaml:2[^]*click/)]);
  });

  test("takes what a model sends for nothing or for a list, and is refused in a tool's words", async () => {
    for (const args of [{ tag: "forms", paths: [""], project: 0, grep: false }, { tag: '["forms"]' }])
      expect(await use("test_list", args)).toMatch(/^playbooks\/a\.yaml.*\n1 test$/);
    expect((await call("test_run", { tag: "nothing" })).text).toBe(
      "usage: nothing matches tag nothing among 2 tests\nhint: see their names and tags with test_list",
    );
    expect((await call("test_list", { tag: "form" })).text).toContain("did you mean tag forms?");
  });

  test("runs them with their logins, hears of progress, and gets nothing else on stdout", async () => {
    const heard: { progress: number; total?: number; message?: string }[] = [];
    const { content, isError } = await client.callTool({ name: "test_run", arguments: {} }, undefined, {
      onprogress: (notice) => heard.push(notice),
    });
    expect([isError, content]).toEqual([undefined, [{ type: "text", text: expect.stringContaining("2 passed (2)") }]]);
    expect(heard.at(-1)).toMatchObject({ progress: 2, total: 2, message: expect.stringMatching(/^passed: /) });
    expect(heard.every(({ progress }, at) => progress > (heard[at - 1]?.progress ?? 0))).toBe(true);
    await expect.poll(stderr).toContain("hello Ada");
    expect(faults).toEqual([]);
  });

  test("gets the terminal's explanation of a failure, and its trace", async () => {
    const { isError, text } = await call("test_run", { paths: ["more/save.yaml"] });
    expect(isError).toBe(true);
    expect(text).toMatch(/more\/save\.yaml:4[^]*expected +Saved[^]*500 POST[^]*no column rev/);
    expect(text).toContain('test_trace {"test":"more/save.yaml"}');
    expect(await use("test_trace", { step: 0, attempt: 0 })).toMatch(/button "Submit"[^]*no column rev/);
    expect(await use("test_trace", { step: 1 })).not.toContain("no column rev");
  });

  test("mends a paused test and resumes it, after which the run goes on", async () => {
    writeFiles(cwd, { "playbooks/a.yaml": form("Send") });
    const session = sessionIn((await call("test_run", { pause_on_failure: true })).text);
    expect(await use("snapshot", { session })).toContain('heading "user=ada"');
    expect((await call("test_trace")).text).toContain(`a test is paused in ${session}`);
    expect((await call("test_run", { paths: ["playbooks/slip.yaml"] })).text).toContain("there is no file");
    expect((await call("test_resume")).text).toMatch(/PAUSED[^]*Send/);
    writeFiles(cwd, { "playbooks/a.yaml": form("Submit") });
    expect(await use("test_resume", { session })).toMatch(/passed after resume[^]*playbooks\/b\.yaml/);
    expect(site.seen).toEqual([expect.stringMatching(/^sent \w{12}$/)]);
    expect((await call("test_resume")).text).toContain("no test is paused");
    expect((await call("test_resume", { session })).text).toContain("its test has ended");
    expect(stderr()).not.toContain("PAUSED");
  });

  test("a paused test ends with the next run, or with its session, and nothing runs unseen", async () => {
    writeFiles(cwd, { "playbooks/a.yaml": form("Send") });
    const first = sessionIn((await call("test_run", { pause_on_failure: true })).text);
    const { text } = await call("test_run", { pause_on_failure: true });
    expect(text).toContain(`The paused test in ${first} was ended first.`);
    await use("close", { session: sessionIn(text.slice(text.indexOf("PAUSED"))) });
    expect(await use("test_trace")).toContain('button "Submit"');
    expect(readJson(cwd, "snapref-results/report.json").counts).toMatchObject({ failed: 1, passed: 0, not_run: 1 });
  });

  test("a cancelled run tears down, and its browser has no port", async () => {
    const cancel = new AbortController();
    const running = call("test_run", { paths: ["more/held.yaml"] }, cancel.signal).catch(() => "cancelled");
    await expect.poll(() => site.seen).toContain("held");
    const children = descendants(pid)
      .map(({ command }) => command)
      .join("\n");
    expect(children).toContain("--remote-debugging-pipe");
    expect(children).not.toContain("--remote-debugging-port");
    cancel.abort();
    expect(await running).toBe("cancelled");
    await expect.poll(() => site.seen).toContain("bye");
  });

  test("a playbook has only its caller's grants", async () => {
    const { text } = await call("test_run", { paths: ["limits"] });
    const { tests } = readJson(cwd, "snapref-results/report.json");
    const verdicts = tests.map(({ file, attempts, errors }) => {
      const error = errors?.[0] ?? attempts[0].steps.find((step) => step.error)?.error;
      return [
        path.parse(file).name,
        error && `${error.class}: ${/^(\w+ )+?(disabled|allowed|root|allowlisted)/.exec(error.message)?.[0]}`,
      ];
    });
    expect(Object.fromEntries(verdicts)).toEqual({
      allowed: undefined,
      env: "policy: host read disabled",
      file: "policy: scheme not allowed",
      include: "policy: outside root",
      link: "policy: outside root",
      origin: "policy: origin not allowlisted",
      proxy: "policy: origin not allowlisted",
      star: "policy: outside root",
      write: "policy: host write disabled",
    });
    expect(text).not.toMatch(/their-own-words|other-5678/);
    expect(outside.seen).toEqual([]);
    for (const given of [beyond, "../*", "{..,x}/*", "snapref.config.mjs"])
      expect((await call("test_list", { paths: [given] })).text).toMatch(/^policy: outside root/);
  });

  test("starts a session signed in, and keeps it when another login fails", async () => {
    for (const session of ["", "signed-in"]) {
      await use("open", { session, login: "ada" });
      await use("navigate", { session, url: "/" });
      expect(await use("snapshot", { session })).toContain('heading "user=ada"');
    }
    expect((await call("open", { login: "broken" })).text).toContain('the login "broken" failed');
    expect((await call("open", { login: "adda" })).text).toContain("did you mean ada?");
    expect(await use("export")).toMatch(/login: ada[^]*navigate: \//);
    await use("close");
    await use("navigate", { url: "/" });
    expect(await use("snapshot")).toContain('heading "nobody"');
  });
});

test("a session is saved as a trimmed test that runs, and no file of anyone else is replaced", async () => {
  const cwd = project({
    "snapref.config.mjs": CONFIG,
    "_in.yaml": steps("navigate: /in"),
    "playbooks/a.yaml": "theirs",
  });
  const { call, use } = await connectMcp([...RUNNING, "--allow-host-write"], { cwd, env });
  const file = "playbooks/send-it.yaml";
  await use("open", { login: "ada" });
  await use("act", { steps: [{ navigate: "/" }, { click: 'button "Save"' }, { click: 'button "Submit"' }] });
  expect(await use("test_save", { path: file })).toMatch(/3 steps[^]*name: Send it[^]*no assertion/);
  await use("act", { steps: [{ assert_text: "h1", equals: "user=ada" }] });
  expect((await call("test_save", { path: file, from: 2, verify: true })).text).toContain("Nothing was saved");
  await use("test_save", { path: file, name: "Sends", tags: ["forms"], leave_out: [2] });
  expect(parse(fs.readFileSync(path.join(cwd, file), "utf8"))).toEqual({
    name: "Sends",
    tags: ["forms"],
    login: "ada",
    steps: [{ navigate: "/" }, { click: 'button "Submit"' }, { assert_text: "h1", equals: "user=ada" }],
  });
  expect(await use("test_run", { paths: [file] })).toContain("1 passed");
  expect(await use("test_save", { path: "notes/b.yaml" })).toContain("not among the suite's tests");

  fs.appendFileSync(path.join(cwd, file), "# Reviewed.\n");
  const refused = {
    [file]: "never replaces",
    "playbooks/a.yaml": "never replaces",
    "../a.yaml": "outside root",
    "a.sh": ".yaml",
  };
  for (const [given, why] of Object.entries(refused))
    expect((await call("test_save", { path: given })).text).toContain(why);
});

test("a renamed control is repaired, but never in the config", async () => {
  const cwd = project({
    "snapref.config.mjs": `export default { webServer: { folder: "site" }, targets: { go: 'button "Save"' } /* private */ }`,
    "playbooks/a.yaml": steps("navigate: /", '{ click: button "Save", timeout: 300ms }', "assert_title: Saved"),
    "playbooks/b.yaml": steps("navigate: /", '{ click: "${targets.go}", timeout: 300ms }', "assert_title: Saved"),
  });
  const show = (name: string) =>
    writeFiles(cwd, { "site/index.html": `<button id=save onclick="document.title = 'Saved'">${name}</button>` });
  const { call, use } = await connectMcp([...RUNNING, "--allow-host-write"], { cwd, env: { ...env, CI: "" } });
  show("Save");
  await use("test_run");
  show("Save changes");
  expect((await call("test_run")).isError).toBe(true);
  const refused = await call("test_fix", { apply: true });
  expect([refused.isError, refused.text]).toEqual([
    true,
    expect.stringMatching(/^policy: outside root[^]*Save changes/),
  ]);
  expect(refused.text).not.toContain("/* private */");
  expect(fs.readFileSync(path.join(cwd, "playbooks/a.yaml"), "utf8")).not.toContain("changes");
  expect(await use("test_fix", { paths: ["playbooks/a.yaml"], apply: true })).toContain("Wrote 1 repair");
  expect(fs.readFileSync(path.join(cwd, "playbooks/a.yaml"), "utf8")).toContain('button "Save changes"');
});

test("a session's login uses no one else's browser, and says that it has no setup", async () => {
  const cwd = project({
    "snapref.config.mjs": `export default { baseUrl: "${site.origin}", connect: "${outside.origin}",
      setup: () => ({ shop: 1 }), logins: { ada: { playbook: "_in.yaml" } } }`,
    "_in.yaml": steps("navigate: /", "navigate: /in?${shop}"),
  });
  const { call } = await connectMcp(RUNNING, { cwd, env });
  expect((await call("open", { login: "ada" })).text).toMatch(/unknown variable[^]*setup runs only before tests/);
});

test("a test that a person paused has the grants of whoever resumes it", async () => {
  const cwd = project({
    "snapref.config.mjs": CONFIG,
    "playbooks/a.yaml": steps("navigate: /", "{ assert_that: a, equals: b }"),
  });
  const run = startSnapref(["run", "--pause-on-failure"], { cwd, env });
  onTestFinished(() => void run.child.kill("SIGKILL"));
  await run.printed(/snapref close \S+\n/);
  const session = sessionIn(run.seen.text);
  writeFiles(cwd, { "playbooks/a.yaml": steps("navigate: /", "{ assert_that: '${env.OTHER}', equals: other-5678 }") });
  const { call } = await connectMcp(RUNNING, { cwd, env });
  expect((await call("test_resume", { session })).text).toContain("host read disabled");
  expect((await snapref(["resume", session], { cwd, env })).code).toBe(0);
});

test("each tool needs its grants", async () => {
  const cwd = project({ "snapref.config.mjs": CONFIG, "playbooks/a.yaml": form("Submit") });
  const refusals = async (flags: string[], ...calls: [string, object?][]) => {
    const { call } = await connectMcp(flags, { cwd, env });
    return Promise.all(
      calls.map(async ([tool, args]) => (await call(tool, { ...args })).text.split(/:|\n/)[1]!.trim()),
    );
  };
  const [reading, driving] = ["--allow-host-read", "--allow-drive"].map((grant) => ["--tools", "tests", grant]);
  expect(
    await Promise.all([
      refusals(
        reading!,
        ["test_run"],
        ["test_resume"],
        ["open", { login: "ada" }],
        ["open", { login: "ada", session: "s" }],
      ),
      refusals(driving!, ["test_run"], ["test_resume"], ["test_list"], ["test_trace"]),
      refusals(RUNNING, ["test_save", { path: "b.yaml" }], ["test_fix", { apply: true }]),
      refusals(["--allow-drive", "--allow-host-read"], ["test_run"]),
    ]),
  ).toEqual([
    Array(4).fill("driving disabled"),
    Array(4).fill("host read disabled"),
    Array(2).fill("host write disabled"),
    [expect.stringContaining("there is no tool")],
  ]);
});

test("sessions and runs share one server, which restarts on request and ends with the client", async () => {
  const probe = net.createServer().listen(0);
  const { port } = probe.address() as net.AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  const cwd = project({
    "server.cjs": `require("fs").appendFileSync("pids", process.pid + " ");
      require("http").createServer((_, answer) => answer.end("<h1>Up</h1>")).listen(${port}, "127.0.0.1")`,
    "snapref.config.mjs": `export default { webServer: { command: "node server.cjs", url: "http://127.0.0.1:${port}" },
      logins: { ada: { playbook: "playbooks/_in.yaml" } } }`,
    "playbooks/_in.yaml": steps("navigate: /"),
    "playbooks/a.yaml": steps("navigate: /", "wait_text: Up"),
  });
  const pids = () => fs.readFileSync(path.join(cwd, "pids"), "utf8").trim().split(" ").map(Number);
  const { client, call, use } = await connectMcp([...RUNNING, "--root", cwd], { cwd: project(), env });
  await use("navigate", { url: "/" });
  await use("open", { session: "shared", login: "ada" });
  expect(await use("test_run")).toMatch(/restart: true[^]*1 passed/);
  expect(pids()).toHaveLength(1);
  expect(await use("test_run", { restart: true })).not.toContain("restart");
  expect(pids()).toHaveLength(2);

  writeFiles(cwd, { "playbooks/a.yaml": steps("navigate: /", "{ wait_text: Down, timeout: 100ms }") });
  await call("test_run", { pause_on_failure: true });
  process.kill(pids()[1]!);
  await expect.poll(async () => (await call("test_resume")).text).toMatch(/node server\.cjs` exited[^]*PAUSED/);
  expect((await call("test_run")).text).not.toContain("already running");
  expect(pids()).toHaveLength(3);
  await client.close();
  await Promise.all(pids().map(ended));
});
