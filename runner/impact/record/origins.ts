// Which of the repository's files a script was made from. Only equal text counts as proof.
import { withPlainLineEnds } from "../../../base/index.ts";
import type { RawScript } from "../../coverage/raw.ts";
import { fetchMap, namesIn } from "../../coverage/sources.ts";
import { type CodeFiles, isCode } from "../code/files.ts";

const PACKAGE = /(^|\/)(node_modules|\.yarn)\//;
/** What a bundler or its dev server adds, as a script or as a source in a map. */
const BUNDLERS_SCRIPT =
  /(^|\/)(@vite\/|@id\/|@react-refresh$|(rolldown-runtime|preload-helper|modulepreload-polyfill)(-[\w-]{8})?\.js$)/;
const BUNDLERS_SOURCE = /(^|\/)((webpack|rolldown|vite|@oxc-project[^/]*)\/|__vite|\0)/;
/** A dev server wraps these in scripts. They are no source files, so a change in one is judged as any other file's. */
const ASSET =
  /\.(html|css|s[ac]ss|less|styl|json|ya?ml|md|txt|csv|svg|png|jpe?g|gif|webp|avif|ico|mp[34]|webm|pdf|woff2?|[ot]tf)$/;

export interface Origin {
  /** More than one when files have the same name and the same text. */
  names: string[];
  /** As the script's positions count it. */
  text: string;
}

export interface Origins {
  /** Absent when the script is its own source. */
  map?: Record<string, unknown>;
  /** In the map's order. */
  sources: (Origin | undefined)[];
  /** Some of its code may come from any file. */
  isOpaque?: boolean;
  /** A file that it was built from, and which has changed since. */
  stale?: string;
}

function originOf(url: string, text: string, files: CodeFiles): Origin | undefined {
  const plain = withPlainLineEnds(text.replace(/^\ufeff/, ""));
  const namesakes = files.endingIn(namesIn(url).at(-1) ?? "");
  const names = namesakes.filter((name) => withPlainLineEnds(files.text(name) ?? "") === plain);
  return names.length > 0 ? { names, text } : undefined;
}

/** `isIgnored` is asked about the paths of scripts and sources that no file explains. */
export async function originsOf(
  script: RawScript,
  files: CodeFiles,
  isIgnored: (name: string) => boolean,
): Promise<Origins> {
  const pathOf = (url: string): string => namesIn(url).join("/");
  const isOthers = (url: string): boolean =>
    [BUNDLERS_SCRIPT, ASSET].some((kind) => kind.test(pathOf(url))) || isIgnored(pathOf(url));
  if (PACKAGE.test(pathOf(script.url))) return { sources: [] };
  const own = originOf(script.url, script.source, files);
  const url = URL.canParse(script.url) ? new URL(script.url) : undefined;
  const { sourceMapUrl = "" } = script;
  const hasMap = sourceMapUrl !== "" && URL.canParse(sourceMapUrl, url?.href);
  const map = hasMap ? await fetchMap(new URL(sourceMapUrl, url), url).catch(() => undefined) : undefined;
  if (!map) return { sources: [own], isOpaque: !own && !isOthers(script.url) };

  const texts: unknown[] = Array.isArray(map.sourcesContent) ? map.sourcesContent : [];
  const origins: Origins = { map, sources: [] };
  map.sources.forEach((entry, index) => {
    const [name, text] = [String(entry), texts[index]];
    const isPackage = PACKAGE.test(name);
    const origin = isPackage || typeof text !== "string" ? undefined : originOf(name, text, files);
    origins.sources.push(origin);
    if (origin || isPackage || !isCode(pathOf(name))) return;
    if (BUNDLERS_SOURCE.test(pathOf(name)) || isOthers(name) || isOthers(script.url)) return;
    origins.isOpaque = true;
    // A part of a component's file, as in `App.vue?type=style`, never has the text of the whole.
    if (typeof text === "string" && !name.includes("?")) origins.stale ??= files.endingIn(pathOf(name))[0];
  });
  return origins;
}
