import type { Deadline } from "../../base/index.ts";
import type { NetworkEvents, NetworkFailure, ResponseHead, StartedRequest, WholeAnswer } from "../driver/network.ts";
import { answerStart } from "../evidence/answer-start.ts";
import { isFailedRequest, type RequestEntry, STEP_REQUEST } from "../evidence/evidence.ts";
import type { BrowserContext } from "../model/context.ts";
import { isRedirect } from "./headers.ts";
import type { HttpRequest } from "./http-request.ts";
import { isRefusal, type LoadFailure, type Refusal } from "./origins.ts";

const MOST_KEPT = 20_000;
const MOST_BODY_BYTES = 32 * 1024 * 1024;
/** A page that is busy or stuck never hands a body over. */
const BODY_PATIENCE_MS = 2000;
const RECENT = 200;
const EVIDENCE = { failed: 50, others: 100 };

export interface LoggedRequest
  extends
    RequestEntry,
    Pick<StartedRequest, "id" | "frameId" | "documentId" | "time" | "headers" | "readBody" | "readAnswer"> {
  /** It was answered, failed or was cancelled. */
  ended: boolean;
  /** What `failure` says in words. */
  cause?: LoadFailure;
  /** Set if the origin rules are why it failed. */
  refusal?: Refusal;
  passedOn?: boolean;

  /** When it was announced, by this thread's `performance.now`. */
  startedAt: number;
  /** When its last byte came or it failed, by this thread's `performance.now`. */
  finishedAt?: number;
  /** Undefined until it has been read, and if there are too many to keep. */
  body?: string;
  answerHeaders?: Record<string, string>;
  /** Set once the answer's body has been asked for. */
  answerBody?: Promise<Buffer | undefined>;
  /** The body of an answer with an error status, once it has been read. */
  errorBody?: Buffer;
}

const isError = ({ status = 0 }: LoggedRequest): boolean => status >= 400;

/** The requests of all of a context's tabs, frames and workers. Not yet masked. */
export class RequestLog implements NetworkEvents {
  #entries: LoggedRequest[] = [];
  readonly #open = new Map<string, LoggedRequest>();
  /** By request id. A busy page announces its request only after a mock has answered it. */
  readonly #mockedEarly = new Map<string, Partial<LoggedRequest>>();
  readonly #context: BrowserContext;
  readonly #finishHooks: ((entry: LoggedRequest) => void)[] = [];
  #dropped = 0;
  #bodyBytes = 0;
  #answerBytes = 0;
  #bodiesRead: Promise<unknown> | undefined;

  constructor(context: BrowserContext) {
    this.#context = context;
  }

  /** Oldest first. */
  get entries(): readonly LoggedRequest[] {
    return this.#entries;
  }

  /** How many of the oldest are no longer in `entries`. */
  get dropped(): number {
    return this.#dropped;
  }

