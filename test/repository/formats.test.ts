import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";

const read = (file: string) => fs.readFileSync(path.join(PACKAGE_ROOT, file), "utf8");

test("docs/versioning.md names every format that the code does", () => {
  const code = globSync("*/**/*.ts", { cwd: PACKAGE_ROOT, ignore: ["node_modules", "dist", "test"] })
    .map(read)
    .join("\n");
  const named = [...code.matchAll(/"(snapref\.[a-z.-]+\.v\d+)"/g)].map(([, name]) => `\`${name}\``);
  const numbered = [...code.matchAll(/format: "(snapref\.[a-z-]+)", version: (\d+)/g)].map(
    ([, name, version]) => `\`${name}\`, version ${version}`,
  );
  expect([named, numbered].map((formats) => formats.length > 2)).toEqual([true, true]);
  expect([...named, ...numbered].filter((format) => !read("docs/versioning.md").includes(format))).toEqual([]);
});
