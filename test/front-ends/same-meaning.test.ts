// A config, a playbook and a failure mean the same to every command and tool.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createBrowserManager, createBrowserTools, defineVerb, openSession } from "../../dist/index.js";
import { ownHome } from "../sessions/home.ts";
import { readJson, readReceipts, startSnapref, writeFiles } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { ended } from "../support/processes.ts";
import { serve } from "../support/site.ts";

const config = (keys: string) => ({ "snapref.config.mjs": `export default { ${keys} };` });

async function accounts() {
  const site = await serve({
    "/": "<h1>Home</h1>",
    "/in": ({ url, html }) => html("In", 200, { "set-cookie": `user=${url.search.slice(1)}; Path=/` }),
    "/me": ({ request, html }) => (site.seen.push(request.headers.cookie ?? "nobody"), html("Me")),
  });
  return site;
}

test("a saved login is made again when its variables or their environment change, and not otherwise", async () => {
  const { origin, seen, routes } = await accounts();
  const signIn = routes["/in"] as Function;
  routes["/in"] = (exchange) => (seen.push("signs in"), signIn(exchange));
  const login = (user: string) => ({
    "_in.yaml": `vars: {user: "${user}"}\nsteps:\n- navigate: ${origin}/in?\${user}`,
  });
  const { cwd, env, run } = ownHome({
    ...config(`logins: { x: { playbook: "_in.yaml", maxAge: "1h" } }`),
    "playbooks/a.yaml": `login: x\nsteps:\n- navigate: ${origin}/me`,
  });
  for (const [user, who] of [
    ["ada", ""],
    ["${env.WHO}", "bob"],
    ["${env.WHO}", "bob"],
    ["${env.WHO}", "eve"],
  ]) {
    writeFiles(cwd, login(user!));
    env.WHO = who!;
    await run("run");
  }
  expect(seen).toEqual(["signs in", "user=ada", "signs in", "user=bob", "user=bob", "signs in", "user=eve"]);
});

test("open --login signs in with no debugging port, and every browser gets the config's launchArgs", async () => {
  const { origin, seen } = await accounts();
  const { cwd, env, json } = ownHome({
    ...config(`launchArgs: ["--from-config"], logins: { x: { playbook: "_in.yaml" } }`),
    "_in.yaml": `steps:\n- navigate: ${origin}/in?ada`,
  });
  const [wrapper, flags] = [path.join(cwd, "chrome.sh"), path.join(cwd, "flags")];
  fs.writeFileSync(wrapper, `#!/bin/sh\necho "$@" >> "${flags}"\nexec "${env.SNAPREF_CHROME}" "$@"\n`, { mode: 0o755 });
  env.SNAPREF_CHROME = wrapper;
  await json("open", "desk", "--login", "x");
  await json("exec", "desk", "navigate", `${origin}/me`);
  await json("skill", origin);
  await (await connectMcp(["--allow-drive"], { cwd, env })).use("navigate", { url: origin });
  const launches = fs.readFileSync(flags, "utf8").trim().split("\n");
  expect(seen).toEqual(["user=ada"]);
  expect(launches.map((line) => [/debugging-port/.test(line), /--from-config/.test(line)])).toEqual(
    Array(4).fill([false, true]),
  );
});

test("the config's origins hold over MCP, also on a session that was opened without them", async () => {
  const { other, seen } = await accounts();
  const { cwd, env, json } = ownHome({ "site/index.html": "<h1>Own</h1>" });
  await json("open", "before");
  writeFiles(cwd, config(`allowOrigins: ["shop.test"], webServer: { folder: "site" }`));
  await json("open", "after");
  const { call, use } = await connectMcp(["--allow-drive"], { cwd, env });
  for (const session of ["before", "after", undefined])
    expect((await call("navigate", { url: `${other}/me`, session })).text).toContain("origin not allowlisted");
  expect(seen).toEqual([]);
  await use("navigate", { url: "/", session: "after" });
  expect(await use("text", { target: "h1", session: "after" })).toBe("Own");
});

test("a playbook's device keeps the config's language under run and under script run", async () => {
  const { origin } = await accounts();
  const { run } = ownHome({
    ...config(`emulate: { locale: "de-DE", width: 900 }`),
    "a.yaml": `emulate: {device: Pixel 7}\nsteps:\n- navigate: ${origin}\n- {eval: "navigator.language + screen.width", equals: de-DE412}`,
  });
  for (const command of [
    ["run", "a.yaml"],
    ["script", "run", "a.yaml", "--session", "s", "--open", "--allow-drive"],
  ]) {
    const { code, text } = await run(...command);
    expect(code, text).toBe(0);
  }
});

