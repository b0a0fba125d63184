import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";

/** What each folder may import besides itself. `schemas/` is data, which all may read. */
const ALLOWED: Record<string, string[]> = {
  base: [],
  starlark: [],
  browser: ["base"],
  dsl: ["base", "starlark", "browser"],
  reporters: ["base", "dsl"],
  sessions: ["base", "browser", "dsl"],
  runner: ["base", "starlark", "browser", "dsl", "reporters", "sessions"],
  agent: ["base", "starlark", "browser", "dsl", "reporters", "sessions", "runner"],
  cli: ["base", "starlark", "browser", "dsl", "reporters", "sessions", "runner", "agent"],
};

/** Plain data that results are made of, so reporters need its types. */
const SHARED_WITH_REPORTERS = "browser/evidence/evidence.ts";

function forbiddenImports(file: string, source: string) {
  const from = file.split("/")[0]!;
  return [...source.matchAll(/\b(?:from|import|require)\s*\(?\s*"(\.\.?\/[^"]*)"/g)]
    .map(([, specifier]) => path.posix.join(path.posix.dirname(file), specifier!))
    .filter((target) => !(from === "reporters" && target === SHARED_WITH_REPORTERS))
    .filter((target) => ![from, "schemas", ...ALLOWED[from]!].includes(target.split("/")[0]!))
    .map((target) => `${file} imports ${target}`);
}

test("every folder imports only from those below it", () => {
  const files = globSync(`{${Object.keys(ALLOWED).join()}}/**/*.ts`, { cwd: PACKAGE_ROOT });
  expect(files).toContain("runner/run.ts");
  const found = files.flatMap((file) => forbiddenImports(file, fs.readFileSync(path.join(PACKAGE_ROOT, file), "utf8")));
  expect(found).toEqual([]);
});

test("static, type-only, dynamic and re-exporting imports are all seen", () => {
  const source = `import type { A } from "../../cli/a.ts"; export * from "../../index.ts"; import "../../dsl/b.ts";
    await import("../../runner/c.ts"); import { d } from "../../base/d.ts"; import { e } from "../e.ts";`;
  expect(forbiddenImports("browser/cdp/x.ts", source).map((line) => line.split(" ").at(-1))).toEqual([
    "cli/a.ts",
    "index.ts",
    "dsl/b.ts",
    "runner/c.ts",
  ]);
});
