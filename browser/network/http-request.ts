// HTTP from Node, with the browser context's cookies and under its origin rules.
import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { urlToHttpOptions } from "node:url";
import { type Deadline, errorCode, limitError, messageOf, SnaprefError } from "../../base/index.ts";
import type { WholeAnswer } from "../driver/network.ts";
import type { BrowserContext } from "../model/context.ts";
import { cookieHeader, storeCookies } from "./cookies.ts";
import { withHeaders } from "./headers.ts";
import { accessHeaders, CERTIFICATE_HINT } from "./http-access.ts";
import { originError } from "./origins.ts";
import { readProxy } from "./proxy-settings.ts";
import { ProxyError, Route } from "./route.ts";

const MOST_REDIRECTS = 20;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface HttpRequest {
  url: string;
  method: string;
  /** With lower-case names. */
  headers: Record<string, string>;
  body?: Buffer;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

async function send(
  context: BrowserContext,
  { url, method, headers, body }: HttpRequest,
  deadline: Deadline,
): Promise<IncomingMessage> {
  const [{ lookup, http = {} }, target] = [context.options, new URL(url)];
  const proxy = http.proxy === undefined ? undefined : readProxy(http.proxy);
  const route = new Route({ lookup, proxy, ignoresCertificates: http.ignore_https_errors });
  const { auth } = urlToHttpOptions(target);
  const path = target.pathname + target.search;
  // No connection is kept: a server may close an idle one just as it is used again.
  const request = await route.request(target, { method, path, auth, headers, agent: false, signal: deadline.signal });
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    request.on("response", resolve).on("error", reject).end(body),
  );
  const refusal = route.refusalIn(response, target);
  if (!refusal) return response;
  response.destroy();
  throw refusal;
}

function hintFor(error: unknown): string | undefined {
  if (error instanceof ProxyError) return "check http.proxy";
  return /CERT|UNABLE_TO_VERIFY/.test(errorCode(error) ?? "") ? CERTIFICATE_HINT : undefined;
}

async function readBody(context: BrowserContext, response: IncomingMessage): Promise<Buffer> {
  const encoding = response.headers["content-encoding"];
  let stream: Readable = response;
  if (encoding && /gzip|deflate|br/.test(encoding) && response.headers["content-length"] !== "0") {
    const [zlib, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
    const lenient = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
    stream = pipeline(
      response,
      encoding === "br" ? zlib.createBrotliDecompress() : zlib.createUnzip(lenient),
      () => {},
    );
  }
  const { limits } = context.options;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limits.maxResponseBytes)
      throw limitError("maxResponseBytes", limits, `the response has more than ${limits.maxResponseBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function decoded({ headers, body }: WholeAnswer): string {
  const charset = /charset="?([\w-]+)/i.exec(headers["content-type"] ?? "")?.[1];
  try {
    return new TextDecoder(charset).decode(body);
  } catch {
    return body.toString();
  }
}

function redirected(request: HttpRequest, status: number, location: string): HttpRequest {
  const url = new URL(location, request.url);
  const keepsMethod = status > 303 || request.method === "HEAD" || (status !== 303 && request.method !== "POST");
  const dropped = [
    ...(keepsMethod ? [] : ["content-type"]),
    ...(url.origin === new URL(request.url).origin ? [] : ["authorization", "cookie", "host"]),
  ];
  const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !dropped.includes(name)));
  return keepsMethod ? { ...request, url: url.href, headers } : { url: url.href, method: "GET", headers };
}

/** `checkUrl` sees every hop. A redirect whose status is in `stopAt` is the answer, and is not followed. */
export async function httpRequest(
  context: BrowserContext,
  first: HttpRequest,
  deadline: Deadline,
  { checkUrl, stopAt = [] }: { checkUrl: (url: string) => void; stopAt?: number[] },
): Promise<HttpResponse> {
  const { locale } = context.emulator.settings;
  const defaults = {
    accept: "*/*",
    "user-agent": context.emulator.userAgent,
    ...(locale && { "accept-language": locale }),
  };
  let request = first;
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    const shown = `${request.method} ${context.showUrl(request.url)}`;
    if (!/^https?:/.test(request.url))
      throw new SnaprefError("usage", `cannot send ${shown}: only http and https can be requested`);
    checkUrl(request.url);
    const refusal = context.options.refuseRequest?.(request.url);
    if (refusal) throw originError(refusal);
    deadline.waitingFor(`an answer to ${shown}`, () => new SnaprefError("timeout", `${shown} did not answer`));
    const cookie = await cookieHeader(context, new URL(request.url));
    const added = withHeaders(
      { ...defaults, ...(cookie && { cookie }) },
      accessHeaders(context.options.http, request.url),
    );
    const sent = { ...request, headers: { ...added, ...request.headers } };
    const logEnd = context.requests.startedByStep(sent);
    try {
      const response = await send(context, sent, deadline);
      const { statusCode: status = 0, headers } = response;
      await storeCookies(context, new URL(request.url), headers["set-cookie"] ?? []);
      const joined = Object.entries(headers).map(([name, value = ""]) => [name, [value].flat().join("\n")] as const);
      const head = { status, headers: Object.fromEntries(joined) };
      if (!REDIRECTS.has(status) || !headers.location || stopAt.includes(status)) {
        const answer = { ...head, body: await readBody(context, response) };
        logEnd(answer);
        return { ...head, body: decoded(answer) };
      }
      response.destroy();
      request = redirected(request, status, headers.location);
      logEnd(head);
    } catch (error) {
      logEnd({ failure: messageOf(error) || errorCode(error) });
      deadline.throwIfEnded();
      if (error instanceof SnaprefError && !(error instanceof ProxyError)) throw error;
      const isOurs = /^ERR_INVALID_(CHAR|HTTP_TOKEN)/.test(errorCode(error) ?? "");
      throw new SnaprefError(
        isOurs ? "usage" : "transport",
        `${shown} failed: ${messageOf(error) || errorCode(error)}`,
        { hint: hintFor(error) },
      );
    }
  }
  throw new SnaprefError("transport", `${context.showUrl(first.url)} redirected more than ${MOST_REDIRECTS} times`);
}
