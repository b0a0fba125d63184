import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { buildReport, jsonReporter } from "../../reporters/json.ts";
import { OutputFolder } from "../../reporters/output-folder.ts";
import { readReport } from "../../reporters/read-report.ts";
import { project, writeFiles } from "../support/cli.ts";
import { attempt, result, step } from "./results.ts";

const MANIFEST = "snapref-manifest.jsonl";
const listing = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => !name.endsWith(MANIFEST))
    .sort();
const shot = (file) => step({ screenshot: { path: file, mode: "viewport", width: 1, height: 1 } });

test("a run that never ended is cleaned up, and the user's files stay", () => {
  const folder = project({ "mine.txt": "", "receipts/mine.json": "" });
  const output = OutputFolder.open(folder);
  output.writeReceipt({ file: "p/a.yaml" }, {});
  writeFiles(output.artifactFolder({ file: "p/a.yaml" }, 2), { "failure.png": "" });
  writeFiles(folder, { "shots/home.png": "", "p/_baselines/home.png": "", "receipts/.snapref-0a1b.tmp": "" });
  output.recordFilesOf(
    result([
      attempt([shot("shots/home.png"), step({ attachments: [{ role: "expected", path: "p/_baselines/home.png" }] })]),
    ]),
  );
  fs.appendFileSync(path.join(folder, MANIFEST), '"mine.t');

  OutputFolder.open(folder);
  expect(listing(folder)).toEqual([
    "mine.txt",
    "p",
    "p/_baselines",
    "p/_baselines/home.png",
    "receipts",
    "receipts/mine.json",
  ]);
});

test("a manifest cannot remove anything outside its folder, nor the folder itself", () => {
  const names = ["../keep/a", "link/a", "./", "../out/", "link/"];
  const root = project({ "keep/a": "", "out/mine.txt": "" });
  fs.symlinkSync(path.join(root, "keep"), path.join(root, "out/link"), "junction");
  writeFiles(root, {
    [`out/${MANIFEST}`]: [{ version: 1 }, ...names, path.join(root, "keep/a")]
      .map((line) => JSON.stringify(line))
      .join("\n"),
  });
  OutputFolder.open(path.join(root, "out"));
  expect(listing(root)).toEqual(["keep", "keep/a", "out", "out/mine.txt"]);
});

test("a folder written by a newer version is left alone", () => {
  const folder = project({ [MANIFEST]: '{"version":2}\n"a"\n', a: "" });
  expect(() => OutputFolder.open(folder)).toThrow("written by a newer snapref");
  expect(listing(folder)).toEqual(["a"]);
});

test("someone else's report.json is refused, and ours from a cache is not", () => {
  expect(() => jsonReporter(OutputFolder.open(project({ "report.json": '{"mine":1}' })))).toThrow(
    "snapref did not write it",
  );
  expect(() =>
    jsonReporter(OutputFolder.open(project({ "report.json": '{"format":"snapref.report"}' }))),
  ).not.toThrow();
});

test("tests get distinct file names, even on a file system that ignores case", () => {
  const output = OutputFolder.open(project());
  const files = ["a/x.yaml", "b/x.yaml", "a/X.yaml", "a/x.json", "../x.yaml", `${"茶".repeat(200)}.yaml`];
  const keys = files.flatMap((file) => [{ file }, { file, row: 0 }, { file, repeat: 1 }, { file, row: 0, repeat: 1 }]);
  const names = keys.map((key) => output.writeReceipt(key, {}));
  expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(keys.length);
  expect(fs.readdirSync(path.join(output.path, "receipts"))).toHaveLength(keys.length);
});

test("a shard's files are copied, except those missing or outside it", () => {
  const root = project({ "shard/receipts/a.json": "{}", "shard/a.png": "png", "private.png": "" });
  const copied = result([attempt(["a.png", "gone.png", "../private.png"].map(shot))], { receipt: "receipts/a.json" });
  const output = OutputFolder.open(path.join(root, "all"));
  expect(output.copyFilesOf(copied, path.join(root, "shard"))).toEqual(["gone.png", "../private.png"]);
  expect(listing(output.path)).toEqual(["a.png", "receipts", "receipts/a.json"]);
});

const run = { root: "/", started_at: "2030-01-01T00:00:00Z", planned: 2, workers: 1 };
const report = buildReport(run, { ok: true, interrupted: false, errors: [], warnings: [] }, [
  result([attempt([step()])]),
]);
const text = JSON.stringify(report);

test("a report reads back as it was written, however it was saved since", async () => {
  const folder = project({ "bom.json": `\ufeff${text}\r\n`, "wide.json": Buffer.from(`\ufeff${text}`, "utf16le") });
  await jsonReporter(OutputFolder.open(folder)).onRunEnd(report);
  expect(report.counts).toMatchObject({ passed: 1, not_run: 1 });
  for (const name of [".", "bom.json", "wide.json"]) expect(await readReport(path.join(folder, name))).toEqual(report);
});

test.each([
  [text.slice(0, 90), "is not valid JSON"],
  ["[]", "is not a snapref report"],
  [text.replace('"version":1', '"version":2'), "has version 2, and this snapref reads up to 1"],
  [text.replace('"status":"passed"', '"status":7'), "is damaged: /tests/0/status"],
])("a bad report is refused (%#)", async (content, reason) => {
  await expect(readReport(project({ "report.json": content }))).rejects.toThrow(`report.json ${reason}`);
});
