import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { project, readJson, startSnapref } from "../support/cli.ts";
import { kill } from "../support/processes.ts";
import { freePort, serve } from "../support/site.ts";

const VITEST = path.join(PACKAGE_ROOT, "node_modules/vitest");
const HEAD = 'import { expect, test } from "snapref/vitest";\n';
const OWN_RUN = Object.fromEntries(
  Object.keys(process.env).flatMap((name) => (name.startsWith("VITEST") ? [[name]] : [])),
);

function suite(files) {
  const folder = project({ "package.json": '{ "type": "module" }', ...files });
  fs.mkdirSync(path.join(folder, "node_modules"));
  fs.symlinkSync(PACKAGE_ROOT, path.join(folder, "node_modules/snapref"));
  fs.symlinkSync(VITEST, path.join(folder, "node_modules/vitest"));
  return folder;
}

const startVitest = (cwd, flags = [], env = {}) =>
  startSnapref(["run", ...flags], { cwd, script: path.join(VITEST, "vitest.mjs"), env: { ...OWN_RUN, ...env } });

/** Runs the suite, and gives each test's result by its name. */
async function vitest(cwd, flags = []) {
  const run = await startVitest(cwd, ["--reporter=default", "--reporter=json", "--outputFile=out.json", ...flags]).done;
  const all = readJson(cwd, "out.json").testResults.flatMap((file) => file.assertionResults);
  return { ...run, tests: Object.fromEntries(all.map((each) => [each.title, each])) };
}

/** It notes its start and its end in `log`. */
const SERVER = `
import { appendFileSync } from "node:fs";
import http from "node:http";
appendFileSync("log", "server\\n");
process.on("SIGTERM", () => (appendFileSync("log", "stopped\\n"), process.exit()));
http.createServer(({ url, headers }, response) => {
  if (url === "/sign-in") appendFileSync("log", "sign-in\\n"), response.setHeader("set-cookie", "who=ada");
  response.setHeader("content-type", "text/html").end("<h1>" + (headers.cookie ?? "nobody") + "</h1>");
}).listen(process.argv[2], "127.0.0.1");`;

async function application(files, teardown = "") {
  const port = await freePort();
  const folder = suite({
    "server.mjs": SERVER,
    "_ada.yaml": "steps:\n  - navigate: /sign-in",
    "snapref.config.mjs": `import { appendFileSync } from "node:fs";
      const note = (line) => appendFileSync(new URL("log", import.meta.url), line + "\\n");
      export default {
        webServer: { command: "node server.mjs ${port}", url: "http://127.0.0.1:${port}" },
        logins: { ada: { playbook: "_ada.yaml" } },
        setup: async () => (note("setup"), { shop: "s-1" }),
        teardown: async ({ vars }) => { note("teardown " + vars.shop); ${teardown} },
      };`,
    ...files,
  });
  return { folder, log: () => fs.readFileSync(path.join(folder, "log"), "utf8").trim().split("\n") };
}

const SIGNED_IN = `${HEAD}
  test.extend({ login: "ada" })("signed in", async ({ session, vars }) => {
    await session.navigate("/");
    expect([await session.text("h1"), vars.shop]).toEqual(["who=ada", "s-1"]);
  });
  test("fresh", async ({ session }) => {
    await session.navigate("/");
    await session.assert_text("h1", { equals: "nobody" });
  });`;
const ONE_RUN = ["server", "setup", "sign-in", "teardown s-1", "stopped"];

test("the example passes", async () => {
  const env = { SHOP_PORT: String(await freePort()) };
  const run = await startVitest(PACKAGE_ROOT, ["--root", "examples/vitest"], env).done;
  expect(run.text).toMatch(/Tests +3 passed/);
  expect(run.code).toBe(0);
});

test("the config's browser is the one that a test gets", async () => {
  const config = 'export default { browser: "firefox" };';
  const asks = `${HEAD} test("asks", async ({ session }) => expect(await session.eval("navigator.userAgent")).toMatch(/Firefox/));`;
  const run = await vitest(suite({ "snapref.config.mjs": config, "a.test.js": asks }));
  expect(run.tests.asks.status, run.text).toBe("passed");
});

