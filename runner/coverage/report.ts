import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { hashOf, isMap, safeFileName, SnaprefError, writeWhole } from "../../base/index.ts";
import type { Project } from "../../project/index.ts";
import { printable, withoutCiCommands } from "../../reporters/index.ts";
import { c8Report } from "./c8.ts";
import { rawFolder } from "./raw.ts";
import { textIfAny, type Source } from "./sources.ts";

const HEADER = { format: "snapref.coverage", version: 1 };
const DATA_FILE = "coverage.json";
const TABLE_FILE = "coverage.txt";

export interface CoveredFile extends Source {
  /** In istanbul's format. */
  counts: object;
}

function isCoveredFile(value: unknown): value is CoveredFile {
  return isMap(value) && typeof value.name === "string" && typeof value.text === "string" && isMap(value.counts);
}

/** The coverage that a run left in its output folder, if it was measured. */
export function readCoverage(output: string): CoveredFile[] | undefined {
  const file = path.join(output, "coverage", DATA_FILE);
  if (!existsSync(file)) return undefined;
  try {
    const data: unknown = JSON.parse(readFileSync(file, "utf8"));
    const isKnown = isMap(data) && data.format === HEADER.format && data.version === HEADER.version;
    if (isKnown && Array.isArray(data.files) && data.files.every(isCoveredFile)) return data.files;
  } catch {
    // Reported below, like any other damage.
  }
  throw new SnaprefError("usage", `${file} is damaged, or was written by another version of snapref`);
}

/** Reports need each source as a file: the project's own if it is there unchanged, or else a copy. */
function placeSource({ name, text }: Source, folder: string, project: Project): string {
  const own = path.resolve(project.folder, name);
  if (textIfAny(own) === text) return own;
  const copy = path.join(folder, "sources", ...name.split("/").map((part) => safeFileName(part)));
  const place = [undefined, text].includes(textIfAny(copy)) ? copy : `${copy}.${hashOf(text).slice(0, 8)}.js`;
  writeWhole(place, text);
  return place;
}

/** Writes lcov.info, an HTML report and the data that `merge` reads into `folder`, and prints the table. */
export async function writeCoverage(files: CoveredFile[], folder: string, project: Project): Promise<void> {
  const raw = rawFolder(folder);
  rmSync(raw, { recursive: true, force: true });
  writeWhole(path.join(folder, DATA_FILE), JSON.stringify({ ...HEADER, files }));
  const report = await c8Report({
    reporter: ["lcovonly", "html", "text"],
    reporterOptions: { lcovonly: { projectRoot: project.folder }, text: { file: TABLE_FILE, maxCols: 100 } },
    reportsDirectory: folder,
    tempDirectory: raw,
    mergeAsync: false,
  });
  const map = await report.getCoverageMapFromAllCoverageFiles();
  for (const file of files) {
    const place = placeSource(file, folder, project);
    map.merge({ [place]: { ...file.counts, path: place } });
  }
  await report.run();
  rmSync(raw, { recursive: true, force: true });
  const table = readFileSync(path.join(folder, TABLE_FILE), "utf8").split(/\r?\n/);
  if (files.length > 0 && !project.given.quiet)
    process.stdout.write(withoutCiCommands(`\n${table.map((line) => printable(line)).join("\n")}`));
}
