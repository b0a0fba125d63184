import { execFile } from "node:child_process";
import dgram from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { beforeEach, describe, expect, test } from "vitest";
import { callerFrom } from "../../agent/mcp/grants.ts";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project, snapref, startSnapref } from "../support/cli.ts";
import { connectMcp, refsOf } from "../support/mcp.ts";
import { ended } from "../support/processes.ts";
import { serve } from "../support/site.ts";

const outside = await serve({ "/lib.js": ({ response }) => response.end("saw('library')") });
const outsideAsked: string[] = [];
outside.server.on("request", ({ url }) => outsideAsked.push(url!));
const site = await serve({
  "/": `<title>Desk</title><p role=alert id=note></p>
    <button onclick="note.textContent='Saved\\nurl &quot;x&quot;';document.title='Done';console.error('oops')">Save</button>
    <button onclick="saw(confirm('Sure?'))">Ask</button><a href=/next target=_blank>Tab</a><a href=/file>File</a>
    <a href=/next>Next</a><a href="${outside.origin}/link">Leave</a>
    <label>Size <select onchange="saw(this.value)"><option>S<option>L</select></label>
    <label>Password <input type=password></label><div style="height:4000px"></div>`,
  "/next": "<title>Next</title><h1>Next</h1>",
  "/file": ({ response }) => response.writeHead(200, { "content-disposition": "attachment; filename=a.csv" }).end("1"),
  "/library": `<script src="${outside.origin}/lib.js"></script>`,
  "/held": ({ response }) => {
    site.seen.push("held");
    response.on("close", () => site.seen.push("let go"));
  },
});
const cwd = project({
  "look.yaml": "steps:\n  - text: h1\n    capture: heading\n  - assert_that: ${who}\n    equals: Ada",
});
const env = { SNAPREF_HOME: project(), SNAPREF_CHROME: (await resolveRuntime()).path };
const sees = (what: string) => expect.poll(() => site.seen).toContain(what);
beforeEach(() => void (site.seen.length = outsideAsked.length = 0));

