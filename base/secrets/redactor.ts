import { lettersAndDigits } from "../text.ts";
import { type DecodedText, decodeLayer, ESCAPINGS, SPACING } from "./escapes.ts";
import { isSecretName } from "./names.ts";
import { rewrittenForms } from "./rewritten.ts";

export const REDACTED = "[redacted]";

const SHORTEST_SECRET = 6;
/** JSON inside a URL inside an HTML attribute. */
const DEEPEST_ESCAPING = 3;
/** How a text ends that was cut short, with any escape that the cut left unfinished. */
const CUT_MARK = /(?:%\w?|&#?\w{0,6}|\\\w{0,4})?… \d+ more/g;
const SHORTEST_START = 4;
/** The values of fetch's `credentials` option, and the states of a payment's `authorization`. */
const SETTING = /^(include|same-origin|required|optional|pending|approved|declined|granted|denied)$/;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
const URL_USER = /(:\/\/)[^\s/?#"<>\\]*@/g;
const URL_PARAMETER = /(?<=[?&#;])([\w.%[\]-]{1,100})=(?!\$\{)/g;
const PARAMETER_VALUE = /[^\s&#"'<>\\]+/y;

export type Span = [start: number, end: number];

/** Masks the secrets it has been told about: raw, URL-, JSON-, XML- or base64-encoded, or rewritten by a page or a URL. */
export class Redactor {
  readonly #known = new Set<string>();
  readonly #short = new Set<string>();
  readonly #forms = new Set<string>();
  readonly #spacedForms = new Set<string>();
  readonly #words = new Set<string>();
  readonly #entered = new Set<string>();
  readonly #patterns: RegExp[] = [];

  /** A secret of under 6 characters is masked only if `declared`, and only as a whole word. */
  add(secret: string, options: { declared?: boolean } = {}): void {
    const trimmed = secret.trim();
    if (trimmed === "" || secret === REDACTED || this.#known.has(secret)) return;
    if (secret.length < SHORTEST_SECRET) {
      this.#short.add(secret);
      if (options.declared) this.#words.add(trimmed);
      return;
    }
    if (SETTING.test(secret) && !options.declared) return void this.#short.add(secret);
    this.#known.add(secret);
    this.#patterns.push(...rewrittenForms(trimmed));
    this.add(/^(?:Bearer|Basic|Token) +(\S+)$/.exec(trimmed)?.[1] ?? "");
    // A URL keeps a secret's own `%41` while it escapes the characters around it.
    const halfDecoded = ESCAPINGS.map((escaping) => decodeLayer(undecoded(secret), escaping)?.text ?? secret);
    const inYamlQuotes = secret.replaceAll("'", "''");
    const inOneLineField = secret.replace(/[\r\n\u200b\u00ad]/g, "");
    for (const form of [secret, trimmed, inYamlQuotes, inOneLineField, ...halfDecoded]) {
      if (form.length >= SHORTEST_SECRET) this.#forms.add(form);
    }
    for (const form of base64Forms(secret)) this.#forms.add(form);
    const spaced = trimmed.replace(SPACING.pattern, " ").trim();
    if (/\s/.test(secret) && spaced !== "") this.#spacedForms.add(spaced);
  }

  /** A field may cut or reformat a secret that is entered into it. What it then holds is secret too. */
  addHeld(entered: string, held: string): void {
    if (!this.isSecret(entered)) return;
    this.#entered.add(entered);
    if (held.includes(entered)) return;
    // An empty mask such as "(___) ___", or one box of a code, would be found all over the page.
    if (lettersAndDigits(held).length >= SHORTEST_START) this.add(held, { declared: this.reveals(entered) });
  }

  /** As `addHeld`, some time later. By then the field may hold something else, so the text must come from a secret. */
  addHeldLater(held: string): void {
    const now = lettersAndDigits(held);
    for (const entered of this.#entered) {
      const start = lettersAndDigits(entered).slice(0, SHORTEST_START);
      if (lettersAndDigits(entered).includes(now) || (start !== "" && now.includes(start))) this.addHeld(entered, held);
    }
  }

  /** Whether the text holds a secret, or is one that is too short to be masked. */
  isSecret(text: string): boolean {
    return this.wasGiven(text) || this.reveals(text);
  }

  /** Whether this very text was given as a secret, even one too short to be masked. */
  wasGiven(text: string): boolean {
    return this.#known.has(text) || this.#short.has(text);
  }

  /** Whether a text that is still being typed ends with the beginning of a secret, or has a mistyped one in it. */
  beginsSecret(text: string): boolean {
    const isBegun = (secret: string): boolean =>
      text.includes(secret.slice(0, SHORTEST_START)) ||
      Array.from({ length: SHORTEST_START }, (_, index) => secret.slice(0, index + 1)).some((start) =>
        text.endsWith(start),
      );
    return [...this.#known, ...this.#words].some(isBegun);
  }

  /** Whether the text breaks off in the middle of a secret. */
  endsInSecret(text: string): boolean {
    return [...this.#known].some((secret) => {
      const start = text.lastIndexOf(secret.slice(0, SHORTEST_START));
      return start >= 0 && !text.endsWith(secret) && secret.startsWith(text.slice(start));
    });
  }

  /** Whether `text` holds a secret in any of its forms. */
  reveals(text: string): boolean {
    return this.spans(text).length > 0;
  }

  /** Masks known secrets. URLs in the text also lose their user part and the values of secret-named parameters. */
  text(text: string): string {
    return this.textWith(text, []);
  }

  /** As `text`, and masks the stretches in `spans` too. */
  textWith(text: string, spans: Span[]): string {
    return maskParameters(replaceSpans(text, [...this.spans(text), ...spans]).replace(URL_USER, "$1"));
  }

  /** As `text`, for a text that is one URL, whose user part may hold any character. */
  url(url: string): string {
    return this.text(url).replace(/^([a-z][a-z\d+.-]*:\/\/)[^/?#]*@/i, "$1");
  }

  /** A copy of plain data with every text masked, and every text or number under a secret name. Keys are kept. */
  value(value: unknown, isSecret = false): unknown {
    if (typeof value === "string") return isSecret ? REDACTED : this.text(value).toWellFormed();
    if (typeof value === "number") return isSecret || this.reveals(String(value)) ? REDACTED : value;
    if (Array.isArray(value)) return value.map((item) => this.value(item, isSecret));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.value(item, isSecret || isSecretName(key))]),
    );
  }

  /** Where the text holds secrets, in no order. */
  spans(text: string): Span[] {
    const spans: Span[] = [];
    if (this.#known.size + this.#words.size === 0) return spans;
    const search = (view: DecodedText, depth: number): void => {
      for (const form of this.#forms) collect(spans, view, form, false);
      if (view.text.includes("… ")) collectStarts(spans, view, this.#forms);
      for (const word of this.#words) collect(spans, view, word, true);
      for (const pattern of this.#patterns)
        for (const { 0: found, index } of view.text.matchAll(pattern))
          spans.push([view.origin(index), view.origin(index + found.length)]);
      if (this.#spacedForms.size > 0) {
        const spaced = decodeLayer(view, SPACING) ?? view;
        for (const form of this.#spacedForms) collect(spans, spaced, form, form.length < SHORTEST_SECRET);
      }
      if (depth === DEEPEST_ESCAPING) return;
      for (const escaping of ESCAPINGS) {
        const decoded = decodeLayer(view, escaping);
        if (decoded) search(decoded, depth + 1);
      }
    };
    search(undecoded(text), 0);
    return spans.filter((span) => !isInsideMask(text, span));
  }
}

function undecoded(text: string): DecodedText {
  return { text, origin: (offset) => offset };
}

/** Base64 of a longer text holds one of three forms, by the secret's offset, less the characters it shares with its neighbours. */
function base64Forms(secret: string): string[] {
  const encodings: BufferEncoding[] = /[\u0100-\uffff]/.test(secret) ? ["utf8"] : ["utf8", "latin1"];
  return encodings.flatMap((encoding) => {
    const bytes = Buffer.from(secret, encoding);
    return [0, 1, 2].flatMap((offset) => {
      const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
      const ending = encoded.slice(Math.ceil((offset * 4) / 3));
      const inner = encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
      return [inner, ending, ending.replace(/=+$/, "")].flatMap((form) => [
        form,
        form.replaceAll("+", "-").replaceAll("/", "_"),
      ]);
    });
  });
}

function collect(spans: Span[], view: DecodedText, form: string, wholeWord: boolean): void {
  const { text } = view;
  for (let at = text.indexOf(form); at >= 0;) {
    let end = at + form.length;
    // Occurrences that overlap are one span. Taking the last within reach keeps a run like "aaaa…" linear.
    for (let step = 1; step > 0 && !wholeWord; end += step) {
      step = Math.max(0, text.slice(end - form.length, end + form.length - 1).lastIndexOf(form));
    }
    const inWord = wholeWord && WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(end));
    if (!inWord) spans.push([view.origin(at), view.origin(end)]);
    at = text.indexOf(form, wholeWord ? at + 1 : end);
  }
}

/** A text may have been cut in the middle of a secret before that secret became known. */
function collectStarts(spans: Span[], view: DecodedText, forms: Set<string>): void {
  const { text } = view;
  for (const { 0: mark, index } of text.matchAll(CUT_MARK)) {
    for (const form of forms) {
      const before = text.slice(Math.max(0, index - form.length), index);
      const start = form.slice(0, SHORTEST_START);
      let at = before.indexOf(start);
      while (at >= 0 && !form.startsWith(before.slice(at))) at = before.indexOf(start, at + 1);
      if (at >= 0) spans.push([view.origin(index - before.length + at), view.origin(index + mark.indexOf("…"))]);
    }
  }
}

/** Masking twice changes nothing, even when the secret is "redacted". */
function isInsideMask(text: string, [start, end]: Span): boolean {
  return (
    end - start <= REDACTED.length &&
    text.slice(Math.max(0, end - REDACTED.length), start + REDACTED.length).includes(REDACTED)
  );
}

function replaceSpans(text: string, spans: Span[]): string {
  let masked = "";
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= done) masked += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

function maskParameters(text: string): string {
  if (!text.includes("=")) return text;
  const spans: Span[] = [];
  for (const { 0: start, 1: name = "", index } of text.matchAll(URL_PARAMETER)) {
    if (index < (spans.at(-1)?.[1] ?? 0) || !isSecretName(name.replace(/%[\da-f]{2}/gi, " "))) continue;
    PARAMETER_VALUE.lastIndex = index + start.length;
    if (PARAMETER_VALUE.test(text)) spans.push([index + start.length, PARAMETER_VALUE.lastIndex]);
  }
  return replaceSpans(text, spans);
}
