import { isSecretName, Redactor } from "../../base/index.ts";
import type { StorageState } from "../../browser/index.ts";

/** Masks what is known to be secret before any playbook runs, for messages that come from outside one. */
export function redactorFor(variables: (Record<string, unknown> | undefined)[], declared: readonly string[]): Redactor {
  const redactor = new Redactor();
  for (const [name, value] of variables.flatMap((values) => Object.entries(values ?? {}))) {
    if (typeof value !== "string" || !(declared.includes(name) || isSecretName(name))) continue;
    const filled = value.replace(/\$\{env\.(\w+)\}/g, (_, variable: string) => process.env[variable] ?? "");
    redactor.add(filled, { declared: declared.includes(name) });
  }
  return redactor;
}

/** A long run with no spaces, of letters and digits both, as session ids and tokens are and preferences are not. */
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z])[\w.~+/=%:|-]{16,}$/i;

function addTokens(redactor: Redactor, value: unknown, isSecret: boolean): void {
  if (typeof value === "object" && value !== null) {
    for (const [name, inner] of Object.entries(value)) addTokens(redactor, inner, isSecretName(name));
  } else if (typeof value === "string") {
    if (isSecret || LOOKS_RANDOM.test(value)) redactor.add(value);
    try {
      if (/^[[{"]/.test(value)) addTokens(redactor, JSON.parse(value), isSecret);
    } catch {
      // It only began like JSON.
    }
  }
}

/**
 * Teaches a redactor the credentials in a login. Values such as `theme=compact` or a user's name are left alone:
 * masking them would hide the page's own words from every failure.
 */
export function addLoginSecrets(redactor: Redactor, { cookies, origins }: StorageState): void {
  for (const { name, value, httpOnly } of cookies) {
    addTokens(redactor, value, httpOnly || isSecretName(name) || /sess|sid|jwt|[cx]srf/i.test(name));
  }
  for (const { localStorage, sessionStorage = [], indexedDB } of origins) {
    for (const { name, value } of [...localStorage, ...sessionStorage]) addTokens(redactor, value, isSecretName(name));
    addTokens(redactor, indexedDB, false);
  }
}
