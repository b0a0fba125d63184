import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { project, readJson, snapref } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";

/** A project whose tests pass on the first version of each page, and have just run on the second. */
export async function afterChange(
  pages: Record<string, string[]>,
  files: Record<string, string | Uint8Array>,
  more = "",
) {
  const version = (index) =>
    Object.fromEntries(Object.entries(pages).map(([name, both]) => [`/${name}`, both.at(index)]));
  const site = await serve(version(0));
  const config = `export default { baseUrl: "${site.origin}", workers: 8, trace: false, timeouts: { step: process.env.STEP_TIME },\n${more}\n};\n`;
  const cwd = project({ "snapref.config.mjs": config, ...files });
  // Only a target that is lost has to wait for its time to run out.
  const cli = (...words) => snapref(words, { cwd, env: { STEP_TIME: "600ms" } });
  const first = await snapref(["run"], { cwd });
  expect(first.code, first.text).toBe(0);
  Object.assign(site.routes, version(-1));
  const failing = await cli("run");
  const report = readJson(cwd, "snapref-results/report.json");
  const errorOf = (name) =>
    report.tests.find(({ id }) => id.includes(`/${name}.`)).attempts[0].steps.find(({ ok }) => !ok)?.error;
  site.seen.length = 0;
  return { cwd, cli, site, failing, errorOf, read: (name) => fs.readFileSync(path.join(cwd, name)) };
}
