import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import picomatch from "picomatch";
import { listOf, writeWhole } from "../../base/index.ts";
import type { CoverageOptions } from "../../project/index.ts";
import { c8Report } from "./c8.ts";
import { countsFolder, type RawScript, recordOf, scriptFile, scriptsFolder } from "./raw.ts";
import type { CoveredFile } from "./report.ts";
import { type Places, type Source, sourcesOf } from "./sources.ts";

/** Packages, and what bundlers add of their own. */
const NEVER_REPORTED = ["**/node_modules/**", "webpack/**", "@*/**", "**/*.{css,scss,less,json,svg}"];

function filterFor({ include, exclude }: CoverageOptions): (name: string) => boolean {
  const matcher = (globs: string[]): ((name: string) => boolean) =>
    picomatch(
      globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, "")}/**`]),
      { dot: true },
    );
  const [isIncluded, isExcluded] = [matcher(listOf(include)), matcher([...NEVER_REPORTED, ...listOf(exclude)])];
  return (name) => (include === undefined || isIncluded(name)) && !isExcluded(name);
}

/** Turns a raw folder's V8 counts into line, branch and function counts for each source file. */
export async function convertCoverage(
  raw: string,
  places: Places,
  options: CoverageOptions,
): Promise<{ files: CoveredFile[]; warnings: string[] }> {
  const records = existsSync(scriptsFolder(raw)) ? readdirSync(scriptsFolder(raw)) : [];
  const scripts = records
    .map((name) => scriptFile(raw, name.split(".")[0] ?? ""))
    .filter((file) => existsSync(recordOf(file)));
  const sourceAt = new Map<string, Source | undefined>();
  const maps: Record<string, { data: object }> = {};
  const warnings: string[] = [];
  for (const file of scripts) {
    const script = JSON.parse(readFileSync(recordOf(file), "utf8")) as RawScript;
    const { map, sources, warning } = await sourcesOf(script, places);
    if (warning) warnings.push(warning);
    // c8 would follow the comment to a file that is not there. The text keeps its length, so offsets hold.
    writeWhole(file, script.source.replaceAll("sourceMappingURL", "sourceMappingOff"));
    // c8 knows each source by a made-up path, so that no name from a page reaches the file system.
    const paths = map ? sources.map((_, index) => `${file}.${index}.js`) : [file];
    paths.forEach((place, index) => sourceAt.set(place, sources[index]));
    const renamed = { sourceRoot: "", sources: paths.map((place) => pathToFileURL(place).href) };
    const sourcesContent = sources.map((source) => source?.text ?? "\n");
    if (map) maps[pathToFileURL(file).href] = { data: { ...map, ...renamed, sourcesContent } };
  }
  writeWhole(path.join(countsFolder(raw), "maps.json"), JSON.stringify({ result: [], "source-map-cache": maps }));

  const report = await c8Report({ reporter: [], tempDirectory: countsFolder(raw), mergeAsync: true });
  const isWanted = filterFor(options);
  const files = Object.entries((await report.getCoverageMapFromAllCoverageFiles()).toJSON()).flatMap(
    ([place, counts]) => {
      const source = sourceAt.get(place);
      // Through JSON, as istanbul keeps a file's data behind getters.
      return source && isWanted(source.name)
        ? [{ ...source, counts: JSON.parse(JSON.stringify(counts)) as object }]
        : [];
    },
  );
  return { files, warnings };
}
