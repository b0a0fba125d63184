import path from "node:path";
import { createJiti } from "jiti";
import {
  builtFile,
  DEFAULT_LIMITS,
  escapeRegExp,
  isInside,
  isMap,
  messageOf,
  readText,
  SnaprefError,
  type SourcePosition,
} from "../../base/index.ts";
import { maskQuotedSecrets } from "../../dsl/index.ts";
import type { Config } from "./types.ts";
import { assertConfig, findKey } from "./validate.ts";

export interface ImportedConfig {
  config: Config;
  /** The config and the project's own modules that it imports. */
  files: string[];
}

/** A syntax error names its place in its message, with columns from 0; any other error does so in its stack. */
function placeOfError(thrown: unknown, file: string, source: string): SourcePosition | undefined {
  const place = new RegExp(`${escapeRegExp(path.basename(file))}:(\\d+):(\\d+)`);
  const parsing = place.exec(messageOf(thrown));
  const found = parsing ?? place.exec(thrown instanceof Error ? (thrown.stack ?? "") : "");
  if (!found) return undefined;
  const line = Number(found[1]);
  const text = source.split(/\r?\n/)[line - 1] ?? "";
  return { file, line, column: parsing ? Number(found[2]) + 1 : Math.max(0, text.search(/\S/)) + 1, source: text };
}

/** Evaluates a config afresh. "snapref" means this very package, so a config works where it is not installed. */
export async function importConfig(file: string): Promise<ImportedConfig> {
  try {
    return await evaluate(file);
  } catch (thrown) {
    throw thrown instanceof SnaprefError ? SnaprefError.fromData(maskQuotedSecrets(thrown.toData())) : thrown;
  }
}

async function evaluate(file: string): Promise<ImportedConfig> {
  const source = readText(file, DEFAULT_LIMITS);
  const jiti = createJiti(file, { alias: { snapref: builtFile("index.js") }, interopDefault: false });
  const before = new Set(Object.keys(jiti.cache));
  const isOwnModule = (name: string): boolean =>
    !before.has(name) && !name.split(path.sep).includes("node_modules") && !isInside(builtFile(""), name);
  let config: unknown;
  let imported: string[];
  try {
    const exported: unknown = await jiti.evalModule(source, { filename: file, async: true, forceTranspile: true });
    const isModule = isMap(exported) && ("default" in exported || "__esModule" in exported);
    config = isModule ? await exported.default : /\bmodule\.exports\b/.test(source) ? exported : undefined;
  } catch (thrown) {
    const position = placeOfError(thrown, file, source);
    const [reason = "", ...rest] = messageOf(thrown).split(/\s*\n\s*/);
    const elsewhere = !position && /:\d+:\d+$/.test(rest[0] ?? "") ? ` in ${rest[0]}` : "";
    throw new SnaprefError("usage", `cannot load ${path.basename(file)}: ${reason}${elsewhere}`, { position });
  } finally {
    imported = Object.keys(jiti.cache).filter(isOwnModule);
    for (const name of imported) delete jiti.cache[name];
  }
  if (config === undefined) {
    throw new SnaprefError("usage", `${path.basename(file)} has no default export`, {
      hint: "end it with `export default defineConfig({ … })`",
    });
  }
  assertConfig(config, (at) => findKey(file, source, at));
  return { config, files: [...new Set([file, ...imported])] };
}
