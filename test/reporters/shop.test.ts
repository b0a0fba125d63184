import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { project, readJson, snapref } from "../support/cli.ts";
import { FULL } from "../support/sample.ts";
import { freePort } from "../support/site.ts";

const read = (name) => fs.readFileSync(path.join(PACKAGE_ROOT, name), "utf8");

test("the shop's suite passes", { timeout: 900_000 }, async () => {
  const output = project();
  const env = { SHOP_PORT: String(await freePort()) };
  const run = await snapref(["run", "--output", output, "--fail-on-warning", "--repeat", FULL ? "20" : "1"], {
    cwd: PACKAGE_ROOT,
    env,
  });
  expect(run.code, run.text).toBe(0);
  const { counts, planned } = readJson(output, "report.json");
  expect(counts.passed).toBe(planned);
});

test("each recipe is the playbook that it links to", () => {
  const recipes = [
    ...read("docs/guide/recipes.md").matchAll(/\(\.\.\/\.\.\/(playbooks\/\S+)\)\n\n```yaml\n([^]*?)```/g),
  ];
  expect(recipes.length).toBeGreaterThan(0);
  for (const [, file, text] of recipes) expect(read(file)).toContain(text);
});
