// Every verb's examples, through every front end.
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { createRegistry } from "../../dsl/registry.ts";
import { signaturesOf } from "../../dsl/starlark/signatures.ts";
import { serveFolder } from "../../runner/web-server/folder.ts";
import { ownHome } from "../sessions/home.ts";
import { project, readReceipts, snapref } from "../support/cli.ts";
import { FULL, seeded } from "../support/sample.ts";
import { asStarlark, type Example, longForms, replay } from "./example-steps.ts";

const { openBrowser } = await import("../../dist/index.js");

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
  const { code, text } = await snapref(["run", ".", "--base-url", server.url, "--output", "out"], { cwd });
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

describe("the SDK", async () => {
  const browser = await openBrowser();
  afterAll(() => browser.close());
  const folder = project(inputs());

  test.each(examples)("$name", async ({ steps }) => {
    const session = await browser.openSession({ baseUrl: server.url, folder, output: folder, baselines: "update" });
    await replay(steps, ({ verb, ...fields }) => session[verb](fields));
    await session.close();
    expect(session.receipt()).toMatchObject({ ok: true, source: "sdk" });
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
