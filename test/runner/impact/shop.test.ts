// Seeded faults in the example shop's browser code: `--changed` must select every test that a full run fails.
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../../base/package.ts";
import type { Report } from "../../../reporters/index.ts";
import { project, readJson, snapref } from "../../support/cli.ts";
import { FULL, SEED } from "../../support/sample.ts";
import { freePort } from "../../support/site.ts";
import { repository } from "./repository.ts";

const SCRIPTS = "examples/shop/public";
const FAULTS = 20;

/** Each way to make one statement of a script throw. */
function faultsIn(name: string) {
  const file = `${SCRIPTS}/${name}`;
  const text = fs.readFileSync(path.join(PACKAGE_ROOT, file), "utf8");
  const statements = [...text.matchAll(/(?<=[;{]\n+ *)(?=(const|if|for|return|await|void) |[\w.]+(\(.*;| = ))/g)];
  return statements.map(({ index }) => ({
    place: `${name}:${text.slice(0, index).split("\n").length}`,
    edits: { [file]: `${text.slice(0, index)}null.fault; ${text.slice(index)}` },
  }));
}

test.runIf(FULL)(
  "--changed selects every test of the shop that a seeded fault fails",
  { timeout: 3_600_000 },
  async () => {
    const shop = repository({ ".gitignore": "node_modules\n", "package.json": '{ "type": "module" }' });
    for (const name of ["examples/shop", "playbooks", "snapref.config.ts"])
      fs.cpSync(path.join(PACKAGE_ROOT, name), path.join(shop.cwd, name), { recursive: true });
    fs.symlinkSync(path.join(PACKAGE_ROOT, "node_modules"), path.join(shop.cwd, "node_modules"), "junction");
    shop.commit();
    const options = { cwd: shop.cwd, env: { SHOP_PORT: String(await freePort()) } };
    // Each has an output folder of its own, so that no test is selected for having failed before.
    const run = async (...args: string[]) => {
      const output = project();
      return { output, ...(await snapref(["run", "--output", output, ...args], options)) };
    };
    const recording = await run("--record-impact");
    expect(recording.code, recording.text).toBe(0);

    const scripts = fs.readdirSync(path.join(shop.cwd, SCRIPTS)).filter((name) => name.endsWith(".js"));
    const all = scripts.flatMap(faultsIn);
    const [faults = []] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed: SEED, numRuns: 1 });
    const counts: { failed: number; selected: number }[] = [];
    for (const { place, edits } of faults) {
      const undo = shop.edit(edits);
      const selected = (JSON.parse((await run("--changed", "--list", "--json")).stdout) as { id: string }[]).map(
        ({ id }) => id,
      );
      const { tests } = readJson((await run()).output, "report.json") as Report;
      undo();
      const failed = tests.filter(({ status }) => status === "failed").map(({ id }) => id);
      expect(selected, place).toEqual(expect.arrayContaining(failed));
      expect(selected.length, place).toBeLessThan(tests.length);
      // A fault that fails no test proves nothing.
      if (failed.length > 0 && counts.push({ failed: failed.length, selected: selected.length }) === FAULTS) break;
    }
    expect(counts).toHaveLength(FAULTS);
    const mean = (key: "failed" | "selected") => counts.reduce((sum, each) => sum + each[key], 0) / FAULTS;
    const { planned } = readJson(recording.output, "report.json") as Report;
    console.log(`Of ${planned} tests, a fault failed ${mean("failed")} and selected ${mean("selected")} on average.`);
  },
);
