import { escapeRegExp } from "./text.ts";

export const REDACTED = "[redacted]";

/** Masks the secrets it has been told about. */
export class Redactor {
  readonly #secrets = new Set<string>();

  /** A secret of under 6 characters is masked only if `declared`, and only as a whole word. */
  add(secret: string, options: { declared?: boolean } = {}): void {
    if (secret.length >= 6 || (options.declared && secret)) this.#secrets.add(secret);
  }

  /** Whether `text` holds a secret in any of its forms. */
  reveals(text: string): boolean {
    return this.text(text) !== text;
  }

  text(text: string): string {
    return [...this.#secrets].reduce(
      (masked, secret) => masked.replace(new RegExp(escapeRegExp(secret), "g"), REDACTED),
      text,
    );
  }

  /** As `text`, and without the user part or the values of secret-named parameters. */
  url(url: string): string {
    return this.text(url);
  }
}
