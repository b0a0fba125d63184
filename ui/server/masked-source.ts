// Masks the secrets in a playbook's text, in such a way that an edited copy can have them back.
import { type Redactor, type Span } from "../../base/index.ts";

const MASK = /\[redacted (\d+)\]/g;
const URL_PASSWORD = /(?<=:\/\/[^\s/?#@:"']*:)[^\s/?#"']+(?=@)/g;
/** A variable is named there, and its value is not. */
const ONLY_VARIABLE = /^\$\{[^}]*\}$/;

/** Each secret keeps one number, so a line gets its own back wherever it is moved, and whichever version it is from. */
export class SourceMasks {
  readonly #secrets: string[] = [];

  masked(source: string, redactors: Redactor[]): string {
    const matches = (pattern: RegExp): Span[] =>
      [...source.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
    // A text that only looks like a mask is hidden too, so that it comes back as it was.
    const spans = [
      ...redactors.flatMap((redactor) => redactor.spans(source)),
      ...matches(URL_PASSWORD),
      ...matches(MASK),
    ];
    let [text, done] = ["", 0];
    for (const [start, end] of joined(spans)) {
      // Line by line, so that an error's line number still holds.
      const masked = source.slice(start, end).replace(/\S.*/g, (part) => this.#maskOf(part));
      [text, done] = [text + source.slice(done, start) + masked, end];
    }
    return text + source.slice(done);
  }

  withSecrets(edited: string): string {
    return edited.replace(MASK, (mask, number: string) => this.#secrets[Number(number) - 1] ?? mask);
  }

  #maskOf(secret: string): string {
    if (ONLY_VARIABLE.test(secret)) return secret;
    return `[redacted ${this.#secrets.indexOf(secret) + 1 || this.#secrets.push(secret)}]`;
  }
}

/** In order, with those that overlap made one. */
function joined(spans: Span[]): Span[] {
  const all: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = all.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else all.push([start, end]);
  }
  return all;
}
