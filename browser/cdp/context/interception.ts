import { STATUS_CODES } from "node:http";
import type { Protocol } from "devtools-protocol";
import type { ContextEvents, InterceptScope } from "../../driver/browser.ts";
import type { PausedAnswer, PausedRequest } from "../../driver/network.ts";
import type { CdpSession } from "../session.ts";

const MOST_REMEMBERED = 1000;

type Paused = Protocol.Fetch.RequestPausedEvent;
type AnswerHooks = Map<string, (answer: PausedAnswer) => void>;

const listed = (headers: Record<string, string>): Protocol.Fetch.HeaderEntry[] =>
  Object.entries(headers).flatMap(([name, lines]) => lines.split("\n").map((value) => ({ name, value })));

export function watchPaused(session: CdpSession, context: ContextEvents): void {
  const hooks: AnswerHooks = new Map();
  session.on("Fetch.requestPaused", (event) => {
    const { requestId, responseStatusCode: status, responseErrorReason: failure } = event;
    if (status === undefined && failure === undefined)
      return context.requestPaused(pausedRequest(session, event, hooks));
    const hook = hooks.get(requestId);
    hooks.delete(requestId);
    if (hook && status !== undefined) hook(pausedAnswer(session, event, status));
    else session.post("Fetch.continueRequest", { requestId });
  });

  const asked = new Set<string>();
  session.on("Fetch.authRequired", ({ requestId, request, authChallenge }) => {
    // A second challenge means that the credentials are wrong. The page then gets the 401.
    const isAgain = asked.delete(requestId);
    if (isAgain) context.credentialsRefused(request.url);
    const credentials = isAgain || authChallenge.source === "Proxy" ? undefined : context.credentialsFor(request.url);
    if (asked.size > MOST_REMEMBERED) asked.clear();
    if (credentials) asked.add(requestId);
    session.post("Fetch.continueWithAuth", {
      requestId,
      authChallengeResponse: credentials
        ? { response: "ProvideCredentials", ...credentials }
        : { response: "CancelAuth" },
    });
  });
}

function bodyOf({ hasPostData, postDataEntries: parts, postData }: Protocol.Network.Request): string | undefined {
  if (!parts?.every(({ bytes }) => bytes !== undefined)) return postData ?? (hasPostData ? undefined : "");
  return Buffer.concat(parts.map(({ bytes = "" }) => Buffer.from(bytes, "base64"))).toString();
}

function pausedRequest(session: CdpSession, event: Paused, hooks: AnswerHooks): PausedRequest {
  const { requestId, networkId: id, resourceType: type, frameId } = event;
  const { method, url, headers } = event.request;
  return {
    id,
    method,
    url,
    headers,
    type,
    frameId,
    body: bodyOf(event.request),
    proceed({ headers: sent, onAnswer } = {}) {
      if (onAnswer) hooks.set(requestId, onAnswer);
      session.post("Fetch.continueRequest", {
        requestId,
        headers: sent && listed(sent),
        interceptResponse: onAnswer && true,
      });
    },
    fail: (kind) =>
      session.post("Fetch.failRequest", { requestId, errorReason: kind === "blocked" ? "BlockedByClient" : "Failed" }),
    answer: (response) =>
      session.post("Fetch.fulfillRequest", {
        requestId,
        responseCode: response.status,
        // Chrome refuses a status that it has no phrase for.
        responsePhrase: STATUS_CODES[response.status] ?? "Mocked",
        responseHeaders: listed(response.headers),
        body: response.body.toString("base64"),
      }),
  };
}

function pausedAnswer(session: CdpSession, { requestId, responseHeaders = [] }: Paused, status: number): PausedAnswer {
  const headers = new Map<string, string>();
  for (const { name, value } of responseHeaders) {
    const earlier = headers.get(name.toLowerCase());
    headers.set(name.toLowerCase(), earlier === undefined ? value : `${earlier}\n${value}`);
  }
  return {
    status,
    headers: Object.fromEntries(headers),
    async read() {
      const answer = await session.send("Fetch.getResponseBody", { requestId }).catch(() => undefined);
      return answer && Buffer.from(answer.body, answer.base64Encoded ? "base64" : "utf8");
    },
    proceed: () => session.post("Fetch.continueRequest", { requestId }),
  };
}

export function interceptIn(session: CdpSession, scope: InterceptScope, handleAuthRequests: boolean): Promise<unknown> {
  const patterns = [scope === "documents" ? { resourceType: "Document" as const } : { urlPattern: "*" }];
  return Promise.all([
    // What the cache answers is never paused.
    session.send("Network.setCacheDisabled", { cacheDisabled: scope === "all" }),
    scope === "none" ? session.send("Fetch.disable") : session.send("Fetch.enable", { patterns, handleAuthRequests }),
  ]);
}
