import path from "node:path";
import type { Limits } from "../../base/limits.ts";
import { parseJson } from "./parse-json.ts";
import { parseYaml } from "./parse-yaml.ts";
import { readText } from "../../base/files/read-text.ts";
import { SourceFile } from "./source-file.ts";

export interface DataFile {
  source: SourceFile;
  /** Holds Literals: pass it through `asWritten`, `asJson` or `coerce`. */
  data: unknown;
}

export function extensionOf(file: string): string {
  return path.extname(file).toLowerCase();
}

/** Reads a `.json` file as JSON and any other as YAML, within the limits. */
export function readDataFile(file: string, limits: Limits): DataFile {
  const source = new SourceFile(file, readText(file, limits));
  return { source, data: (extensionOf(file) === ".json" ? parseJson : parseYaml)(source, limits) };
}
