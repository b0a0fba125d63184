import type { ContextEvents } from "../../driver/browser.ts";
import { failureBy, type FailureKind, type FailureWords, type NetworkFailure } from "../../driver/network.ts";
import type { CdpSession } from "../session.ts";
import { AnswerBodies } from "./answer-bodies.ts";

/** A larger body must be asked for. */
const LARGEST_SENT_BODY = 1024 * 1024;
const BUFFER_BYTES = 32 * 1024 * 1024;

export const FAILURE_NAMES: Partial<Record<FailureKind, string>> = {
  "no-listener": "net::ERR_CONNECTION_REFUSED",
  "unknown-host": "net::ERR_NAME_NOT_RESOLVED",
  "timed-out": "net::ERR_CONNECTION_TIMED_OUT",
  "hung-up": "net::ERR_CONNECTION_RESET",
};
const FAILURE_KINDS: FailureWords = [
  ["no-listener", /ERR_CONNECTION_REFUSED/],
  ["unknown-host", /ERR_NAME_NOT_RESOLVED/],
  ["timed-out", /ERR_CONNECTION_TIMED_OUT/],
  ["hung-up", /ERR_(EMPTY_RESPONSE|TUNNEL_CONNECTION_FAILED|CONNECTION_(RESET|CLOSED|ABORTED))/],
  ["certificate", /ERR_CERT/],
  ["blocked", /ERR_BLOCKED_BY_CLIENT/],
  ["cancelled", /ERR_ABORTED/],
  ["error-status", /ERR_HTTP_RESPONSE_CODE_FAILURE|ERR_INVALID_AUTH_CREDENTIALS/],
];

export function failureOf(message: string): NetworkFailure {
  return failureBy(FAILURE_KINDS, message);
}

export function watchRequests(session: CdpSession, isWorker: boolean, context: ContextEvents): Promise<unknown> {
  const events = context.network;
  const answers = new AnswerBodies(session);
  session.on("Network.requestWillBeSent", (event) => {
    const { requestId: id, loaderId, type = "Other", redirectResponse } = event;
    const { method, url, headers, hasPostData, postData } = event.request;
    const time = event.timestamp * 1000;
    if (redirectResponse) {
      events.requestAnswered(id, time, redirectResponse);
      events.requestFinished(id);
    }
    const isBrowsersOwn = event.initiator.type === "preflight" || (type === "Other" && url.endsWith("/favicon.ico"));
    if (isBrowsersOwn || /^(data|blob|chrome[\w-]*):/.test(url)) return;
    const frameId = isWorker ? undefined : event.frameId;
    const documentId = id === loaderId ? id : undefined;
    const body = postData ?? (hasPostData ? undefined : "");
    const isChange = method !== "GET" && (type === "Fetch" || type === "XHR");
    const readers = { readBody: bodyReader(session, id), readAnswer: answers.readerOf(id, { streamed: isChange }) };
    events.requestStarted({ id, time, method, url, headers, type, frameId, documentId, body, ...readers });
  });
  session.on("Network.responseReceived", ({ requestId, timestamp, response }) =>
    events.requestAnswered(requestId, timestamp * 1000, response),
  );
  session.on("Network.loadingFinished", ({ requestId }) => events.requestFinished(requestId));
  session.on(
    "Network.loadingFailed",
    ({ requestId, errorText, canceled, blockedReason, corsErrorStatus, timestamp }) => {
      const why = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedReason;
      const message = why && why !== "inspector" ? `${errorText} (${why})`.trim() : errorText;
      events.requestFailed(requestId, timestamp * 1000, canceled ? undefined : failureOf(message));
    },
  );
  // The browser keeps the bodies of requests and of answers in the same buffers.
  return session.send("Network.enable", {
    maxTotalBufferSize: BUFFER_BYTES,
    maxResourceBufferSize: BUFFER_BYTES / 4,
    maxPostDataSize: LARGEST_SENT_BODY,
  });
}

function bodyReader(session: CdpSession, requestId: string): () => Promise<string | undefined> {
  return async () => {
    const sent = await session.send("Network.getRequestPostData", { requestId }).catch(() => undefined);
    return sent?.base64Encoded ? Buffer.from(sent.postData, "base64").toString() : sent?.postData;
  };
}

/** The call is deprecated, but the two that succeed it are experimental, and missing from older browsers. */
export function setOfflineIn(session: CdpSession, offline: boolean): Promise<unknown> {
  const unthrottled = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
  return session.send("Network.emulateNetworkConditions", { offline, ...unthrottled });
}
