import { isSecretName, learnCookie, learnTokens, Redactor } from "../../base/index.ts";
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

/**
 * Teaches a redactor the credentials in a login. Values such as `theme=compact` or a user's name are left alone:
 * masking them would hide the page's own words from every failure.
 */
export function addLoginSecrets(redactor: Redactor, { cookies, origins }: StorageState): void {
  for (const cookie of cookies) learnCookie(redactor, cookie);
  for (const { localStorage, sessionStorage = [], indexedDB } of origins) {
    for (const { name, value } of [...localStorage, ...sessionStorage])
      learnTokens(redactor, value, isSecretName(name));
    learnTokens(redactor, indexedDB, false);
  }
}
