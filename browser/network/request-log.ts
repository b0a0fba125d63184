import type { Protocol } from "devtools-protocol";
import type { Signal } from "../../base/time/signal.ts";
import type { CdpSession } from "../cdp/session.ts";
import { isFailedRequest, type RequestEntry } from "../evidence/evidence.ts";
import type { BrowserContext } from "../model/context.ts";
import type { LoadFailure, Refusal } from "./origins.ts";

const MOST_KEPT = 20_000;
/** A larger body must be asked for. */
const LARGEST_SENT_BODY = 1024 * 1024;
const MOST_BODY_BYTES = 32 * 1024 * 1024;
const HUNG_UP = /ERR_(EMPTY_RESPONSE|TUNNEL_CONNECTION_FAILED|CONNECTION_(RESET|CLOSED|ABORTED))/;
const RECENT = 200;
const EVIDENCE = { failed: 50, others: 100 };

export interface LoggedRequest extends RequestEntry {
  id: string;
  session: CdpSession;
  /** Undefined for a worker's. */
  frameId: string | undefined;
  began: number;
  /** It was answered, failed or was cancelled. */
  ended: boolean;
  /** Set if the origin rules are why it failed. */
  refusal?: Refusal;
  passedOn?: boolean;
  hasBody: boolean;
  body?: string;
}

/** The requests of all of a context's tabs, frames and workers. Not yet masked. */
export class RequestLog {
  #entries: LoggedRequest[] = [];
  readonly #open = new Map<string, LoggedRequest>();
  readonly #changes: Signal;
  readonly #proxyFailure: ((url: string) => LoadFailure | undefined) | undefined;
  #dropped = 0;
  #bodyBytes = 0;

  constructor(changes: Signal, proxyFailure?: (url: string) => LoadFailure | undefined) {
    this.#changes = changes;
    this.#proxyFailure = proxyFailure;
  }

  /** Oldest first. */
  get entries(): readonly LoggedRequest[] {
    return this.#entries;
  }

  /** How many of the oldest are no longer in `entries`. */
  get dropped(): number {
    return this.#dropped;
  }

  watch(session: CdpSession, isWorker: boolean): Promise<unknown> {
    session.on("Network.requestWillBeSent", (event) =>
      this.#begin(isWorker ? { ...event, frameId: undefined } : event, session),
    );
    session.on("Network.responseReceived", ({ requestId, response, timestamp }) =>
      this.#answer(requestId, timestamp, { status: response.status }),
    );
    session.on("Network.loadingFinished", ({ requestId }) => void this.#open.delete(requestId));
    session.on(
      "Network.loadingFailed",
      ({ requestId, errorText, canceled, blockedReason, corsErrorStatus, timestamp }) => {
        const why = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedReason;
        // A request that the page gave up, by leaving or aborting, did not fail.
        this.#answer(
          requestId,
          timestamp,
          canceled ? {} : { failure: why && why !== "inspector" ? `${errorText} (${why})`.trim() : errorText },
        );
        this.#open.delete(requestId);
      },
    );
    // Response bodies are never read, but the browser keeps request bodies in the same buffers.
    return session.send("Network.enable", {
      maxTotalBufferSize: MOST_BODY_BYTES,
      maxResourceBufferSize: MOST_BODY_BYTES / 4,
      maxPostDataSize: LARGEST_SENT_BODY,
    });
  }

  /** The newest request with the protocol's id; a document's is its loader id. */
  find(id: string | undefined): LoggedRequest | undefined {
    return this.#entries.findLast((entry) => entry.id === id);
  }

