// Which recorded answer a request gets.
import { jsonIn, REDACTED, textOf } from "../../base/index.ts";
import { type WholeAnswer, holdsPart, type PausedRequest } from "../../browser/index.ts";
import type { Exchange } from "./read.ts";

/** Where a secret was masked, any text will do. */
function fits(actual: string, recorded: string): boolean {
  const [first = "", ...others] = recorded.split(REDACTED);
  const last = others.pop();
  if (last === undefined) return actual === first;
  let at = actual.startsWith(first) ? first.length : -1;
  for (const part of others) {
    const found = at < 0 ? -1 : actual.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && actual.slice(at).endsWith(last);
}

const sameLeaf = (actual: unknown, recorded: unknown): boolean =>
  actual === recorded ||
  (typeof recorded === "string" && recorded.includes(REDACTED) && fits(textOf(actual), recorded));

/** Each multipart body has a boundary of its own, and tools leave out the content of its files. */
const isMultipart = (body: string): boolean => /^--.*\r?\ncontent-disposition:/i.test(body);

function sameBody(actual: string | undefined, recorded: string | undefined): boolean {
  if (actual === undefined || recorded === undefined || (isMultipart(actual) && isMultipart(recorded))) return true;
  const [sent, saved] = [jsonIn(actual), jsonIn(recorded)];
  if (sent === undefined || saved === undefined) return fits(actual, recorded);
  return holdsPart(sent, saved, sameLeaf) && holdsPart(saved, sent, (a, b) => sameLeaf(b, a));
}

/** jQuery adds the time to an address, to get past caches. */
const CACHE_BUSTER = /^_=\d{13}$/;

function addressOf({ pathname, search }: URL): string {
  const parameters = search.slice(1).split("&");
  return `${pathname}?${parameters
    .filter((each) => !CACHE_BUSTER.test(each))
    .sort()
    .join("&")}`;
}

/** Those that `isPreferred` holds for, or all if it holds for none. */
function preferring(all: Exchange[], isPreferred: (exchange: Exchange) => boolean): Exchange[] {
  return all.some(isPreferred) ? all.filter(isPreferred) : all;
}

/** A request that was recorded several times gets those answers in order, and then the last one again. */
export function replayer(
  exchanges: Exchange[],
  { test, baseUrl }: { test: string; baseUrl: string | undefined },
): (request: PausedRequest) => WholeAnswer | undefined {
  const given = new Set<Exchange>();
  const ownOrigin = baseUrl && new URL(baseUrl).origin;
  return ({ method, url: written, body }) => {
    const url = new URL(written);
    // The application may have been recorded on another port, or on a staging site.
    const alike = exchanges.filter(
      (exchange) =>
        exchange.method === method &&
        (exchange.url.hostname === url.hostname || url.origin === ownOrigin) &&
        fits(addressOf(url), addressOf(exchange.url)) &&
        sameBody(body, exchange.sent),
    );
    const own = preferring(alike, (exchange) => exchange.test === test);
    const best = preferring(own, (exchange) => exchange.url.origin === url.origin && exchange.test === own[0]?.test);
    const chosen = best.find((exchange) => !given.has(exchange)) ?? best.at(-1);
    if (!chosen) return undefined;
    given.add(chosen);
    // The mock itself allows the page's origin, which may not be the recorded one.
    const { "access-control-allow-origin": _allowed, ...headers } = chosen.answer.headers;
    if (headers.location?.startsWith(`${chosen.url.origin}/`))
      headers.location = url.origin + headers.location.slice(chosen.url.origin.length);
    return { ...chosen.answer, headers };
  };
}
