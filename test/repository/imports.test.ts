import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";

/** What each folder may import, through that folder's `index.ts`. `schemas/` is data, which all may read. */
const ALLOWED: Record<string, string> = {
  base: "",
  starlark: "",
  browser: "base",
  dsl: "base starlark browser",
  packs: "base browser dsl",
  skills: "base browser dsl",
  reporters: "base browser dsl",
  project: "base browser dsl packs skills reporters",
  sessions: "base browser dsl project",
  runner: "base browser dsl reporters project sessions",
  sdk: "base browser dsl reporters project sessions",
  agent: "base browser dsl packs reporters project sessions runner",
  ui: "base browser dsl reporters project sessions runner",
  cli: "base browser dsl packs skills reporters project sessions runner sdk agent ui",
};

/** Code for a page is type-checked without Node's types, so it takes these by their own names. */
const FOR_INJECTED_CODE = ["base/groups.ts", "base/text.ts", "base/secrets/names.ts"];

/** The page of `snapref ui` is built from the report's. Code for Node cannot load that, so it has an entry of its own. */
const SHARED_COMPONENTS = "reporters/html/page/index.ts";

function importsOf(file: string, source: string) {
  const found = source.matchAll(/^(?:import|export)( type)?\b[^;"]*"(\.\.?\/[^"]*)"|\bimport\(\s*"(\.\.?\/[^"]*)"/gm);
  return [...found].map(([, typesOnly, eager, lazy]) => ({
    target: path.posix.join(path.posix.dirname(file), eager ?? lazy!),
    loadsWithIt: !typesOnly && !lazy,
  }));
}

function forbiddenImports(file: string, source: string) {
  const from = file.split("/")[0]!;
  const entries = ALLOWED[from]!.split(" ").map((folder) => `${folder}/index.ts`);
  if (file.startsWith("ui/page/")) entries.push(SHARED_COMPONENTS);
  const allowed = file.startsWith("browser/injected/") ? FOR_INJECTED_CODE : entries;
  return importsOf(file, source)
    .map(({ target }) => target)
    .filter((target) => target === `${from}/index.ts` || ![from, "schemas"].includes(target.split("/")[0]!))
    .filter((target) => !allowed.includes(target));
}

function circlesIn(sources: Map<string, string>) {
  const [done, circles] = [new Set<string>(), [] as string[]];
  function visit(file: string, trail: string[]) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    if (trail.includes(file) || done.has(file)) return;
    for (const { target, loadsWithIt } of importsOf(file, sources.get(file) ?? ""))
      if (loadsWithIt) visit(target, [...trail, file]);
    done.add(file);
  }
  for (const file of sources.keys()) visit(file, []);
  return circles;
}

const sources = new Map(
  globSync(`{${Object.keys(ALLOWED).join()}}/**/*.{ts,tsx}`, { cwd: PACKAGE_ROOT }).map((file) => [
    file,
    fs.readFileSync(path.join(PACKAGE_ROOT, file), "utf8"),
  ]),
);

test("every folder imports only from those below it, and only through their entry files", () => {
  expect(sources.has("runner/run.ts")).toBe(true);
  const found = [...sources].flatMap(([file, source]) =>
    forbiddenImports(file, source).map((target) => `${file} imports ${target}`),
  );
  expect(found).toEqual([]);
});

test("no file needs itself in order to load", () => {
  expect(circlesIn(sources)).toEqual([]);
});

test("static, type-only, dynamic, re-exporting and deep imports are all seen", () => {
  const source = [
    'import type { A } from "../../cli/index.ts";',
    'export * from "../../index.ts";',
    'import "../../dsl/index.ts";',
    'const c = await import("../../runner/index.ts");',
    'import {\n  deep,\n} from "../../base/text.ts";',
    'import { own } from "../index.ts";',
    'import { d } from "../../base/index.ts";',
    'import { e } from "../e.ts";',
  ];
  const forbidden = ["cli/index.ts", "index.ts", "dsl/index.ts", "runner/index.ts", "base/text.ts", "browser/index.ts"];
  expect(forbiddenImports("browser/cdp/x.ts", source.join("\n"))).toEqual(forbidden);
});

test("a circle is seen, unless a type or a lazy import closes it", () => {
  const closedBy = (line: string) =>
    circlesIn(
      new Map([
        ["a.ts", 'import { b } from "./b.ts";'],
        ["b.ts", line],
      ]),
    );
  expect(closedBy('export { a } from "./a.ts";')).toEqual(["a.ts > b.ts > a.ts"]);
  expect([closedBy('import type { A } from "./a.ts";'), closedBy('await import("./a.ts");')]).toEqual([[], []]);
});
