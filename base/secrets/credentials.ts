// Teaches a redactor the credentials in what a browser sends and stores, which never had a variable's name.
import { jsonIn } from "../plain-data.ts";
import { isSecretName } from "./names.ts";
import type { Redactor } from "./redactor.ts";

/** A long run with no spaces, of letters and digits both, as session ids and tokens are and preferences are not. */
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z])[\w.~+/=%:|-]{16,}$/i;

/** For what a browser stores. Values such as `compact` are left alone: masking them would hide the page's own words. */
export function learnTokens(redactor: Redactor, value: unknown, isSecret: boolean): void {
  if (typeof value === "object" && value !== null) {
    for (const [name, inner] of Object.entries(value)) learnTokens(redactor, inner, isSecretName(name));
  } else if (typeof value === "string") {
    if (isSecret || LOOKS_RANDOM.test(value)) redactor.add(value);
    if (/^[[{"]/.test(value)) learnTokens(redactor, jsonIn(value), isSecret);
  }
}

export function learnCookie(redactor: Redactor, cookie: { name: string; value: string; httpOnly?: boolean }): void {
  const { name, value, httpOnly = false } = cookie;
  learnTokens(redactor, value, httpOnly || isSecretName(name) || /sess|sid|jwt|[cx]srf/i.test(name));
}

/** For a `Cookie` header. */
export function learnCookies(redactor: Redactor, header: string): void {
  for (const [, name = "", value = ""] of header.matchAll(/([^=; ]+)=([^;]*)/g)) learnCookie(redactor, { name, value });
}

/** For a value that only its name makes a secret. A word such as "Password" would be masked all over the page. */
export const looksRandom = (value: string): boolean =>
  !/\s/.test(value) && (value.length >= 20 || (value.length >= 8 && /\d/.test(value)));

/** The fields of a body or a query, which is JSON or a form. */
export const fieldsIn = (text: string): unknown => jsonIn(text) ?? Object.fromEntries(new URLSearchParams(text));

/** For headers, and the fields of a form or of JSON, however deep. Only the names decide. */
export function learnCredentials(redactor: Redactor, fields: unknown): void {
  for (const [name, value] of Object.entries(typeof fields === "object" ? (fields ?? {}) : {})) {
    if (typeof value !== "string") learnCredentials(redactor, value);
    else if (/^(proxy-)?authorization$/i.test(name)) redactor.add(value.replace(/^\w+ +/, ""));
    else if (isSecretName(name) && !/type$/i.test(name)) redactor.add(value);
  }
}