  requestStarted(request: StartedRequest): void {
    const { body, ...head } = request;
    const { id } = head;
    if (this.#open.has(id)) return;
    const entry: LoggedRequest = { ...head, ...this.#mockedEarly.get(id), startedAt: performance.now(), ended: false };
    this.#mockedEarly.delete(id);
    this.#keepBody(entry, body);
    this.#entries.push(entry);
    this.#open.set(id, entry);
    this.#dropIfPassedOn(entry);
    // A Blob's content is not sent along, and is gone once the page is left.
    const isUpload = (value: string): boolean => /^(multipart|image|video|audio)\/|octet-stream/.test(value);
    if (body === undefined && !Object.values(request.headers).some(isUpload) && this.#bodyBytes <= MOST_BODY_BYTES)
      this.#bodiesRead = Promise.allSettled([this.#bodiesRead, this.bodyOf(entry)]);
    if (this.#entries.length > 2 * MOST_KEPT) {
      for (const old of this.#entries.splice(0, MOST_KEPT)) this.#open.delete(old.id);
      this.#dropped += MOST_KEPT;
    }
    this.#context.changes.notify();
  }

  requestAnswered(id: string, time: number, response: ResponseHead): void {
    const entry = this.#end(id, time);
    if (!entry) return;
    entry.status = response.status;
    entry.answerHeaders = response.headers;
    if (entry.type === "Document") this.#context.downloads.noteDocument(response);
  }

  requestFinished(id: string): void {
    const entry = this.#open.get(id);
    if (!entry) return;
    entry.finishedAt = performance.now();
    this.#open.delete(id);
    this.#keepAnswer(entry);
    this.#context.changes.notify();
    for (const hook of this.#finishHooks) hook(entry);
  }

  requestFailed(id: string, time: number, failure?: NetworkFailure): void {
    const entry = this.#end(id, time);
    if (entry && failure) {
      entry.cause = this.realFailure(entry.url, failure);
      entry.failure = entry.cause.message;
      if (isRefusal(entry.cause)) entry.refusal = entry.cause;
    }
    this.requestFinished(id);
  }

  /** Returns what to call when a request that a step sends from Node ends. No page made it, so only the hooks hear of it. */
  startedByStep({ body: sent, ...head }: HttpRequest): (end: Partial<WholeAnswer> & { failure?: string }) => void {
    const startedAt = performance.now();
    return ({ status, headers, body, failure }) => {
      const finishedAt = performance.now();
      for (const hook of this.#finishHooks)
        hook({
          ...head,
          id: crypto.randomUUID(),
          type: STEP_REQUEST,
          frameId: undefined,
          documentId: undefined,
          time: startedAt,
          startedAt,
          finishedAt,
          duration_ms: Math.round(finishedAt - startedAt),
          ended: true,
          status,
          failure,
          body: sent?.toString(),
          answerHeaders: headers,
          readBody: async () => undefined,
          readAnswer: async () => body,
        });
    };
  }

  /** A mock has answered the request with `body`, or made it fail. */
  noteMocked(id: string | undefined, body: Buffer | undefined): void {
    const [entry, mocked] = [this.find(id), { mocked: true, answerBody: Promise.resolve(body) }];
    if (entry) Object.assign(entry, mocked);
    else if (id !== undefined) this.#mockedEarly.set(id, mocked);
  }

  /** Calls `hook` as each later request finishes or fails. That is the moment to ask for a body that must not be lost. */
  onFinished(hook: (entry: LoggedRequest) => void): void {
    this.#finishHooks.push(hook);
  }

  /** The newest request with this id. */
  find(id: string | undefined): LoggedRequest | undefined {
    return this.#entries.findLast((entry) => entry.id === id);
  }

  /** The last hop of the request that loaded a document, or tried to. */
  ofDocument(id: string | undefined): LoggedRequest | undefined {
    return id === undefined ? undefined : this.#entries.findLast(({ documentId }) => documentId === id);
  }

  /** What lies behind a failure when it is only the proxy hanging up, in the words that the browser would have used. */
  realFailure(url: string, reported: LoadFailure): LoadFailure {
    const { options, browser } = this.#context;
    const real = reported.kind === "hung-up" ? options.proxyFailure?.(url) : undefined;
    if (!real || isRefusal(real)) return real ?? reported;
    return { kind: real.kind, message: browser.driver.failureNames[real.kind] ?? real.message };
  }

  /** Null when the browser no longer has it. */
  async bodyOf(entry: LoggedRequest): Promise<string | null> {
    if (entry.body !== undefined) return entry.body;
    const body = await entry.readBody();
    this.#keepBody(entry, body);
    return body ?? entry.body ?? null;
  }

  /** The body of a finished request's answer, which is read once. Undefined when the browser no longer has it. */
  answerOf(entry: LoggedRequest): Promise<Buffer | undefined> {
    // The hops of a redirect share an id, under which the browser keeps the last one's body.
    if (entry.finishedAt === undefined || isRedirect({ status: entry.status, headers: entry.answerHeaders ?? {} }))
      return Promise.resolve(undefined);
    return (entry.answerBody ??= entry.readAnswer());
  }

  /** Waits for the bodies that are still being read from a page, since leaving the page would lose them. */
  async finishReadingBodies(deadline: Deadline): Promise<void> {
    const reading = this.#bodiesRead;
    this.#bodiesRead = undefined;
    if (reading) await deadline.atMost(BODY_PATIENCE_MS, reading);
  }

  clear(): void {
    this.#entries = [];
  }

  evidence(): { entries: RequestEntry[]; dropped: number } {
    const kept = new Set([
      ...this.#entries.filter(isFailedRequest).slice(-EVIDENCE.failed),
      ...this.#entries.slice(-EVIDENCE.others),
    ]);
    const entries = this.#entries
      .filter((entry) => kept.has(entry))
      .map((entry) => {
        const { method, url, type, status, failure, mocked, duration_ms } = entry;
        const answer = answerStart(entry, this.#context.options.redactor);
        return { method, url: this.#context.showUrl(url), type, status, failure, mocked, duration_ms, answer };
      });
    return { entries, dropped: this.#dropped + this.#entries.length - entries.length };
  }

  /** A service worker that passes a page's request on announces it again, sooner or later than the page. It is one request. */
  #dropIfPassedOn(entry: LoggedRequest): void {
    for (const other of this.#entries.slice(-RECENT)) {
      const [page, worker] = entry.frameId ? [entry, other] : [other, entry];
      if (!page.frameId || worker.frameId || page.passedOn || page.url !== worker.url || page.method !== worker.method)
        continue;
      if (worker.time < page.time || worker.time - page.time > (page.duration_ms ?? Infinity)) continue;
      page.passedOn = true;
      this.#entries.splice(this.#entries.lastIndexOf(worker), 1);
      this.#open.delete(worker.id);
      return;
    }
  }

  /** An error, and the answer to a call that changed something, are often wanted after the page has been left. */
  #keepAnswer(entry: LoggedRequest): void {
    const isChange = entry.method !== "GET" && (entry.type === "Fetch" || entry.type === "XHR");
    if ((!isError(entry) && !isChange) || this.#answerBytes > MOST_BODY_BYTES) return;
    const reading = this.answerOf(entry).then((body) => {
      this.#answerBytes += body?.length ?? 0;
      if (isError(entry)) entry.errorBody = body;
    });
    this.#bodiesRead = Promise.allSettled([this.#bodiesRead, reading]);
  }

  #keepBody(entry: LoggedRequest, body: string | undefined): void {
    this.#bodyBytes += body?.length ?? 0;
    if (body === "" || this.#bodyBytes <= MOST_BODY_BYTES) entry.body ??= body;
  }

  #end(id: string, time: number): LoggedRequest | undefined {
    const entry = this.#open.get(id);
    if (!entry) return undefined;
    entry.ended = true;
    entry.duration_ms = Math.max(0, Math.round(time - entry.time));
    this.#context.changes.notify();
    return entry;
  }
}
