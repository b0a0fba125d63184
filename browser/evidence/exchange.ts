// A request and its answer, fit to be shown: with no headers, and with every credential masked.
import { isUtf8 } from "node:buffer";
import {
  cut,
  type Deadline,
  fieldsIn,
  isSecretName,
  jsonIn,
  learnCookies,
  learnCredentials,
  Redactor,
  withoutUnset,
} from "../../base/index.ts";
import type { BrowserContext } from "../model/context.ts";
import { lowerCased } from "../network/headers.ts";
import { headersFor } from "../network/http-access.ts";
import type { LoggedRequest } from "../network/request-log.ts";
import type { RequestEntry } from "./evidence.ts";

export const LONGEST_SHOWN_BODY = 2000;
/** Masking looks this far, so that a secret at the cut is still recognised. */
const LONGEST_MASKED = 20_000;
/** A page that is busy or stuck never hands a body over. */
const BODY_PATIENCE_MS = 2000;
/** The answers of the other kinds are the page's own files. */
const DATA_TYPES = new Set(["Fetch", "XHR"]);
/** A name and its value, in a multipart form and in JSON that cannot be parsed whole, such as a stream's lines. */
const PAIRS = [/; name="([^"]*)"\r\n(?:.+\r\n){0,4}\r\n(.*)/dg, /"([\w.-]{1,100})"\s*:\s*"((?:\\.|[^"\\])*)/dg];

export interface Exchange extends Pick<RequestEntry, "method" | "url" | "type" | "status" | "failure" | "mocked"> {
  body?: string;
  answer?: string;
}

/** Where the values of secret names stand. */
function secretValuesIn(text: string): [start: number, end: number][] {
  const pairs = PAIRS.flatMap((pair) => [...text.matchAll(pair)]);
  return pairs.flatMap(({ 1: name = "", indices }) => (isSecretName(name) && indices?.[2] ? [indices[2]] : []));
}

export async function exchangeOf(context: BrowserContext, entry: LoggedRequest, deadline: Deadline): Promise<Exchange> {
  const { requests, options } = context;
  const { method, url, type, status, failure, mocked } = entry;
  const hasAnswer = DATA_TYPES.has(type) || method !== "GET" || (status ?? 0) >= 400;
  const [sent, bytes, cookies] = await Promise.all([
    deadline.atMost(BODY_PATIENCE_MS, requests.bodyOf(entry)),
    hasAnswer ? deadline.atMost(BODY_PATIENCE_MS, requests.answerOf(entry)) : undefined,
    context.driver.cookies(),
  ]);
  const answer = bytes && (isUtf8(bytes) ? bytes.toString() : `(${bytes.length} bytes that are not text)`);

  // An answer may repeat the request's headers and fields, which only the page knew.
  const pages = new Redactor();
  const headers = { ...lowerCased(entry.headers), ...headersFor(options.http, url) };
  const query = URL.canParse(url) ? fieldsIn(new URL(url).search) : {};
  const texts = [sent ?? "", answer ?? ""];
  learnCredentials(pages, [headers, entry.answerHeaders, query, texts.map(fieldsIn)]);
  for (const text of texts.map((whole) => cut(whole, LONGEST_MASKED)))
    for (const span of secretValuesIn(text)) pages.add(text.slice(...span));
  learnCookies(pages, headers.cookie ?? "");
  for (const { value } of cookies) pages.add(value);
  const show = (text: string | null | undefined): string | undefined => {
    if (!text) return undefined;
    const json = /^\s*[[{]/.test(text) ? jsonIn(text) : undefined;
    const byName = json === undefined ? text : withNamesMasked(text, json);
    // As a query, a form's first field is masked by its name like the others.
    const start = `&${cut(byName, LONGEST_MASKED)}`;
    const masked = options.redactor.textWith(start, [...pages.spans(start), ...secretValuesIn(start)]).slice(1);
    return byName.length > LONGEST_MASKED
      ? `${masked.slice(0, LONGEST_SHOWN_BODY).toWellFormed()}… ${byName.length - LONGEST_SHOWN_BODY} more`
      : cut(masked, LONGEST_SHOWN_BODY);
  };
  const shownUrl = pages.url(context.showUrl(url));
  return {
    method,
    url: shownUrl,
    type,
    ...withoutUnset({ status, failure, mocked, body: show(sent), answer: show(answer) }),
  };
}

/** JSON that holds no secret stays as it was written, with its long numbers whole. */
function withNamesMasked(text: string, json: unknown): string {
  const masked = JSON.stringify(new Redactor().value(json));
  return masked === JSON.stringify(json) ? text : masked;
}