const SOFT = `{ name: "soft", summary: "", fields: {}, async run(_, context) {
  await context.step({ assert_that: 1, equals: 2, on_error: "continue" });
  await context.step({ request: "/me" });
} }`;

test("on_error: continue goes on and still fails, in a playbook, an include, a verb and browser_act", async () => {
  const { origin, seen } = await accounts();
  const soft = [{ set: { mode: "continue" } }, { assert_that: 1, equals: 2, on_error: "${mode}" }];
  const { cwd, env, run } = ownHome({
    ...config(`baseUrl: "${origin}", verbs: [${SOFT}]`),
    "_soft.json": JSON.stringify(soft),
    "a.json": JSON.stringify({ steps: ["soft", { request: "/me", on_error: "" }] }),
  });
  expect((await run("run", "a.json")).code).toBe(1);
  const [{ steps }] = readReceipts(path.join(cwd, "snapref-results"));
  expect(steps.map(({ verb, ok }) => [verb, ok])).toEqual([
    ["soft", false],
    ["request", true],
  ]);
  expect(seen.splice(0)).toHaveLength(2);

  const { call } = await connectMcp(["--allow-drive", "--allow-host-read"], { cwd, env });
  for (const [first, requests] of [
    [soft, 1],
    [[{ include: "_soft.json" }], 1],
    [["soft"], 2],
  ] as const) {
    const { isError } = await call("act", { steps: [...first, { request: "/me" }] });
    expect([isError, seen.splice(0).length]).toEqual([true, requests]);
  }

  const manager = createBrowserManager({ profile: "standard", baseUrl: origin });
  const act = createBrowserTools(manager).find(({ name }) => name === "browser_act")!;
  const { isError } = await act
    .execute({ steps: [...soft, { request: "/me" }] }, { runId: "a" })
    .finally(() => manager.close());
  expect([isError, seen.length]).toEqual([true, 1]);
});

test("a machine fault exits 3 also after another failure", async () => {
  const { cwd, env, run } = ownHome({
    "a.yaml":
      "steps:\n- navigate: about:blank\n- record: start\n- {assert_that: a, equals: b}\nteardown:\n- record: stop",
  });
  env.PATH = cwd;
  const results = [await run("run", "a.yaml")];
  results.push(await run("script", "run", "a.yaml", "--session", "s", "--open", "--allow-drive"));
  expect(results.map(({ code }) => code)).toEqual([3, 3]);
});

test("a machine fault inside a step exits 3 from run, merge, exec and script run", async () => {
  const { cwd, env, run, json } = ownHome({
    "a.yaml": "steps:\n- navigate: about:blank\n- record: start\n- record: stop",
  });
  env.PATH = cwd;
  const results = [await run("run", "a.yaml"), await run("merge", "snapref-results", "--output", "all")];
  results.push(await run("script", "run", "a.yaml", "--session", "s", "--open", "--allow-drive"));
  await json("open", "film");
  await json("exec", "film", "record", "start");
  results.push(await run("exec", "film", "record", "stop"));
  expect(results.map(({ code, text }) => [code, text.includes("ffmpeg")])).toEqual(Array(4).fill([3, true]));
});

test.for([
  ["waits", "await new Promise(() => setInterval(() => {}, 1000));"],
  ["loops", "for (;;);"],
])("a session whose config %s for ever can be closed", async ([, hang]) => {
  const site = await serve({});
  const { cwd, env, json } = ownHome({
    "snapref.config.mjs": `await fetch("${site.origin}/saw", { method: "POST", body: "opening" }); ${hang} export default {};`,
  });
  const opening = startSnapref(["open", "stuck"], { cwd, env });
  await site.sees("opening");
  expect(await json("close", "stuck")).toMatchObject({ closed: true });
  expect((await opening.done).code).not.toBe(0);
  expect(await json("list")).toEqual([]);
});

test.runIf(process.platform !== "win32")(
  "closing a session whose browser hangs as it starts ends that browser",
  async () => {
    const { cwd, env, json } = ownHome({
      browser: "#!/bin/sh\necho $$ > started.tmp; mv started.tmp started; exec sleep 600",
    });
    const [browser, started] = [path.join(cwd, "browser"), path.join(cwd, "started")];
    fs.chmodSync(browser, 0o755);
    const opening = startSnapref(["open", "stuck"], { cwd, env: { ...env, SNAPREF_CHROME: browser } });
    await expect.poll(() => fs.existsSync(started), { timeout: 30_000 }).toBe(true);
    expect(await json("close", "stuck")).toMatchObject({ closed: true });
    expect((await opening.done).code).not.toBe(0);
    await ended(Number(fs.readFileSync(started, "utf8")));
  },
);

