import type * as Bidi from "webdriver-bidi-protocol";
import {
  failureBy,
  type FailureKind,
  type FailureWords,
  type NetworkFailure,
  type RequestHead,
} from "../../driver/network.ts";
import type { BidiContext } from "./context.ts";

/** A larger body cannot be read. */
const LARGEST_KEPT_BODY = 8 * 1024 * 1024;

export const FAILURE_NAMES: Partial<Record<FailureKind, string>> = {
  "no-listener": "NS_ERROR_CONNECTION_REFUSED",
  "unknown-host": "NS_ERROR_UNKNOWN_HOST",
  "timed-out": "NS_ERROR_NET_TIMEOUT",
  "hung-up": "NS_ERROR_NET_RESET",
};
const FAILURE_KINDS: FailureWords = [
  ["no-listener", /NS_ERROR_CONNECTION_REFUSED/],
  ["unknown-host", /NS_ERROR_UNKNOWN_HOST/],
  ["timed-out", /NS_ERROR_NET_TIMEOUT/],
  ["hung-up", /NS_ERROR_(NET_(RESET|INTERRUPT|EMPTY_RESPONSE)|PROXY_)/],
  ["certificate", /MOZILLA_PKIX|SEC_ERROR|SSL_ERROR_BAD_CERT|NS_ERROR_MODULE_SECURITY/],
  ["cancelled", /NS_BINDING_(ABORTED|CANCELLED)/],
];
const TYPES: Record<string, string> = {
  script: "Script",
  worker: "Script",
  style: "Stylesheet",
  image: "Image",
  font: "Font",
  audio: "Media",
  video: "Media",
  manifest: "Manifest",
  fetch: "Fetch",
  xmlhttprequest: "XHR",
  beacon: "Ping",
};

export function failureOf(message: string): NetworkFailure {
  return failureBy(FAILURE_KINDS, message);
}

export const bytesOf = ({ type, value }: Bidi.Network.BytesValue): Buffer =>
  Buffer.from(value, type === "base64" ? "base64" : "utf8");

export function headersOf(listed: Bidi.Network.Header[]): Record<string, string> {
  const headers = new Map<string, string>();
  for (const { name, value } of listed) {
    const [earlier, text] = [headers.get(name), bytesOf(value).toString()];
    headers.set(name, earlier === undefined ? text : `${earlier}\n${text}`);
  }
  return Object.fromEntries(headers);
}

export function headOf({ request, navigation, context }: Bidi.Network.BaseParameters): RequestHead {
  const { method, destination, initiatorType } = request;
  const type = navigation ? "Document" : (TYPES[destination] ?? TYPES[initiatorType ?? ""] ?? "Other");
  const url = request.url.replace(/#.*/s, "");
  return { method, url, headers: headersOf(request.headers), type, frameId: context ?? undefined };
}

const isPreflight = ({ method, headers }: Bidi.Network.RequestData): boolean =>
  method === "OPTIONS" && headers.some(({ name }) => /^access-control-request-method$/i.test(name));

/** Tells of a context's requests, and keeps their bodies. */
export class BidiNetwork {
  readonly ready: Promise<{ collector: string }>;
  /** The requests that we refused, which Firefox reports as it does any that broke off. */
  readonly refused: Map<string, FailureKind> = new Map();
  readonly #context: BidiContext;

  constructor(context: BidiContext) {
    const { session, scope } = context;
    const events = context.events.network;
    this.#context = context;
    session.on("network.beforeRequestSent", (event) => {
      const { request: id, url, bodySize } = event.request;
      if (!context.owns(event.context) || isPreflight(event.request) || !/^(https?|file):/.test(url)) return;
      events.requestStarted({
        ...headOf(event),
        id,
        time: event.timestamp,
        documentId: event.navigation ?? undefined,
        body: bodySize ? undefined : "",
        readBody: async () => (await this.read(id, "request"))?.toString(),
        readAnswer: () => this.read(id, "response"),
      });
    });
    const answered = ({
      request,
      timestamp,
      response: { status, headers },
    }: Bidi.Network.ResponseStartedParameters): void =>
      events.requestAnswered(request.request, timestamp, { status, headers: headersOf(headers) });
    session.on("network.responseStarted", answered);
    session.on("network.responseCompleted", ({ request }) => events.requestFinished(request.request));
    session.on("network.fetchError", (event) => {
      const failure = this.failureIn(event);
      events.requestFailed(event.request.request, event.timestamp, failure.kind === "cancelled" ? undefined : failure);
    });
    this.ready = session.send("network.addDataCollector", {
      dataTypes: ["request", "response"],
      maxEncodedDataSize: LARGEST_KEPT_BODY,
      ...scope,
    });
  }

  failureIn({ request, errorText }: Bidi.Network.FetchErrorParameters): NetworkFailure {
    const kind = this.refused.get(request.request);
    return kind ? { kind, message: errorText } : failureOf(errorText);
  }

  read(request: string, dataType: Bidi.Network.DataType): Promise<Buffer | undefined> {
    return this.#context.session.send("network.getData", { request, dataType }).then(
      ({ bytes }) => bytesOf(bytes),
      () => undefined,
    );
  }

  end(): void {
    this.ready.then(
      (id) => this.#context.browser.root.post("network.removeDataCollector", id),
      () => {},
    );
  }
}
