// HAR 1.2, as snapref, Chrome's DevTools and Playwright write it.
import { readFileSync } from "node:fs";
import path from "node:path";
import {
  fileError,
  isInside,
  isMap,
  type Limits,
  messageOf,
  readText,
  shownPath,
  SnaprefError,
} from "../../base/index.ts";
import { type WholeAnswer, isHeaderName, withoutTransport } from "../../browser/index.ts";

/** One request and its answer. */
export interface Exchange {
  method: string;
  url: URL;
  /** Undefined if the file does not say what was sent. */
  sent: string | undefined;
  answer: WholeAnswer;
  /** The test that recorded it, if snapref did. */
  test: string | undefined;
}

const SAVE_HINT = "save it from the Network panel of Chrome's DevTools, or record it with --update-baselines";

const mapIn = (value: unknown): Record<string, unknown> => (isMap(value) ? value : {});
const textIn = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** The `log` of a HAR file, with its entries as they are written. */
export function readLog(file: string, limits: Limits): Record<string, unknown> & { entries: unknown[] } {
  const refuse = (why: string, hint = SAVE_HINT): SnaprefError =>
    new SnaprefError("usage", `${shownPath(process.cwd(), file)} is not a HAR file: ${why}`, { hint });
  if (/\.zip$/i.test(file)) throw refuse("it is an archive", "unpack it, and name the .har file in it");
  const text = readText(file, limits, "maxHarBytes");
  let log: Record<string, unknown>;
  try {
    log = mapIn(mapIn(JSON.parse(text)).log);
  } catch (error) {
    // The parser's message may quote the file, and so a secret.
    const offset = /position (\d+)/.exec(messageOf(error))?.[1];
    throw refuse(`it is not JSON${offset ? ` at line ${text.slice(0, Number(offset)).split("\n").length}` : ""}`);
  }
  if (!Array.isArray(log.entries)) throw refuse("it has no list log.entries");
  return { ...log, entries: log.entries };
}

function headersOf(list: unknown): Record<string, string> {
  const headers = new Map<string, string[]>();
  for (const { name, value } of Array.isArray(list) ? list.map(mapIn) : []) {
    const key = String(name).toLowerCase();
    // HTTP/2 has headers such as `:status`, which are no headers to a page.
    if (isHeaderName(key)) headers.set(key, [...(headers.get(key) ?? []), String(value).replace(/[\r\0]/g, "")]);
  }
  return withoutTransport(Object.fromEntries([...headers].map(([name, values]) => [name, values.join("\n")])));
}

/** The requests that got an answer, in order. `checkPath` authorises each file that holds a body. */
export function readHar(file: string, limits: Limits, checkPath: (file: string) => string): Exchange[] {
  const folder = path.dirname(file);
  return readLog(file, limits).entries.flatMap((entry, index): Exchange[] => {
    const refuse = (why: string): SnaprefError =>
      new SnaprefError("usage", `entry ${index + 1} of ${shownPath(process.cwd(), file)} ${why}`, { hint: SAVE_HINT });
    /** Playwright may keep a body in a file beside the HAR. */
    const bodyOf = ({ text, encoding, _file: name }: Record<string, unknown>): Buffer | undefined => {
      if (typeof name !== "string")
        return typeof text === "string" ? Buffer.from(text, encoding === "base64" ? "base64" : "utf8") : undefined;
      const beside = path.resolve(folder, name);
      if (!isInside(folder, beside)) throw refuse("names a file outside its own folder");
      try {
        return readFileSync(checkPath(beside));
      } catch (error) {
        throw fileError("read", beside, error);
      }
    };
    const { request, response, _test: test } = mapIn(entry);
    const [{ method, url, postData }, { status, headers, content }] = [mapIn(request), mapIn(response)];
    if (typeof method !== "string" || typeof url !== "string") throw refuse("has no request with a method and a url");
    if (!Number.isInteger(Number(status ?? Number.NaN))) throw refuse("has no response with a status");
    const [code, body, type] = [Number(status), bodyOf(mapIn(content)), textIn(mapIn(content).mimeType)];
    // Those that failed, and sockets, have no answer to replay. Nor has one whose body was not saved.
    const lacksBody = !body && (code === 304 || (code === 200 && method !== "HEAD" && Number(mapIn(content).size) > 0));
    if (code < 200 || code > 599 || lacksBody || !URL.canParse(url)) return [];
    const answer = {
      // The browser that saved it had the body in its cache.
      status: code === 304 ? 200 : code,
      headers: { ...(type && type !== "x-unknown" && { "content-type": type }), ...headersOf(headers) },
      body: body ?? Buffer.alloc(0),
    };
    // A body that was saved as text has been decoded, whatever its header says.
    if (typeof mapIn(content).text === "string" && !mapIn(content).encoding && answer.headers["content-type"])
      answer.headers["content-type"] = answer.headers["content-type"].replace(/charset=[^;]+/i, "charset=utf-8");
    const sent = bodyOf(mapIn(postData))?.toString() || undefined;
    return [{ method: method.toUpperCase(), url: new URL(url), sent, answer, test: textIn(test) }];
  });
}