describe("with every grant and an origin list", async () => {
  const grants = ["--allow-drive", "--allow-host-read", "--allow-host-write", "--allow-origins", site.origin];
  const { client, call, use, audit } = await connectMcp(grants, { cwd, env });
  const visit = () => use("navigate", { url: site.origin }).then(() => use("snapshot"));

  test("the tool list is small, and its schemas plain", async () => {
    const { tools } = await client.listTools();
    expect(JSON.stringify(tools).length).toBeLessThan(12_000);
    expect(JSON.stringify(tools)).not.toMatch(/"(oneOf|anyOf|allOf|\$ref|kind":"target)"/);
    const readOnly = tools.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name);
    expect(readOnly).toEqual(["browser_snapshot", "browser_wait", "browser_text", "browser_list"]);
  });

  test("an action says what changed, and the snapshot's refs stay good", async () => {
    const snapshot = await visit();
    const click = (start: string) => use("click", { ref: refsOf(snapshot, start)[0] });
    expect((await click('button "Save"')).split("\n")).toEqual([
      'ok: click button "Save"',
      'title "Done"',
      'alert "Saved url \\"x\\""',
      'console error "oops"',
    ]);
    expect(await click('button "Ask"')).toContain('confirm dialog "Sure?" is open');
    await use("act", { steps: [{ dialog: "accept" }] });
    await sees("true");
    await use("select", { ref: refsOf(snapshot, "combobox")[0], label: "L", selector: "", session: null });
    await sees("L");
    expect(await click('link "File"')).toContain('download "a.csv"');
    expect(await click('link "Tab"')).toMatch(/new tab 1 .*select_page: 1/);
    expect(await click('link "Next"')).toContain(`url "${site.origin}/next"\ntitle "Next"\nthis is a new page`);
  });

  test("replies are masked and bounded, and the audit holds no typed text", async () => {
    await visit();
    const typed = await use("type", { target: 'label "Password"', text: "open-sesame" });
    const long = await use("eval", { js: "document.querySelector('input').value + 'x'.repeat(1e6)" });
    expect(long).toMatch(/^\[redacted\]x+… \d+ more$/);
    expect(long.length).toBeLessThan(61_000);
    expect((await call("press", { key: "open-sesame" })).isError).toBe(true);
    await expect.poll(() => audit().at(-1)).toMatchObject({ tool: "browser_press", allowed: true, ok: false });
    expect(typed + JSON.stringify(audit())).not.toContain("sesame");
  });

  test("a screenshot is an image of at most 2000 pixels, or a new file", async () => {
    await visit();
    const { content } = await call("screenshot");
    const image = content.find((part) => part.type === "image");
    expect(Buffer.from(image!.data, "base64").readUInt32BE(20)).toBe(2000);
    expect(await use("screenshot", { path: "shot.png" })).toBe(path.join(cwd, "shot.png"));
    for (const [file, words] of [
      ["shot.png", "never replaces"],
      ["../x.png", "outside root"],
      [".git/x.png", "outside root"],
    ])
      expect((await call("screenshot", { path: file })).text).toContain(words);
  });

  test("a batch stops at its first failure, and a script reports its captures", async () => {
    const steps = [{ navigate: `${site.origin}/next` }, { assert_title: "Other", timeout: "1ms" }, "back"];
    const { isError, text } = await call("act", { steps });
    expect([isError, text]).toEqual([
      true,
      expect.stringMatching(/2\. failed.*\nassertion: [^]*1 later step did not run/),
    ]);
    expect(await use("script_run", { file: "look.yaml", vars: { who: "Ada" } })).toContain('{"heading":"Next"}');
    expect((await call("script_run", { file: "look.yaml", max_steps: 1 })).text).toMatch(/policy: .*maxSteps/);
  });

  test.each([
    ["click", {}, /^usage: .*target/],
    ["click", { ref: "sr-000000000000:e1", selector: "a" }, /only one of/],
    ["click", { ref: "sr-000000000000:e1" }, /^selector: stale snapshot ref[^]*hint/],
    ["navigate", { link: "x" }, /^usage: .*link/],
    ["navigate", { url: "file:///x" }, /^policy: scheme not allowed/],
    ["act", { steps: "back" }, /steps must be a list, not "back"/],
    ["open", { session: "a", headful: true }, /"headful" is not a key of browser_open/],
    ["text", { session: "../a", target: "h1" }, /^usage: /],
    ["text", { session: "shut", target: "h1" }, /browser_open/],
    ["hover", {}, /browser_act/],
  ])("browser_%s with %j says what is wrong", async (tool, args, words) => {
    expect(await call(tool, args)).toMatchObject({ isError: true, text: expect.stringMatching(words) });
  });

  test("nothing outside the list is reached, by link, script, socket or UDP", async () => {
    await visit();
    const { text } = await call("click", { target: 'link "Leave"' });
    expect(text).toContain(`policy: origin not allowlisted: ${outside.origin}`);
    expect(await use("navigate", { url: `${site.origin}/library` })).toContain('refused "origin not allowlisted');
    const udp = dgram.createSocket("udp4").on("message", () => outsideAsked.push("udp"));
    await once(udp.bind(0, "127.0.0.1"), "listening");
    const js = `await new Promise((end) => (new WebSocket("${outside.origin.replace("http", "ws")}").onclose = end));
      const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${udp.address().port}" }] });
      peer.createDataChannel("x");
      await new Promise((end) => { peer.onicecandidate = (e) => e.candidate || end(); peer.setLocalDescription(); });`;
    await use("eval", { js }).finally(() => udp.close());
    expect(outsideAsked).toEqual([]);
  });

  test("a cancelled call lets go of the page, and the next one runs", async () => {
    const stop = new AbortController();
    const held = call("navigate", { url: `${site.origin}/held` }, stop.signal);
    await sees("held");
    stop.abort();
    await expect(held).rejects.toThrow(/abort/i);
    await sees("let go");
    expect(await visit()).toContain('button "Save"');
  });
});

