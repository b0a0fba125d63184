import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { builtFile } from "../../base/package.ts";
import { NOTICES_FILE, noticesFor } from "../../scripts/notices.ts";
import { problemsOf } from "../../scripts/release/contents.ts";
import { faultsOfRelease, releaseFiles } from "../../scripts/release/release-folder.ts";
import { readSource, writeSource } from "../../scripts/release/source.ts";
import { project, writeFiles } from "../support/cli.ts";

function released() {
  const checkout = project({ "a.ts": "a", "docs/é b.md": "b", "run.sh": "c" });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: checkout, stdio: "ignore" });
  git("init");
  git("add", ".");
  const folder = project(releaseFiles({ name: "a.tgz", bytes: Buffer.from("tar") }, readSource(checkout)));
  return { checkout, folder, git, faults: () => faultsOfRelease(folder, readSource(checkout)) };
}

test("a release is checked against every path and byte of a checkout", () => {
  const { checkout, git, faults } = released();
  writeFiles(checkout, { "untracked.txt": "" });
  expect(faults()).toEqual([]);
  writeFiles(checkout, { "docs/é b.md": "B" });
  git("mv", "a.ts", "z.ts");
  expect(faults()).toEqual(['missing: "a.ts"', 'changed: "docs/é b.md"', 'added: "z.ts"']);
});

test.runIf(process.platform !== "win32")("a file's mode counts, and reaches the build", () => {
  const { checkout, faults } = released();
  fs.chmodSync(path.join(checkout, "run.sh"), 0o700);
  expect(faults()).toEqual(['changed: "run.sh"']);
  const copy = project();
  writeSource(readSource(checkout), copy);
  expect(["a.ts", "run.sh"].map((name) => fs.statSync(path.join(copy, name)).mode & 0o777)).toEqual([0o644, 0o755]);
});

test("a changed package or digest is noticed", () => {
  const { folder, faults } = released();
  writeFiles(folder, { "a.tgz": "other" });
  fs.appendFileSync(path.join(folder, "SOURCE-DIGEST"), '100644 0 "extra"\n');
  expect(faults()).toEqual([
    "a.tgz does not match SHA256SUMS",
    "SOURCE-DIGEST does not match SHA256SUMS",
    "the digest is damaged",
  ]);
});

test("the check of a package names what is missing, stray or not installable", () => {
  const manifest = {
    bin: { a: "dist/a.js" },
    exports: { ".": { types: "./dist/a.d.ts" } },
    dependencies: { ajv: "1" },
  };
  const folder = project({ "package.json": JSON.stringify(manifest) });
  const code = `import"ajv/dist/2020.js";import{x}from"./gone.js";import fs from"node:fs";await import("vitest");`;
  writeFiles(folder, { "dist/a.js": `${code} // ${folder}` });
  const problems = problemsOf(folder, ["package.json", "LICENSE", "dist/a.js", "docs/.env"]);
  expect(problems.filter((problem) => /dist\/a|LICENSE|SECURITY|env/.test(problem))).toEqual([
    "SECURITY.md is missing",
    "dist/a.d.ts is missing",
    "docs/.env does not belong in the package",
    "dist/a.js does not start with #!/usr/bin/env node",
    "dist/a.js holds the path of the folder that it was built in",
    "dist/a.js imports ./gone.js, which is neither in the package nor a dependency",
    "dist/a.js imports vitest, which is neither in the package nor a dependency",
  ]);
});

test("the notices name what is bundled, for Node and for pages, and nothing else", () => {
  const notices = fs.readFileSync(builtFile(NOTICES_FILE), "utf8");
  const names = [...notices.matchAll(/^-{80}\n(\S+) \d/gm)].map(([, name]) => name);
  expect(names).toEqual(expect.arrayContaining(["yaml", "ws", "dom-accessibility-api"]));
  expect(names.filter((name) => ["ajv", "vitest", "esbuild"].includes(name!))).toEqual([]);
  expect(notices).toContain("Permission is hereby granted");
});

test("a bundled package with no licence file stops the build", () => {
  expect(() => noticesFor([project({ "package.json": '{"name": "bare"}' })])).toThrow("bare has no licence file");
});
