// What a recording must not hold. A page has to work with what is left, so an answer is masked more narrowly than a report.
import {
  fieldsIn,
  isMap,
  isSecretName,
  jsonIn,
  learnCookies,
  learnCredentials,
  looksRandom,
  REDACTED,
  type Redactor,
} from "../../base/index.ts";
import { lowerCased, type PausedRequest, type WholeAnswer } from "../../browser/index.ts";

export type Sent = Pick<PausedRequest, "method" | "url" | "headers" | "body">;

const JSON_WEB_TOKEN = /\beyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]*/g;
/** Such as the "Forgot your password?" that a file of translations has under `forgotPassword`. */
const WORDING = /^\p{Lu}\p{Ll}*(?:[ ,.'’/-]+\p{L}+)*[.?!:…]*$/u;
const NAMED_TEXT = /("([\w .-]{1,100})"\s*:\s*)("(?:[^"\\]|\\.)+")/g;

function withoutCredential(whole: string, start: string, name: string, written: string): string {
  const isCredential = isSecretName(name) && !/type$/i.test(name) && !WORDING.test(String(jsonIn(written)));
  return isCredential ? `${start}"${REDACTED}"` : whole;
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(textsIn) : [];
}

/** Tell it of every exchange before asking it to mask anything. */
export class HarSecrets {
  readonly #redactor: Redactor;

  constructor(redactor: Redactor) {
    this.#redactor = redactor;
  }

  /** A credential in one place may be repeated in another, under a name that does not give it away. */
  learn({ url, headers, body = "" }: Sent, answer: WholeAnswer): void {
    const fields = [new URL(url).search, body].map(fieldsIn);
    learnCredentials(this.#redactor, [headers, fields, answer.headers]);
    const set = (answer.headers["set-cookie"] ?? "").split("\n").map((line) => line.split(";")[0]);
    learnCookies(this.#redactor, [lowerCased(headers).cookie, ...set].join(";"));
    const text = answer.body.toString();
    for (const [token] of text.matchAll(JSON_WEB_TOKEN)) this.#redactor.add(token);
    this.#learnAnswered(jsonIn(text));
  }

  body(text: string, type: string, { isSent = false } = {}): string {
    const json = jsonIn(text);
    if (typeof json === "object") {
      // An answer is masked in place, because writing it anew would round long numbers.
      const masked = isSent ? "" : this.#redactor.text(text.replace(NAMED_TEXT, withoutCredential));
      // A secret that was a number has left a word without quotes.
      return jsonIn(masked) === undefined ? JSON.stringify(this.#redactor.value(json)) : masked;
    }
    if (type.includes("urlencoded")) return this.#redactor.text(`?${text}`).slice(1);
    // Minified code is full of what looks like a URL's parameters, such as `;token=t`.
    return /script|css/.test(type) && !this.#redactor.reveals(text) ? text : this.#redactor.text(text);
  }

  bytes(body: Buffer): Buffer {
    const text = body.toString("latin1");
    return this.#redactor.reveals(text) ? Buffer.from(this.#redactor.text(text), "latin1") : body;
  }

  #learnAnswered(json: unknown): void {
    if (!isMap(json) && !Array.isArray(json)) return;
    for (const [name, value] of Object.entries(json)) {
      // A word such as "password" would be masked in every other answer, scripts included.
      if (isSecretName(name)) for (const text of textsIn(value).filter(looksRandom)) this.#redactor.add(text);
      this.#learnAnswered(value);
    }
  }
}
