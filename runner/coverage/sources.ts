// Finds what a script was made from: through its source map if it has one, and on this disk if the files are here.
import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { addTo, decodeText, isInside, isMap, messageOf } from "../../base/index.ts";
import { type Project, servedPath, type WebServer } from "../../project/index.ts";
import { relativeName } from "../plan/suite.ts";
import type { RawScript } from "./raw.ts";

const FETCH_TIMEOUT_MS = 30_000;
export const CODE_EXTENSIONS = ["js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "vue", "svelte"];

export interface Source {
  /** From the project's folder when the file is there; otherwise the path of its URL. */
  name: string;
  text: string;
}

export interface ScriptSources {
  /** Absent when the script is its own source. */
  map?: Record<string, unknown>;
  /** In the map's order. Undefined where a source's text cannot be had. */
  sources: (Source | undefined)[];
  warning?: string;
}

export interface Places {
  /** The project's folder. */
  folder: string;
  servers: WebServer[];
  /** The project's code, by the last part of its path. */
  codeFiles: Map<string, string[]>;
}

export function placesOf({ folder, output }: Project, servers: WebServer[]): Places {
  const codeFiles = new Map<string, string[]>();
  const found = globSync(`**/*.{${CODE_EXTENSIONS.join()}}`, {
    cwd: folder,
    ignore: ["**/node_modules", "**/coverage/sources"],
    followSymbolicLinks: false,
  });
  for (const file of found.sort().map((name) => path.join(folder, name))) {
    if (!isInside(output, file)) addTo(codeFiles, path.basename(file), file);
  }
  return { folder, servers, codeFiles };
}

/** As a browser reads it: without a byte order mark. */
export function textIfAny(file: string): string | undefined {
  try {
    return decodeText(readFileSync(file));
  } catch {
    return undefined;
  }
}

export function namesIn(url: string): string[] {
  const written = url.replace(/^[\w+.-]+:\/\/[^/]*/, "").replace(/[?#].*/s, "");
  const decoded = written.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
  return decoded.split(/[/\\]/).filter((name) => !["", ".", ".."].includes(name));
}

/** The files that a URL may stand for, likeliest first. None is outside the project or a served folder. */
function candidatesFor(url: string, { folder, servers, codeFiles }: Places): string[] {
  const names = namesIn(url);
  const site = servers.find((server) => url.replace("//localhost:", "//127.0.0.1:").startsWith(server.url))?.folder;
  const whole = path.join(path.sep, ...names);
  const tails = (codeFiles.get(names.at(-1) ?? "") ?? []).filter((file) => file.endsWith(whole));
  const served = site && servedPath(site, new URL(url).pathname);
  const direct = url.startsWith("file:///") ? [fileURLToPath(url)] : [];
  return [...(served ? [served] : []), ...[...direct, ...tails].filter((file) => isInside(folder, file))];
}

/** A file on disk counts if it has the very text that ran or, when the map gave none to compare, if it is code. */
function locate(url: string, text: string | undefined, places: Places, likely: string[] = []): Source | undefined {
  const namesakes = text === undefined ? [] : (places.codeFiles.get(namesIn(url).at(-1) ?? "") ?? []);
  for (const file of [...likely, ...candidatesFor(url, places), ...namesakes]) {
    const found = textIfAny(file);
    const isIt = text === undefined ? CODE_EXTENSIONS.includes(path.extname(file).slice(1)) : found === text;
    if (found !== undefined && isIt) return { name: relativeName(places.folder, file), text: found };
  }
  return text === undefined ? undefined : { name: namesIn(url).join("/") || "index.js", text };
}

export async function fetchMap(
  url: URL,
  script: URL | undefined,
): Promise<Record<string, unknown> & { sources: unknown[] }> {
  if (url.protocol !== "data:" && url.origin !== script?.origin) throw new Error("it is on another origin");
  const response = await fetch(url, { signal: AbortSignal.timeout(FETCH_TIMEOUT_MS), redirect: "error" });
  if (!response.ok) throw new Error(`status ${response.status}`);
  const map: unknown = JSON.parse((await response.text()).replace(/^\)\]\}'.*/, ""));
  if (isMap(map) && Array.isArray(map.sources) && typeof map.mappings === "string")
    return { ...map, sources: map.sources };
  throw new Error("it is not a plain source map");
}

export async function sourcesOf({ url, source, sourceMapUrl }: RawScript, places: Places): Promise<ScriptSources> {
  const own = locate(url, source, places);
  if (!sourceMapUrl) return { sources: [own] };
  try {
    const scriptUrl = URL.canParse(url) ? new URL(url) : undefined;
    const mapUrl = new URL(sourceMapUrl, scriptUrl);
    const map = await fetchMap(mapUrl, scriptUrl);
    const texts: unknown[] = Array.isArray(map.sourcesContent) ? map.sourcesContent : [];
    const root = typeof map.sourceRoot === "string" && map.sourceRoot ? map.sourceRoot.replace(/\/?$/, "/") : "";
    const base = mapUrl.protocol === "data:" ? url : mapUrl.href;
    const sources = map.sources.map((entry, index) => {
      const [name, text] = [root + String(entry), texts[index]];
      // A URL cannot climb above its site, but `../src/app.ts` beside a served folder does.
      const beside = path.resolve(places.folder, path.dirname(own?.name ?? "."), name);
      const likely = isInside(places.folder, beside) ? [beside] : [];
      const sourceUrl = URL.canParse(name, base) ? new URL(name, base).href : name;
      return locate(sourceUrl, typeof text === "string" ? text : undefined, places, likely);
    });
    return sources.some(Boolean) ? { map, sources } : { sources: [own] };
  } catch (error) {
    return { sources: [own], warning: `coverage could not use the source map of ${own?.name}: ${messageOf(error)}` };
  }
}
