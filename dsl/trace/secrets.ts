// A trace holds far more of the application than a report does, so it masks more than the session's own secrets:
// cookies, credentials in headers, and whatever a field, a body or an attribute holds under a secret name.
import { isSecretName, looksRandom, REDACTED, Redactor, type Span } from "../../base/index.ts";
import type { Cookie } from "../../browser/index.ts";

/** Each secret is looked for in all of the trace. */
const MOST_LEARNT = 500;
const CREDENTIAL_HEADER = /^((proxy-)?authorization|(set-)?cookie2?)$/i;
/** These have a secret's name, but only say how to sign in or what a site may send. */
const OPEN_HEADER = /^(access-control-|(www|proxy)-authenticate$|sec-)/i;
const FORGERY_GUARD = /[cx]srf|authenticity/i;
const SESSION_COOKIE = /sess|sid$/i;

/** A name and its value: in JSON, in a form's data, and in a multipart body. A cut may have left the value open. */
const NAMED_VALUES = [
  /"([\w .-]{1,100})"\s*:\s*"((?:[^"\\]|\\.)+)/dg,
  /(?:^|&)([\w.%[\]-]{1,100})=([^&\s]+)/dg,
  /; name="([^"]{1,100})"\r\n\r\n([^\r]+)/dg,
];

export const namesSecret = (name: string): boolean => isSecretName(name) || FORGERY_GUARD.test(name);

const isSecretHeader = (name: string): boolean =>
  CREDENTIAL_HEADER.test(name) || (namesSecret(name) && !OPEN_HEADER.test(name));

function namedSecretsIn(body: string): Span[] {
  return NAMED_VALUES.flatMap((pattern) =>
    [...body.matchAll(pattern)].flatMap(({ 1: name = "", indices }): Span[] =>
      indices?.[2] && namesSecret(name) ? [indices[2]] : [],
    ),
  );
}

/** Tell it of everything before asking it to mask anything. */
export class TraceSecrets {
  readonly #session: Redactor;
  readonly #own = new Redactor();
  readonly #learnt = new Set<string>();

  constructor(session: Redactor) {
    this.#session = session;
  }

  learn(secret: string): void {
    this.#own.add(secret);
  }

  /** For a value that only its name makes a secret. */
  learnIfRandom(value: string): void {
    if (!looksRandom(value) || /^(https?:)?\//.test(value) || this.#learnt.size >= MOST_LEARNT) return;
    this.#learnt.add(value);
    this.learn(value);
  }

  learnCookie({ name, value, httpOnly }: Pick<Cookie, "name" | "value"> & { httpOnly?: boolean }): void {
    if (httpOnly || namesSecret(name) || SESSION_COOKIE.test(name) || looksRandom(value)) this.learn(value);
  }

  learnHeaders(headers: Record<string, string>): void {
    for (const [name, value] of Object.entries(headers)) {
      if (/^(set-)?cookie$/i.test(name)) {
        const pairs = /^set/i.test(name) ? /^([^=;\n]+)=([^;\n]*)/gm : /([^=; ]+)=([^;]*)/g;
        for (const [, key = "", held = ""] of value.matchAll(pairs)) this.learnCookie({ name: key, value: held });
      } else if (CREDENTIAL_HEADER.test(name)) [value, value.replace(/^\S+ +/, "")].forEach((form) => this.learn(form));
      else if (isSecretHeader(name)) this.learnIfRandom(value);
    }
  }

  learnBody(body: string): void {
    for (const span of namedSecretsIn(body)) this.learnIfRandom(body.slice(...span));
  }

  spans(text: string): Span[] {
    return [...this.#session.spans(text), ...this.#own.spans(text)];
  }

  /** Bytes cannot be masked, only left out. */
  areIn(bytes: Buffer): boolean {
    return this.spans(bytes.toString()).length > 0;
  }

  text(text: string, alsoMasked: Span[] = []): string {
    return this.#session.textWith(text, [...this.#own.spans(text), ...alsoMasked]);
  }

  url(url: string): string {
    return this.#session.url(this.text(url));
  }

  body(body: string): string {
    return this.text(body, namedSecretsIn(body));
  }

  headers(headers: Record<string, string>): Record<string, string> {
    return Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [
        this.text(name),
        isSecretHeader(name) ? REDACTED : this.text(value),
      ]),
    );
  }
}
