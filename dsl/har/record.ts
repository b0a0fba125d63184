import { isUtf8 } from "node:buffer";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { STATUS_CODES } from "node:http";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  fileError,
  isMap,
  isSecretName,
  limitError,
  type Limits,
  type Redactor,
  VERSION,
  withLock,
  writeWhole,
} from "../../base/index.ts";
import { type WholeAnswer, lowerCased } from "../../browser/index.ts";
import { readLog } from "./read.ts";
import { HarSecrets, type Sent } from "./secrets.ts";

/** Times are left out, so that a file changes only when an answer does. */
const NO_TIMES = {
  startedDateTime: "1970-01-01T00:00:00.000Z",
  time: 0,
  cache: {},
  timings: { send: 0, wait: 0, receive: 0 },
};
const UNMEASURED = { httpVersion: "HTTP/1.1", cookies: [], headersSize: -1, bodySize: -1 };
const CHANGING_HEADER = /^(date|age|expires|etag|last-modified)$/;

const testOf = (entry: unknown): string | undefined =>
  isMap(entry) && typeof entry._test === "string" ? entry._test : undefined;

/** Collects the server's answers, and writes them as a HAR file with no credential in it. */
export class HarRecorder {
  readonly #file: string;
  readonly #redactor: Redactor;
  readonly #secrets: HarSecrets;
  readonly #limits: Limits;
  readonly #exchanges: [Sent, WholeAnswer][] = [];
  #bytes = 0;

  constructor(file: string, { redactor, limits }: { redactor: Redactor; limits: Limits }) {
    this.#file = file;
    this.#redactor = redactor;
    this.#secrets = new HarSecrets(redactor);
    this.#limits = limits;
  }

  add(request: Sent, answer: WholeAnswer): void {
    this.#bytes += answer.body.length + (request.body?.length ?? 0);
    if (this.#bytes <= this.#limits.maxHarBytes) this.#exchanges.push([request, answer]);
  }

  /** Replaces what `test` or another program recorded before, and keeps what other tests did. */
  save(test: string): void {
    const [file, limits] = [this.#file, this.#limits];
    if (this.#bytes > limits.maxHarBytes)
      throw limitError("maxHarBytes", limits, `the recording has ${this.#bytes} bytes`);
    for (const [request, answer] of this.#exchanges) this.#secrets.learn(request, answer);
    const own = this.#exchanges.map(([request, answer]) => ({ _test: test, ...this.#entry(request, answer) }));
    try {
      mkdirSync(path.dirname(file), { recursive: true });
      withLock(path.join(path.dirname(file), `.${path.basename(file)}.lock`), () => {
        const old = this.#oldEntries();
        const isReplaced = (entry: unknown): boolean =>
          testOf(entry) === test || (testOf(entry) === undefined && own.length > 0);
        const entries = [...old.filter((entry) => !isReplaced(entry)), ...own];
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

  #entry({ method, url, headers: sentHeaders, body: sent }: Sent, { status, headers, body }: WholeAnswer): object {
    const [sentType = "", mimeType = ""] = [lowerCased(sentHeaders)["content-type"], headers["content-type"]];
    const isText = isUtf8(body) && !body.includes(0);
    const text = isText ? this.#secrets.body(body.toString(), mimeType) : this.#secrets.bytes(body).toString("base64");
    const kept = Object.entries(headers)
      .filter(([name]) => !CHANGING_HEADER.test(name) && (name.startsWith("access-control-") || !isSecretName(name)))
      .flatMap(([name, lines]) => lines.split("\n").map((value) => ({ name, value: this.#redactor.text(value) })));
    // A multipart body is not compared at replay, and its fields could not be told apart for masking.
    const postData = sent &&
      !sentType.startsWith("multipart/") && {
        mimeType: sentType,
        text: this.#secrets.body(sent, sentType, { isSent: true }),
      };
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
}