test("files in several processes share one server, setup and login, and the next run waits for their end", async () => {
  const { folder, log } = await application({ "a.test.js": SIGNED_IN, "deep/b.test.js": SIGNED_IN });
  const first = await vitest(folder, ["--maxWorkers=2"]);
  expect(first.code, first.text).toBe(0);
  expect(first.text.match(/add globalSetup: "snapref\/vitest\/teardown"/g)).toHaveLength(1);
  const second = await vitest(folder, ["--maxWorkers=1", "--pool=threads", "--no-isolate"]);
  expect(second.code, second.text).toBe(0);
  await expect.poll(log).toEqual([...ONE_RUN, ...ONE_RUN]);
});

test("with the globalSetup, a failed teardown fails the run", async () => {
  const config = 'export default { test: { globalSetup: "snapref/vitest/teardown" } };';
  const files = { "a.test.js": SIGNED_IN, "vitest.config.js": config };
  const { folder, log } = await application(files, 'throw new Error("the shop is still there");');
  const run = await vitest(folder);
  expect(log()).toEqual(ONE_RUN);
  expect(run.text).toContain("the config's teardown failed: the shop is still there");
  expect(run.text).not.toContain("add globalSetup");
  expect(run.code).toBe(1);
});

test("when Vitest is killed, teardown runs and the server stops", async () => {
  const hangs = `${HEAD} test("hangs", async ({ session }) => { console.log("begun"); await session.wait_text("never"); });`;
  const { folder, log } = await application({ "a.test.js": hangs });
  const run = startVitest(folder, ["--pool=threads"]);
  await run.printed(/^begun/m);
  kill(run.child.pid);
  await expect.poll(log).toEqual(["server", "setup", "teardown s-1", "stopped"]);
});

