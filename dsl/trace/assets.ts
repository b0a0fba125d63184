// The pictures, fonts and style sheets that pages were drawn with, taken from what the browser had loaded.
import { isUtf8 } from "node:buffer";
import { lookup } from "mrmime";
import { type Answer, answerHeader, type LoggedRequest } from "../../browser/index.ts";
import type { Contents } from "./contents.ts";
import { CONTENT_SCHEME, type ContentId } from "./format.ts";
import type { TraceSecrets } from "./secrets.ts";

const DEEPEST_IMPORT = 8;
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const URL_TOKEN = String.raw`url\(\s*(?:${STRING}|(?:[^\s"'()\\]|\\.)*)\s*\)`;
/** Comments, strings and `@namespace` are matched only so that what looks like an address in them is passed over. */
const REFERENCES = new RegExp(
  String.raw`/\*[^]*?(?:\*/|$)|\\.|${STRING}|@namespace[^;]*|@import\s*(${URL_TOKEN}|${STRING})([^;]*);?|(${URL_TOKEN})`,
  "gi",
);
const IMPORT_CONDITIONS = /^\s*(?:(layer)(?:\(([^)]*)\))?)?\s*(?:supports(\((?:[^()]|\([^()]*\))*\)))?\s*([^]*)$/i;

function addressIn(token: string): string {
  const inner = token.replace(/^url\(\s*|\s*\)$/gi, "").replace(/^(["'])([^]*)\1$/, "$2");
  return inner.replace(/\\(?:([\da-f]{1,5})\s?|(.))/gi, (_, code?: string, character?: string) =>
    code ? String.fromCodePoint(Number.parseInt(code, 16)) : (character ?? ""),
  );
}

function underConditions(css: string, conditions: string): string {
  const [, layer, layerName = "", supports, media] = IMPORT_CONDITIONS.exec(conditions) ?? [];
  const rules = [layer && `@layer ${layerName}`, supports && `@supports ${supports}`, media && `@media ${media}`];
  return rules.reduce<string>((inner, rule) => (rule ? `${rule} {\n${inner}\n}` : inner), css);
}

const withoutFragment = (url: string): string => url.replace(/#[^]*/, "");

export class Assets {
  /** How many were left out because a secret is in their bytes. */
  withheld = 0;
  readonly #byUrl = new Map<string, { request: LoggedRequest; bytes: Buffer }[]>();
  readonly #stored = new Map<Buffer, ContentId | undefined>();
  readonly #contents: Contents;
  readonly #secrets: TraceSecrets;

  constructor(
    requests: LoggedRequest[],
    answers: Map<LoggedRequest, Answer>,
    contents: Contents,
    secrets: TraceSecrets,
  ) {
    this.#contents = contents;
    this.#secrets = secrets;
    // A page knows a file by the address that it asked for, which is the first hop of a redirect.
    const hops = new Map<string, string[]>();
    for (const request of requests) {
      hops.set(request.id, [...(hops.get(request.id) ?? []), withoutFragment(request.url)]);
      const bytes = answers.get(request)?.bytes;
      for (const url of bytes ? (hops.get(request.id) ?? []) : [])
        if (bytes) this.#byUrl.set(url, [...(this.#byUrl.get(url) ?? []), { request, bytes }]);
    }
  }

  /** A content with the data URL of what `url` gave at `time`. */
  dataUrl(url: string, time: number): ContentId | undefined {
    if (url.startsWith("data:")) return this.#contents.text(this.#secrets.text(url));
    const found = this.#find(url, time);
    if (!found) return undefined;
    if (!this.#stored.has(found.bytes)) this.#stored.set(found.bytes, this.#store(found.request, found.bytes));
    return this.#stored.get(found.bytes);
  }

  /** The sheet at `url`, as `css` gives it. */
  sheet(url: string, time: number, depth = 0): string | undefined {
    const found = depth > DEEPEST_IMPORT ? undefined : this.#find(url, time);
    return found && this.css(new TextDecoder().decode(found.bytes), found.request.url, time, depth);
  }

  /** Styles that need no network: imports are put in, and addresses name contents. They are not yet masked. */
  css(css: string, base: string, time: number, depth = 0): string {
    if (!/url\(|@import/i.test(css)) return css;
    const resolve = (token: string): string => URL.parse(addressIn(token), base)?.href ?? "";
    return css.replace(REFERENCES, (whole: string, imported?: string, conditions?: string, token?: string) => {
      if (imported) return underConditions(this.sheet(resolve(imported), time, depth + 1) ?? "", conditions ?? "");
      if (!token || addressIn(token).startsWith("#")) return whole;
      const url = resolve(token);
      const id = this.dataUrl(url, time);
      const fragment = url.startsWith("data:") ? "" : (/#[\w-]+$/.exec(url)?.[0] ?? "");
      return id === undefined ? 'url("data:,")' : `url("${CONTENT_SCHEME}${id}${fragment}")`;
    });
  }

  #find(url: string, time: number): { request: LoggedRequest; bytes: Buffer } | undefined {
    const versions = this.#byUrl.get(withoutFragment(url));
    return versions?.findLast(({ request }) => (request.finishedAt ?? 0) <= time) ?? versions?.[0];
  }

  #store(request: LoggedRequest, bytes: Buffer): ContentId | undefined {
    const stated = /^[\w.+-]+\/[\w.+-]+/.exec(answerHeader(request, "content-type") ?? "")?.[0];
    const type = this.#secrets.text(stated ?? lookup(request.url.replace(/[?#][^]*/, "")) ?? "");
    const isText = isUtf8(bytes);
    if (!isText && this.#secrets.areIn(bytes)) {
      this.withheld++;
      return undefined;
    }
    const masked = isText ? Buffer.from(this.#secrets.text(bytes.toString())) : bytes;
    return this.#contents.text(`data:${type};base64,${masked.toString("base64")}`);
  }
}
