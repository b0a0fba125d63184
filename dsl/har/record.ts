import { isUtf8 } from "node:buffer";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { STATUS_CODES } from "node:http";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  fileError,
  isMap,
  isSecretName,
  jsonIn,
  learnCookie,
  learnCredentials,
  limitError,
  type Limits,
  type Redactor,
  VERSION,
  withLock,
  writeWhole,
} from "../../base/index.ts";
import { type WholeAnswer, lowerCased, type PausedRequest } from "../../browser/index.ts";
import { readLog } from "./read.ts";

/** Times are left out, so that a file changes only when an answer does. */
const NO_TIMES = {
  startedDateTime: "1970-01-01T00:00:00.000Z",
  time: 0,
  cache: {},
  timings: { send: 0, wait: 0, receive: 0 },
};
const UNMEASURED = { httpVersion: "HTTP/1.1", cookies: [], headersSize: -1, bodySize: -1 };
const CHANGING_HEADER = /^(date|age|expires|etag|last-modified)$/;

type Sent = Pick<PausedRequest, "method" | "url" | "headers" | "body">;

const testOf = (entry: unknown): string | undefined =>
  isMap(entry) && typeof entry._test === "string" ? entry._test : undefined;

/** Collects the server's answers, and writes them as a HAR file with no credential in it. */
export class HarRecorder {
  readonly #file: string;
  readonly #redactor: Redactor;
  readonly #limits: Limits;
  readonly #exchanges: [Sent, WholeAnswer][] = [];
  #bytes = 0;

  constructor(file: string, { redactor, limits }: { redactor: Redactor; limits: Limits }) {
    this.#file = file;
    this.#redactor = redactor;
    this.#limits = limits;
  }

  add(request: Sent, answer: WholeAnswer): void {
    this.#bytes += answer.body.length + (request.body?.length ?? 0);
    if (this.#bytes <= this.#limits.maxHarBytes) this.#exchanges.push([request, answer]);
  }

  /** Replaces what `test` recorded before, and keeps what other tests did. */
  save(test: string): void {
    const [file, limits] = [this.#file, this.#limits];
    if (this.#bytes > limits.maxHarBytes)
      throw limitError("maxHarBytes", limits, `the recording has ${this.#bytes} bytes`);
    for (const [request, answer] of this.#exchanges) this.#learn(request, answer);
    const own = this.#exchanges.map(([request, answer]) => ({ _test: test, ...this.#entry(request, answer) }));
    try {
      mkdirSync(path.dirname(file), { recursive: true });
      withLock(path.join(path.dirname(file), `.${path.basename(file)}.lock`), () => {
        const old = this.#oldEntries();
        const entries = [...old.filter((entry) => (testOf(entry) ?? test) !== test), ...own];
        entries.sort((a, b) => (testOf(a) ?? "").localeCompare(testOf(b) ?? "", "en"));
        const log = { version: "1.2", creator: { name: "snapref", version: VERSION }, entries };
        if (old.length === 0 || !isDeepStrictEqual(old, entries))
          writeWhole(file, `${JSON.stringify({ log }, undefined, 2)}\n`);
      });
    } catch (error) {
      throw fileError("write", file, error);
    }
  }

  /** A file that is no HAR is not replaced, since the path may be a slip. */
  #oldEntries(): unknown[] {
    return existsSync(this.#file) && statSync(this.#file).size > 0 ? readLog(this.#file, this.#limits).entries : [];
  }

  /** A credential in one place may be repeated in another, under a name that does not give it away. */
  #learn({ url, headers, body = "" }: Sent, answer: WholeAnswer): void {
    const fields = [new URL(url).search, body].map(
      (text) => jsonIn(text) ?? Object.fromEntries(new URLSearchParams(text)),
    );
    learnCredentials(this.#redactor, [headers, fields, answer.headers, jsonIn(answer.body.toString())]);
    const set = (answer.headers["set-cookie"] ?? "").split("\n").map((line) => line.split(";")[0]);
    const pairs = [lowerCased(headers).cookie, ...set].join(";").matchAll(/([^=; ]+)=([^;]*)/g);
    for (const [, name = "", value = ""] of pairs) learnCookie(this.#redactor, { name, value });
  }

  #masked(text: string, type: string): string {
    const json = jsonIn(text);
    if (typeof json === "object") {
      const masked = this.#redactor.value(json);
      // Writing it anew would round long numbers.
      return this.#redactor.text(isDeepStrictEqual(masked, json) ? text : JSON.stringify(masked));
    }
    if (type.includes("urlencoded")) return this.#redactor.text(`?${text}`).slice(1);
    // Minified code is full of what looks like a URL's parameters, such as `;token=t`.
    return /script|css/.test(type) && !this.#redactor.reveals(text) ? text : this.#redactor.text(text);
  }

  #entry({ method, url, headers: sentHeaders, body: sent }: Sent, { status, headers, body }: WholeAnswer): object {
    const [sentType = "", mimeType = ""] = [lowerCased(sentHeaders)["content-type"], headers["content-type"]];
    const isText = isUtf8(body) && !body.includes(0);
    const text = isText ? this.#masked(body.toString(), mimeType) : this.#maskedBytes(body).toString("base64");
    const kept = Object.entries(headers)
      .filter(([name]) => !CHANGING_HEADER.test(name) && (name.startsWith("access-control-") || !isSecretName(name)))
      .flatMap(([name, lines]) => lines.split("\n").map((value) => ({ name, value: this.#redactor.text(value) })));
    // A multipart body is not compared at replay, and its fields could not be told apart for masking.
    const postData = sent &&
      !sentType.startsWith("multipart/") && { mimeType: sentType, text: this.#masked(sent, sentType) };
    return {
      request: {
        method,
        url: this.#redactor.url(url),
        ...(postData && { postData }),
        headers: [],
        queryString: [],
        ...UNMEASURED,
      },
      response: {
        status,
        statusText: STATUS_CODES[status] ?? "",
        headers: kept,
        content: { mimeType, size: body.length, text, ...(!isText && { encoding: "base64" }) },
        redirectURL: this.#redactor.url(headers.location ?? ""),
        ...UNMEASURED,
      },
      ...NO_TIMES,
    };
  }

  #maskedBytes(body: Buffer): Buffer {
    const text = body.toString("latin1");
    return this.#redactor.reveals(text) ? Buffer.from(this.#redactor.text(text), "latin1") : body;
  }
}
