// What a driver tells about requests. Times are in milliseconds on any one clock, and header names may have any case.

export type FailureKind =
  | "no-listener"
  | "unknown-host"
  | "timed-out"
  | "hung-up"
  | "certificate"
  /** The user's proxy did not carry it. */
  | "proxy"
  /** We refused the paused request. */
  | "blocked"
  /** A navigation gave way to another, or its answer had no content. */
  | "cancelled"
  /** The server did answer, with an error status and no body, and the browser shows its own error page. */
  | "error-status"
  | "other";

export interface NetworkFailure {
  kind: FailureKind;
  /** In the browser's words. */
  message: string;
}

/** A browser's words for each kind of failure. The first that fits counts. */
export type FailureWords = [FailureKind, RegExp][];

export function failureBy(words: FailureWords, message: string): NetworkFailure {
  return { kind: words.find(([, pattern]) => pattern.test(message))?.[0] ?? "other", message };
}

/** As a document gives it: "null" for an address that has none. */
export const documentOrigin = (url: string): string => (URL.canParse(url) ? new URL(url).origin : "null");

/** Each hop of a redirect is a request that starts, is answered and finishes. The hops may share an id. */
export interface NetworkEvents {
  /** Not for the browser's own requests, such as preflights and favicons. It may come twice for one request. */
  requestStarted(request: StartedRequest): void;
  requestAnswered(id: string, time: number, response: ResponseHead): void;
  requestFinished(id: string): void;
  /** Without `failure`, the page gave the request up, by leaving or by aborting it. */
  requestFailed(id: string, time: number, failure?: NetworkFailure): void;
}

export interface ResponseHead {
  status: number;
  headers: Record<string, string>;
}

/** The values of a header that comes several times are on a line each. */
export interface WholeAnswer extends ResponseHead {
  body: Buffer;
}

export interface Credentials {
  username: string;
  password: string;
}

export interface RequestHead {
  method: string;
  url: string;
  headers: Record<string, string>;
  /** As reports name it, such as `Document`, `Fetch` or `Other`. */
  type: string;
  /** Undefined for a worker's request. */
  frameId: string | undefined;
}

export interface StartedRequest extends RequestHead {
  id: string;
  time: number;
  /** The document that this request loads, if it is a navigation. */
  documentId: string | undefined;
  /** Empty if there is none, and undefined if it must be asked for. */
  body: string | undefined;
  /** Gives undefined if the browser no longer has the body. */
  readBody: () => Promise<string | undefined>;
  /** The answer's body, once the request has finished. Gives undefined if the browser no longer has it. */
  readAnswer: () => Promise<Buffer | undefined>;
}

/** It waits until one of its methods is called. */
export interface PausedRequest extends RequestHead {
  /** Its id in `requestStarted`. */
  id: string | undefined;
  /** Empty if there is none, and undefined if the browser does not tell, as with a file. */
  body: string | undefined;
  /** `headers` replace the request's own, for this hop alone. With `onAnswer`, it waits again when the server answers. */
  proceed(changes?: { headers?: Record<string, string>; onAnswer?: (answer: PausedAnswer) => void }): void;
  fail(kind: "blocked" | "other"): void;
  answer(response: WholeAnswer): void;
}

/** It waits until it is let go, or its request is given another answer. */
export interface PausedAnswer extends ResponseHead {
  /** The whole body, decoded. Undefined if it broke off. */
  read(): Promise<Buffer | undefined>;
  proceed(): void;
}