test("named sessions: whose they are, what they may reach, and when they end", async () => {
  const lists = ["--allow-origins", site.origin, "--allow-resources", outside.origin];
  const [driver, reader] = await Promise.all([
    connectMcp(["--allow-drive", ...lists], { cwd, env }),
    connectMcp([], { cwd, env }),
    snapref(["open", "persons"], { cwd, env }),
  ]);
  const refusal = async (...args: Parameters<typeof reader.call>) => (await reader.call(...args)).text;
  try {
    expect((await driver.call("snapshot", { session: "persons" })).text).toMatch(/^policy: origin not allowlisted/);
    expect(await reader.use("snapshot", { session: "persons" })).toContain("about:blank");
    expect(await refusal("close", { session: "persons" })).toContain("driving disabled");
  } finally {
    await snapref(["close", "persons"], { cwd, env });
  }
  expect(await refusal("open", { session: "persons" })).toContain("driving disabled");
  expect(await refusal("close", { session: "persons", purge_profile: true })).toContain("host write disabled");
  expect(await refusal("export", { verify: true })).toContain("driving disabled");
  expect(await refusal("console", { eval: "1" })).toContain("driving disabled");
  expect(await refusal("act", { steps: [{ assert_that: "${env.PATH}", equals: "" }] })).toContain("host read disabled");

  await Promise.all([driver.use("open", { session: "drivers" }), reader.use("open", { session: "readers" })]);
  await driver.use("navigate", { session: "drivers", url: `${site.origin}/library` });
  await sees("library");
  const document = await driver.call("navigate", { session: "drivers", url: `${outside.origin}/page` });
  expect([document.text, outsideAsked]).toEqual([expect.stringMatching(/^policy: origin not/), ["/lib.js"]]);

  const holders: { pid: number }[] = JSON.parse((await snapref(["list"], { cwd, env })).stdout);
  expect(holders).toHaveLength(2);
  process.kill(reader.pid, "SIGKILL");
  await driver.client.close();
  for (const { pid } of holders) await ended(pid);
});

test.skipIf(process.platform !== "linux")("a dead browser is reported once; a signal ends the next", async () => {
  const { pid, call, use } = await connectMcp(["--allow-drive"], { cwd, env });
  const browser = () => Number(fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
  await use("open");
  const first = browser();
  process.kill(first, "SIGKILL");
  await ended(first);
  expect((await call("snapshot")).text).toMatch(/^transport: /);
  await use("navigate", { url: site.origin });
  const second = browser();
  process.kill(pid, "SIGTERM");
  await Promise.all([ended(pid), ended(second)]);
});

test("grants come from flags or variables, and none implies another", () => {
  const variables = { SNAPREF_MCP_ALLOW_HOST_READ: "Yes", SNAPREF_MCP_ALLOW_DRIVE: "0", SNAPREF_MCP_ALLOW_ENV: "A, B" };
  const { grants } = callerFrom({ allowOrigins: ["b.example,a.example"] }, { ...variables, A: "1", C: "3" });
  expect(grants).toMatchObject({ drive: false, hostRead: true, hostWrite: false, allowEnv: ["A", "B"] });
  expect([grants.env, grants.confinement?.origins?.allowOrigins]).toEqual([{ A: "1" }, ["a.example", "b.example"]]);
  expect(() => callerFrom({ root: path.join(cwd, "none") }, {})).toThrow("is not a folder");
});

test("started in the home folder, the server has no root", async () => {
  const { call } = await connectMcp(["--allow-host-read"], { cwd, env: { ...env, HOME: cwd, USERPROFILE: cwd } });
  expect((await call("script_run", { file: "look.yaml" })).text).toMatch(/outside root[^]*--root/);
});

test("a faulty origin list stops the server before it serves", async () => {
  const { code, stdout, stderr } = await snapref(["mcp", "--allow-origins", "*"], { cwd, env });
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining("neither a host nor an origin")]);
});

test("a message that is too long ends the server with the reason", async () => {
  const { child, done } = startSnapref(["mcp"], { cwd, env });
  child.stdin.on("error", () => {}).write("x".repeat(11 * 1024 * 1024));
  expect(await done).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("over 10485760 bytes") });
});

test("the example client is refused what it was not granted", async () => {
  const example = path.join(PACKAGE_ROOT, "examples/mcp-policy/client.mjs");
  const { stdout } = await promisify(execFile)(process.execPath, [example], { cwd, env: { ...process.env, ...env } });
  expect(stdout.match(/(?<=: )ok|driving disabled|host write disabled|origin not allowlisted/g)?.slice(3)).toEqual([
    "driving disabled",
    "ok",
    "ok",
    "host write disabled",
    "origin not allowlisted",
  ]);
});

test("the policy demo passes without a browser", async () => {
  const { code, stdout } = await snapref(["demo", "mcp-policy"], { env: { ...env, SNAPREF_CHROME: cwd } });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual(
    JSON.parse(fs.readFileSync(path.join(PACKAGE_ROOT, "examples/mcp-policy/receipt.json"), "utf8")),
  );
});
