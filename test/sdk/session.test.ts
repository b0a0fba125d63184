import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { builtFile, PACKAGE_ROOT } from "../../base/package.ts";
import { defineVerb, openBrowser, openSession } from "../../index.ts";
import { ownHome } from "../sessions/home.ts";
import { project, readJson } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const site = await serve({
  "/": `<title>Form</title><h1>Total 12</h1><input aria-label="Name"><input type="password" aria-label="Password">
    <button onclick="saw('saved')">Save</button>`,
});
const browser = await openBrowser();
afterAll(() => browser.close());
const options = { baseUrl: site.origin, output: project() };

test("a method takes the short form or the long one, and returns the step's value", async () => {
  const session = await browser.openSession(options);
  expect(await session.navigate("/")).toBe(`${site.origin}/`);
  await session.click({ role: "button", name: "Save" });
  await session.click({ target: { text: "Save" } });
  await session.fill({ label: "Name" }, { text: "${as} written" });
  await session.type({ text: "!" });
  await session.viewport("800x600");
  expect(await session.assert_value('label "Name"', { contains: "!" })).toBe("${as} written!");
  expect(await session.assert_title("Form")).toBe("Form");
  expect(await session.eval("({ a: [innerWidth] })", { pick: "a.0" })).toBe(800);
  expect(await session.step({ text: "h1" })).toBe("Total 12");
  expect(await session.text("h2", { when: { visible: "h2" } })).toBeUndefined();
  expect(site.seen).toEqual(["saved", "saved"]);
});

test("a failure rejects with its whole explanation at the caller's line, and the receipt is masked and valid", async () => {
  const session = await browser.openSession({ ...options, name: "sign in", secrets: ["Total 12"] });
  await Promise.all([session.navigate("/"), session.fill('label "Password"', { text: "hunter-two" })]);
  const error = await session.text("h1", { equals: "hunter-two" }).catch((thrown) => thrown);
  expect(error).toMatchObject({ errorClass: "assertion", details: { expected: "[redacted]", actual: "[redacted]" } });
  expect(error.stack).toMatch(/actual: \[redacted\]\n +at .*session\.test\.ts/);
  await expect(session.click("h1", { clics: 2 })).rejects.toThrow("did you mean clicks?");
  await session.close();
  await expect(session.back()).rejects.toThrow("the session is closed");

  const receipt = JSON.parse(JSON.stringify(session.receipt()));
  expect(receipt).toMatchObject({ source: "sdk", plan: "sign in", ok: false });
  expect(receipt.steps.map(({ ok }) => ok)).toEqual([true, true, false, false]);
  expect(JSON.stringify(receipt)).not.toMatch(/hunter-two|Total 12/);
  const isValid = new Ajv2020({ strict: false, validateFormats: false }).compile(
    readJson(PACKAGE_ROOT, "schemas/script-run-v2.schema.json"),
  );
  expect(isValid(receipt) || isValid.errors).toBe(true);
});

test("a user's verb is a method too, unless its name is taken", async () => {
  const total = defineVerb({
    name: "total",
    summary: "Read the total.",
    fields: { plus: { type: "number" } },
    run: async ({ plus = 0 }, context) => Number(String(await context.step({ text: "h1" })).slice(6)) + plus,
  });
  const session = await browser.openSession({ ...options, verbs: [total] });
  await session.navigate("/");
  expect(await session.total(3, { at_least: 15 })).toBe(15);
  await expect(openSession({ verbs: [{ ...total, name: "close" }] })).rejects.toThrow("cannot be a method");
});

test("importing the package, and making a manager, starts and opens nothing", () => {
  const script = `
    import { createHook } from "node:async_hooks";
    const opened = [];
    // Newer versions of Node open the standard streams when some of their own modules are imported.
    void [process.stdin, process.stdout, process.stderr];
    createHook({ init: (_, type) => /PROCESS|TCP|UDP|PIPE|GETADDR|WORKER|Timeout/.test(type) && opened.push(type) }).enable();
    const snapref = await import(${JSON.stringify(pathToFileURL(builtFile("index.js")).href)});
    snapref.createBrowserTools(snapref.createBrowserManager({ allowOrigins: ["shop.test"] }));
    await new Promise(setImmediate);
    console.log(JSON.stringify(opened));`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" })).toBe("[]\n");
});

test("self-test and the demo of refs need no file of the project", async () => {
  const { json, run, env } = ownHome();
  expect(await json("self-test")).toMatchObject({ ok: true, clicked: { late: true, shadow: true, framed: true } });
  expect(await json("demo", "ref-integrity")).toMatchObject({
    ok: true,
    schema: "snapref.demo.ref-integrity.v1",
    stale_error: expect.stringContaining("stale snapshot ref"),
  });
  env.SNAPREF_CHROME = "no-such-browser";
  expect(await run("self-test")).toMatchObject({ code: 3, stdout: "" });
});

test("the example's ref is refused once its row is recycled", () => {
  const printed = execFileSync(process.execPath, ["examples/ref-integrity/recycled-row.js"], { cwd: PACKAGE_ROOT });
  expect(String(printed)).toMatch(/stale snapshot ref .*Invoice 7.*Invoice 9/);
});

test("CI=false is not CI, as in a run, so a missing baseline is written", async () => {
  vi.stubEnv("CI", "false");
  onTestFinished(() => void vi.unstubAllEnvs());
  const session = await browser.openSession({ ...options, folder: project() });
  await session.navigate("/");
  await session.assert_snapshot("form");
  await session.close();
  expect(session.receipt().ok).toBe(true);
});