test("a download beside a playbook is no playbook, until a playbook takes its name", async () => {
  const { origin } = await serve({
    "/": `<a download href="/file">Get</a>`,
    "/file": ({ json }) => json({ steps: ["back"] }),
  });
  const { cwd, run } = ownHome({
    "playbooks/a.yaml": `steps:\n- navigate: ${origin}\n- {download: link, path: got.json}`,
  });
  const listed = async (...paths: string[]) =>
    JSON.parse((await run("run", "--list", "--json", ...paths)).stdout).map(({ id }) => id);
  await run("run");
  await run("run");
  expect(fs.readdirSync(path.join(cwd, "playbooks"))).toEqual(expect.arrayContaining(["got.json", "got (2).json"]));
  expect([await listed(), await listed("playbooks/*")]).toEqual([["playbooks/a.yaml"], ["playbooks/a.yaml"]]);
  writeFiles(cwd, { "playbooks/got.json": `{"steps": ["reload"]}` });
  expect(await listed()).toEqual(["playbooks/a.yaml", "playbooks/got.json"]);
});

test("script run prints each emitted row, masked", async () => {
  const { run } = ownHome({ "a.star": `emit({"n": 1, "token": "abcdef123456"})` });
  expect((await run("script", "run", "a.star", "--session", "s", "--open")).stdout).toBe(
    `{"emit":{"n":1,"token":"[redacted]"}}\n`,
  );
});

test("a reporter hears of each step as it ends, inner steps and retries too, and before the test's end", async () => {
  const { origin } = await accounts();
  const reporter = `{ onStepEnd: (step, test) => events.push({ ...step, test: test.id }),
    onTestEnd: () => writeFileSync("events.json", JSON.stringify(events)) }`;
  const { cwd, run } = ownHome({
    "snapref.config.mjs": `import { writeFileSync } from "node:fs"; const events = [];
      export default { baseUrl: "${origin}", retries: 1, verbs: [${SOFT}], reporter: ${reporter} };`,
    "a.yaml": "steps:\n- {assert_that: kept-back, contains: k, capture: later}\n- soft",
  });
  await run("run", "a.yaml");
  const events = readJson(cwd, "events.json");
  const attempt = ["0 assert_that true", "1 assert_that false inner", "1 request true inner", "1 soft false"];
  const line = ({ attempt: n, index, verb, ok, inner }) => `${n}: ${index} ${verb} ${ok}${inner ? " inner" : ""}`;
  expect(events.map(line)).toEqual([1, 2].flatMap((n) => attempt.map((step) => `${n}: ${step}`)));
  const [reported] = readJson(cwd, "snapref-results/report.json").tests[0].attempts[0].steps;
  expect(events[0]).toMatchObject({ test: "a.yaml", started_at: new Date(reported.started_at).toISOString() });
  expect([events[0].captured, reported.captured]).toEqual([undefined, { later: "kept-back" }]);
});

test("a verb of one's own needs none of our classes", async () => {
  const { origin } = await accounts();
  const mine = defineVerb({
    name: "mine",
    summary: "",
    fields: {},
    async run(_, context) {
      await context.step({ navigate: origin });
      await context.step("reload");
      const tries = await context.waitFor("the third look", () =>
        context.step({ eval: "(window.n = (window.n ?? 0) + 1) > 2 && n" }),
      );
      context.addSecret("lantern-4471");
      context.setVariable("kept", tries);
      return [await context.url(), context.getVariable("kept"), context.getVariable("none"), context.signal.aborted];
    },
  });
  const never = defineVerb({
    name: "never",
    summary: "",
    fields: {},
    run: (_, context) => context.waitFor("lantern-4471", () => false),
  });
  const session = await openSession({ verbs: [mine, never] });
  try {
    expect(await session.mine()).toEqual([`${origin}/`, 3, undefined, false]);
    await expect(session.never({ timeout: "1ms" })).rejects.toThrow("[redacted] did not come in time");
  } finally {
    await session.close();
  }
});

test("a verb passes the target that it was given on to a step", async () => {
  const { origin } = await serve({ "/": "<p><b>Tea</b></p><p><b>Jam</b></p>" });
  const boldIn = defineVerb({
    name: "bold_in",
    summary: "",
    fields: { target: { kind: "target" } },
    run: ({ target }, context) => context.step({ text: { css: "b", within: target } }),
  });
  const session = await openSession({ verbs: [boldIn] });
  try {
    await session.navigate(origin);
    const targets = [
      { target: { role: "paragraph", has_text: "/jam/i" } },
      { selector: "p" },
      { target: await session.find({ css: "p", nth: 1 }) },
    ];
    for (const [index, target] of targets.entries())
      expect(await session.bold_in(target)).toBe(["Jam", "Tea", "Jam"][index]);
  } finally {
    await session.close();
  }
});
