import path from "node:path";
import { type Limits, readText } from "../../base/index.ts";
import { countYamlItems, itemCheck, type ListLimit } from "./long-lists.ts";
import { parseJson } from "./parse-json.ts";
import { parseYaml } from "./parse-yaml.ts";
import { SourceFile } from "./source-file.ts";
import { refuseWrongShape } from "./wrong-shape.ts";

export interface DataFile {
  source: SourceFile;
  /** Holds Literals: pass it through `asWritten`, `asJson` or `coerce`. */
  data: unknown;
}

export function extensionOf(file: string): string {
  return path.extname(file).toLowerCase();
}

/** Reads a `.json` file as JSON and any other as YAML, within the limits. `listLimit` says that it holds rows or steps. */
export function readDataFile(file: string, limits: Limits, listLimit?: ListLimit): DataFile {
  const source = new SourceFile(file, readText(file, limits));
  if (listLimit) refuseWrongShape(source, listLimit);
  const checkItem = itemCheck(source, limits, listLimit ?? "maxSteps");
  if (extensionOf(file) === ".json") return { source, data: parseJson(source, limits, checkItem) };
  countYamlItems(source.text, checkItem);
  return { source, data: parseYaml(source, limits) };
}
