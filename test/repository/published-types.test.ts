import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";

test("the published types import no package that is bundled, since users do not have it", () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "snapref-types-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const compiler = path.join(PACKAGE_ROOT, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [compiler, "-p", "tsconfig.types.json", "--outDir", folder], { cwd: PACKAGE_ROOT });

  const files = new Set([path.join(folder, "index.d.ts")]);
  const packages = new Set<string>();
  for (const file of files) {
    for (const [, name = ""] of fs.readFileSync(file, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)) {
      if (name.startsWith(".")) files.add(path.resolve(path.dirname(file), name.replace(/\.[jt]s$/, ".d.ts")));
      else if (!name.startsWith("node:")) packages.add(name.split("/", name.startsWith("@") ? 2 : 1).join("/"));
    }
  }

  const { dependencies } = JSON.parse(fs.readFileSync(path.join(PACKAGE_ROOT, "package.json"), "utf8"));
  expect(files).toContain(path.join(folder, "runner/index.d.ts"));
  expect([...packages].filter((name) => !(name in dependencies))).toEqual([]);
}, 120_000);
