// Folders that cannot be written, a full disk, damaged state, and processes that are killed.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ownHome } from "../sessions/home.ts";
import { project, readJson, readReceipts, snapref, writeFiles } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { descendants, ended, kill } from "../support/processes.ts";
import { serve } from "../support/site.ts";
import { readEvents } from "../support/telemetry.ts";

const PASSES = { "playbooks/a.yaml": "steps:\n  - { assert_that: a, equals: a }\n" };
const NO_STACK = expect.not.stringMatching(/^\s+at /m);

/** Preloaded: a write whose content holds $FULL_AT stops half way, as on a full disk. */
const FULL_DISK = `import fs from "node:fs";
  import { syncBuiltinESMExports } from "node:module";
  const write = fs.writeFileSync;
  fs.writeFileSync = (file, content, options) => {
    if (!String(content).includes(process.env.FULL_AT)) return write(file, content, options);
    write(file, content.slice(0, content.length / 2), options);
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  };
  syncBuiltinESMExports();`;

test("an output folder or a home that cannot be made is named, and a run needs no home", async () => {
  const { cwd, env, run } = ownHome({ ...PASSES, file: "mine" }, { homeName: "file/home" });
  for (const [args, place, exitCode] of [
    [["run", "--output", "file/out"], "file/out", 2],
    // A home that cannot be used is the machine's fault.
    [["open", "desk"], "file/home", 3],
  ] as const) {
    const { code, stderr } = await run(...args);
    expect([code, stderr]).toEqual([exitCode, NO_STACK]);
    expect(stderr).toContain(path.join(cwd, place));
    expect(stderr).toContain("a part of the path is a file");
  }
  expect(await snapref(["run"], { cwd, env })).toMatchObject({ code: 0, stderr: "" });
  expect(fs.readFileSync(path.join(cwd, "file"), "utf8")).toBe("mine");
});

test.each([
  ["a receipt", '"plan"', /receipts.a-\w+\.json/, ["junit.xml", "report.json"]],
  ["junit.xml", "<testsuites", /junit\.xml/, ["receipt", "report.json"]],
  ["report.json", '"snapref.report', /report\.json/, ["junit.xml", "receipt"]],
])("a disk that fills during %s leaves no part of it, and costs no other file", async (_, content, name, others) => {
  const { cwd, env } = ownHome({ ...PASSES, "full-disk.mjs": FULL_DISK });
  const preload = { NODE_OPTIONS: `--import=${pathToFileURL(path.join(cwd, "full-disk.mjs")).href}`, FULL_AT: content };
  const { code, stderr } = await snapref(["run", "--reporter", "junit"], { cwd, env: { ...env, ...preload } });
  expect([code, stderr]).toEqual([3, expect.stringMatching(`cannot write .*${name.source}: the disk is full`)]);
  const files = fs.readdirSync(path.join(cwd, "snapref-results"), { recursive: true, encoding: "utf8" });
  const kinds = files.map((file) => file.replace(/^receipts.a-.*/, "receipt"));
  expect(kinds.sort()).toEqual([...others, "receipts", "snapref-manifest.jsonl"].sort());
});

test("a damaged report.json stops --last-failed alone, and a damaged manifest stops nothing", async () => {
  const { cwd, run } = ownHome({ ...PASSES, "snapref-results/notes.txt": "mine" });
  const output = path.join(cwd, "snapref-results");
  await run("run");
  const torn = fs.readFileSync(path.join(output, "report.json"), "utf8").slice(0, 200);
  writeFiles(output, { "report.json": torn, "snapref-manifest.jsonl": new Uint8Array([0, 255, 10, 34, 0]) });
  expect(await run("run", "--last-failed")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("report.json is not valid JSON"),
  });
  expect(fs.readFileSync(path.join(output, "report.json"), "utf8")).toBe(torn);
  expect(await run("run")).toMatchObject({ code: 0, stderr: "" });
  expect([readJson(output, "report.json").ok, readReceipts(output).length]).toEqual([true, 1]);
  expect(fs.readFileSync(path.join(output, "notes.txt"), "utf8")).toBe("mine");
});

test("a runtime with a damaged manifest counts as not installed", async () => {
  const manifest = "home/runtimes/snapref-headless-shell-system/snapref-runtime.json";
  const files = { [manifest]: '{"format":"snapref.runt', "playbooks/a.yaml": "steps:\n  - navigate: about:blank\n" };
  const { cwd, env } = ownHome(files);
  const { code, text } = await snapref(["run"], { cwd, env: { ...env, SNAPREF_CHROME: undefined } });
  expect([code, text]).toEqual([3, expect.stringMatching(/no browser is installed[^]*snapref runtime install/)]);
});

test("two runs at once share a home and a login, and each keeps its own results", async () => {
  const held: (() => void)[] = [];
  const site = await serve({
    "/sign-in": ({ html }) => html("", 200, { "set-cookie": "user=ada" }),
    // Answers only once both runs have come this far.
    "/meet": ({ html, request }) => {
      if (held.push(() => html(`<h1>${request.headers.cookie}</h1>`)) === 2) held.forEach((answer) => answer());
    },
  });
  const { cwd, home, run } = ownHome({
    "snapref.config.mjs": `export default { baseUrl: "${site.origin}", logins: { ada: { playbook: "sign-in.yaml" } } };`,
    "sign-in.yaml": "steps:\n  - navigate: /sign-in\n",
    "playbooks/a.yaml": "login: ada\nsteps:\n  - { navigate: /meet, timeout: 50s }\n  - { text: h1, equals: user=ada }",
  });
  for (const { code, text } of await Promise.all(["one", "two"].map((output) => run("run", "--output", output))))
    expect(code, text).toBe(0);
  const ids = ["one", "two"].flatMap((output) => readReceipts(path.join(cwd, output)).map(({ run_id }) => run_id));
  expect(new Set(ids).size).toBe(2);
  expect(readEvents(home).map(({ status }) => status?.run_id)).toEqual(expect.arrayContaining(ids));
  const logins = fs.readdirSync(path.join(home, "logins"));
  expect(logins.map((name) => readJson(home, "logins", name).state.cookies[0].value)).toEqual(["ada"]);
});

test.skipIf(process.platform === "win32").each([
  ["gc", ["gc", "--apply"]],
  ["the next run", ["run"]],
])("a killed MCP server leaves no browser, and %s reclaims its profile", async (_, args) => {
  const { cwd, env: home } = ownHome({ "playbooks/a.yaml": "steps:\n  - navigate: about:blank\n" });
  const env = { ...home, TMPDIR: project() };
  const profiles = () => fs.readdirSync(env.TMPDIR).filter((name) => name.startsWith("snapref-"));
  const { pid, use } = await connectMcp(["--allow-drive"], { cwd, env });
  await use("navigate", { url: "about:blank" });
  const started = descendants(pid).map((child) => child.pid);
  expect(started).not.toEqual([]);
  kill(pid);
  await Promise.all([pid, ...started].map(ended));
  expect(profiles()).not.toEqual([]);
  expect(await snapref(args, { cwd, env })).toMatchObject({ code: 0 });
  expect(profiles()).toEqual([]);
});
