// Every verb's examples, through every front end.
import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { builtFile, PACKAGE_ROOT } from "../../base/package.ts";
import { signaturesOf } from "../../dsl/starlark/signatures.ts";
import { openBrowser, type SharedBrowser } from "../../index.ts";
import { createRegistry } from "../../project/verbs.ts";
import { serveFolder } from "../../project/web-server/folder.ts";
import { ownHome } from "../sessions/home.ts";
import { project, readReceipts, snapref } from "../support/cli.ts";
import { FULL, seeded } from "../support/sample.ts";
import { asStarlark, type Example, longForms, replay } from "./example-steps.ts";

const SITE = path.join(PACKAGE_ROOT, "examples/verbs");
const server = await serveFolder({ folder: SITE });
afterAll(() => server.stop());
const START = { navigate: new URL("index.html", server.url).href };

const verbs = createRegistry();
const examples: Example[] = verbs
  .all()
  .flatMap(({ name: verb, examples = [] }) =>
    examples.map((yaml, index) => ({ verb, name: `${verb}-${index + 1}`, yaml, steps: [START, ...parse(yaml)] })),
  );
/** The files that examples name. Each front end gets a copy, since baselines are written beside them. */
const inputs = () =>
  Object.fromEntries(
    fs
      .readdirSync(SITE)
      .filter((name) => name.startsWith("_"))
      .map((name) => [name, fs.readFileSync(path.join(SITE, name), "utf8")]),
  );

test.each(verbs.names())("%s has an example that uses it", (verb) => {
  const own = examples.filter((example) => example.verb === verb);
  expect(own).not.toEqual([]);
  for (const { steps } of own) expect(longForms(steps.slice(1)).map((step) => step.verb)).toContain(verb);
});

async function runFiles(files: [name: string, text: string][]) {
  const cwd = project({ ...inputs(), ...Object.fromEntries(files) });
  // A baseline that is written without being asked for is a warning.
  const strict = ["--fail-on-warning", "--update-baselines"];
  const { code, text } = await snapref(["run", ".", "--base-url", server.url, "--output", "out", ...strict], { cwd });
  expect(code, text).toBe(0);
  expect(readReceipts(path.join(cwd, "out")).filter(({ ok }) => ok)).toHaveLength(files.length);
}

test("playbooks", () =>
  runFiles(examples.map(({ name, yaml }) => [`${name}.yaml`, `steps:\n- navigate: ${START.navigate}\n${yaml}\n`])));

test("Starlark", async () => {
  const builtIn = examples.filter(({ verb }) => signaturesOf(verbs).has(verb));
  expect(examples.filter((example) => !builtIn.includes(example)).map(({ verb }) => verb)).toEqual(["set", "include"]);
  await runFiles(builtIn.map(({ name, steps }) => [`${name}.star`, asStarlark(steps)]));
});

describe("the SDK", () => {
  let browser: SharedBrowser;
  beforeAll(async () => void (browser = await openBrowser()));
  afterAll(() => browser.close());
  const folder = project(inputs());

  test.each(examples)("$name", async ({ steps }) => {
    const session = await browser.openSession({ baseUrl: server.url, folder, output: folder, baselines: "update" });
    await replay(steps, async ({ verb, ...fields }) => {
      const value = await session[verb](fields);
      if (fields.when === undefined)
        expect(value === undefined, `${verb}'s hasValue`).toBe(verbs.get(verb)!.hasValue === false);
      return value;
    });
    await session.close();
    expect(session.receipt()).toMatchObject({ ok: true, source: "sdk" });
  });
});

describe("MCP", () => {
  const client = new Client({ name: "examples", version: "1" });
  const { cwd, env } = ownHome(inputs());
  const grants = ["--allow-drive", "--allow-host-read", "--allow-host-write"];
  const args = [builtFile("snapref.js"), "mcp", ...grants, "--base-url", server.url];
  beforeAll(() =>
    client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: "ignore" })),
  );
  afterAll(() => client.close());

  test.each(examples)("$name", async ({ name, steps }) => {
    // As a user of its own, each example has a fresh context without a fresh browser.
    const own = longForms([...steps, "close_page"]).map((step) => ({ ...step, as: name }));
    const { isError, content } = await client.callTool({ name: "browser_act", arguments: { steps: own } });
    expect(isError, content[0].text).toBeFalsy();
    expect(content[0].text).toContain(`${own.length}. ok: close_page`);
  });

  const [sample] = fc.sample(fc.subarray(examples, { minLength: 4, maxLength: 4 }), seeded(1));
  test.each(FULL ? examples : sample!)("the export of $name replays", async ({ steps }) => {
    await client.callTool({ name: "browser_close" });
    // The files that the example wrote above are never replaced.
    const fresh = JSON.parse(JSON.stringify(steps).replace(/"(save\.png|launch|demo|released)/g, '"again-$1'));
    for (const [name, values] of Object.entries({ act: { steps: fresh }, export: { verify: true } })) {
      const { isError, content } = await client.callTool({ name: `browser_${name}`, arguments: values });
      expect(isError, content[0].text).toBeFalsy();
    }
  });
});

// A process for each step makes this the slow one.
test("exec", { timeout: 600_000 }, async () => {
  const { json } = ownHome(inputs());
  const [sample] = fc.sample(fc.subarray(examples, { minLength: 5, maxLength: 5 }), seeded(1));
  await json("open", "verbs", "--base-url", server.url);
  for (const { name, steps } of FULL ? examples : sample!) {
    await replay(steps, async ({ verb, ...fields }) => {
      const flags = Object.entries(fields).map(
        ([key, value]) => `--${key}=${typeof value === "string" ? value : JSON.stringify(value)}`,
      );
      return Object.values(await json("exec", "verbs", verb, "--as", name, ...flags))[0];
    });
    await json("exec", "verbs", "close_page", "--as", name);
  }
});