  /** What lies behind a failure that the browser reports, when it is only the proxy hanging up. */
  realFailure(url: string, reported: string): LoadFailure {
    return (HUNG_UP.test(reported) ? this.#proxyFailure?.(url) : undefined) ?? { kind: "network", message: reported };
  }

  /** Null when the browser no longer has it. */
  async bodyOf(entry: LoggedRequest): Promise<string | null> {
    if (entry.body !== undefined || !entry.hasBody) return entry.body ?? "";
    const sent = await entry.session.send("Network.getRequestPostData", { requestId: entry.id }).catch(() => undefined);
    if (!sent) return entry.body ?? null;
    const body = sent.base64Encoded ? Buffer.from(sent.postData, "base64").toString() : sent.postData;
    this.#bodyBytes += body.length;
    if (this.#bodyBytes <= MOST_BODY_BYTES) entry.body = body;
    return body;
  }

  clear(): void {
    this.#entries = [];
  }

  evidence(context: BrowserContext): { entries: RequestEntry[]; dropped: number } {
    const kept = new Set([
      ...this.#entries.filter(isFailedRequest).slice(-EVIDENCE.failed),
      ...this.#entries.slice(-EVIDENCE.others),
    ]);
    const entries = this.#entries
      .filter((entry) => kept.has(entry))
      .map(({ method, url, type, status, failure, mocked, duration_ms }) => ({
        method,
        url: context.showUrl(url),
        type,
        status,
        failure,
        mocked,
        duration_ms,
      }));
    return { entries, dropped: this.#dropped + this.#entries.length - entries.length };
  }

  /** A service worker that passes a page's request on announces it again, sooner or later than the page. It is one request. */
  #dropIfPassedOn(entry: LoggedRequest): void {
    for (const other of this.#entries.slice(-RECENT)) {
      const [page, worker] = entry.frameId ? [entry, other] : [other, entry];
      if (!page.frameId || worker.frameId || page.passedOn || page.url !== worker.url || page.method !== worker.method)
        continue;
      if (worker.began < page.began || (worker.began - page.began) * 1000 > (page.duration_ms ?? Infinity)) continue;
      page.passedOn = true;
      this.#entries.splice(this.#entries.lastIndexOf(worker), 1);
      this.#open.delete(worker.id);
      return;
    }
  }

  #begin(
    {
      requestId,
      request,
      type = "Other",
      frameId,
      timestamp,
      redirectResponse,
      initiator,
    }: Protocol.Network.RequestWillBeSentEvent,
    session: CdpSession,
  ): void {
    if (redirectResponse) this.#answer(requestId, timestamp, { status: redirectResponse.status });
    // A frame that moves to another process announces its document's request from both.
    else if (this.#open.has(requestId)) return;
    const isBrowsersOwn = initiator.type === "preflight" || (type === "Other" && request.url.endsWith("/favicon.ico"));
    if (isBrowsersOwn || /^(data|blob|chrome[\w-]*):/.test(request.url)) return;
    this.#bodyBytes += request.postData?.length ?? 0;
    const body = this.#bodyBytes <= MOST_BODY_BYTES ? request.postData : undefined;
    const { method, url, hasPostData: hasBody = false } = request;
    const entry: LoggedRequest = {
      id: requestId,
      session,
      frameId,
      method,
      url,
      type,
      began: timestamp,
      ended: false,
      hasBody,
      body,
    };
    this.#entries.push(entry);
    this.#open.set(requestId, entry);
    this.#dropIfPassedOn(entry);
    // A Blob's content is not sent along, and is gone once the page is left.
    const isUpload = Object.values(request.headers).some((value) =>
      /^(multipart|image|video|audio)\/|octet-stream/.test(value),
    );
    if (hasBody && request.postData === undefined && !isUpload && this.#bodyBytes <= MOST_BODY_BYTES)
      void this.bodyOf(entry);
    if (this.#entries.length > 2 * MOST_KEPT) {
      for (const old of this.#entries.splice(0, MOST_KEPT)) this.#open.delete(old.id);
      this.#dropped += MOST_KEPT;
    }
    this.#changes.notify();
  }

  #answer(id: string, timestamp: number, outcome: Pick<RequestEntry, "status" | "failure">): void {
    const entry = this.#open.get(id);
    if (!entry) return;
    const cause = outcome.failure ? this.realFailure(entry.url, outcome.failure) : undefined;
    Object.assign(
      entry,
      outcome,
      cause && { failure: cause.message, refusal: cause.kind === "network" ? undefined : cause },
      {
        ended: true,
        duration_ms: Math.max(0, Math.round((timestamp - entry.began) * 1000)),
      },
    );
    this.#changes.notify();
  }
}