describe("what a test does", async () => {
  const site = await serve({
    "/": `<h1>Orders</h1><p>hunter2-is-long</p><button onclick="saw('clicked')">Pay</button>
      <script>fetch("/broken")</script>`,
    "/broken": ({ json }) => json({ error: "no stock" }, 500),
  });
  const folder = suite({
    "snapref.config.mjs": `import { defineVerb } from "snapref";
      export default {
        baseUrl: "${site.origin}",
        vars: { password: "hunter2-is-long" },
        verbs: [defineVerb({ name: "answer", summary: "Answer.", fields: {}, run: async () => 42 })],
        logins: { broken: { playbook: "_broken.yaml" } },
        projects: [{ name: "phone", emulate: { width: 390, height: 800 } }],
      };`,
    "_broken.yaml": 'steps:\n  - navigate: /\n  - { click: button "Sign in", timeout: 200ms }',
    "a.test.ts": `${HEAD}
      test.beforeEach(({ task, session }) => session.navigate("/"));
      test("functions", async ({ session, task }) => {
        expect(await session.eval(({ a }: { a: number }) => document.title + (a + 1), { args: { a: 1 } })).toBe("2");
        expect(await session.eval(async (element, mark) => element.textContent + mark, { target: "h1", args: "!" })).toBe("Orders!");
        const { elements } = await session.snapshot({ roles: "button" });
        await session.click(elements[0].ref);
        expect(await session.answer()).toBe(42);
        await session.assert_snapshot("outline");
        expect(task.timeout).toBe(600_000);
      });
      test("step", ({ session }) => session.click('button "Refund"', { timeout: "200ms" }));
      test("expect", async ({ session }) => expect(await session.text("p")).toBe("other"));
      test("soft", ({ session }) => session.assert_text("h1", { equals: "Basket", timeout: "200ms", on_error: "continue" }));
      test("unawaited", ({ session }) => void session.assert_text("h1", { equals: "Till", timeout: "200ms" }).catch(() => {}));
      test("caught", ({ session }) => expect(session.click("#no", { timeout: "200ms" })).rejects.toThrow());
      test("flaky", { retry: 1 }, ({ task }) => expect(task.result.retryCount).toBe(1));
      test.each([1, 2])("same name", () => {});`,
    "b.test.ts": `${HEAD}
      test.extend({ project: "phone" })("project", async ({ session }) => expect(await session.eval(() => innerWidth)).toBe(390));
      test.extend({ emulate: { width: 500, height: 400 } })("emulate", async ({ session }) => expect(await session.eval(() => innerWidth)).toBe(500));
      test.extend({ login: "broken" })("failed login", ({ session }) => {});
      test.extend({ login: "brokn" })("unknown login", ({ session }) => {});
      test("timeout", { timeout: 3000 }, ({ session }) => session.wait_text("never", { timeout: "10m" }));`,
  });
  let running;
  const run = () => (running ??= vitest(folder));
  const failureOf = async (name) => {
    const { status, failureMessages, meta } = (await run()).tests[name];
    expect(status).toBe("failed");
    return { message: failureMessages.join("\n"), ...meta.snapref };
  };

  test("functions, refs, baselines, the config's verbs, projects and emulation work", async () => {
    const { tests, text } = await run();
    for (const name of ["functions", "caught", "flaky", "project", "emulate"])
      expect(tests[name].status, text).toBe("passed");
    expect(site.seen).toEqual(["clicked"]);
    expect(text.match(/wrote the baseline/g)).toHaveLength(1);
    expect(fs.readFileSync(path.join(folder, "_baselines/a.test/outline.txt"), "utf8")).toContain('button "Pay"');
    expect(readJson(tests.functions.meta.snapref.receipt)).toMatchObject({
      ok: true,
      plan: "functions",
      source: "sdk",
    });
  });

  test("--update renews a baseline", async () => {
    await run();
    const baseline = path.join(folder, "_baselines/a.test/outline.txt");
    fs.writeFileSync(baseline, fs.readFileSync(baseline, "utf8").replace("Pay", "Buy"));
    const { code, text } = await vitest(folder, ["a.test", "-t", "functions", "--update"]);
    expect(code, text).toBe(0);
    expect(fs.readFileSync(baseline, "utf8")).toContain('button "Pay"');
  });

  test("a failed step shows its line, the failed requests and a screenshot", async () => {
    const { message, receipt, screenshot } = await failureOf("step");
    expect(message).toMatch(/Refund[^]*500[^]*\/broken[^]*snapref-results\/vitest\/a.test.ts\/step\/failure.png/);
    expect(message).toMatch(/at .*a\.test\.ts:13:/);
    expect(fs.readFileSync(screenshot).subarray(1, 4).toString()).toBe("PNG");
    expect(readJson(receipt).steps.map(({ verb, ok }) => [verb, ok])).toEqual([
      ["navigate", true],
      ["click", false],
    ]);
  });

  test("a failed expect is in the receipt, has a screenshot, and shows no secret", async () => {
    const { receipt, screenshot } = await failureOf("expect");
    expect(readJson(receipt).steps.at(-1)).toMatchObject({ verb: "script", ok: false, error_class: "assertion" });
    expect(fs.existsSync(screenshot)).toBe(true);
    expect((await run()).text + fs.readFileSync(receipt, "utf8")).not.toContain("hunter2-is-long");
  });

  test("a failure that the test never heard of still fails it", async () => {
    expect((await failureOf("soft")).message).toContain("Basket");
    expect((await failureOf("unawaited")).message).toContain("Till");
    expect((await run()).tests.soft.failureMessages).toHaveLength(1);
  });

  test("a login that is wrong or unknown is explained", async () => {
    expect((await failureOf("failed login")).message).toMatch(
      /the login "broken" failed: .*Sign in.*nearest are\n +button "Pay"\nat http/,
    );
    expect((await failureOf("unknown login")).message).toContain("did you mean broken?");
  });

  test("a test's own timeout ends its step", async () => {
    const { receipt } = await failureOf("timeout");
    expect((await run()).text).toContain("Test timed out in 3000ms");
    expect(readJson(receipt).steps.at(-1)).toMatchObject({ ok: false, error_class: "timeout" });
  });

  test("namesakes and tries each keep their receipt", async () => {
    await run();
    const ok = (name) => readJson(folder, "snapref-results/vitest/a.test.ts", name, "receipt.json").ok;
    expect(["flaky", "flaky/attempt-2", "same-name", "same-name~2"].map(ok)).toEqual([false, true, true, true]);
  });
});
