// Texts and maps as JSON, Starlark and JavaScript spell them, with their places. Anything else is only stepped over.
import { isMap, jsonIn, textOf } from "../../../base/index.ts";
import type { WrittenValue } from "./written-value.ts";

export type Language = "json" | "starlark" | "javascript";

const STRING = /r?(?:"""[^]*?"""|'''[^]*?'''|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*')|`(?:\\[^]|[^`\\])*`/.source;
const TOKEN = new RegExp(`${STRING}|[\\p{L}\\p{N}_$.-]+|[=!<>]=|[^]`, "uy");
const BLANKS: Record<Language, RegExp> = {
  json: /(?:\s|\/\/.*|\/\*[^]*?\*\/)*/y,
  javascript: /(?:\s|\/\/.*|\/\*[^]*?\*\/)*/y,
  starlark: /(?:\s|#.*|\\\n)*/y,
};
const CLOSING = [")", "]", "}", ""];

export interface CodeValue extends WrittenValue {
  /** As it is written. */
  source: string;
}

/** What a string, a number or a boolean says. */
function spelt(source: string): string | undefined {
  if (/^(-?\d+|true|false)$/i.test(source)) return source;
  const [, raw, quote, body] = /^(r?)("""|'''|["'`])([^]*)\2$/.exec(source) ?? [];
  if (body === undefined || (quote === "`" && body.includes("${"))) return undefined;
  if (raw) return body;
  const value = jsonIn(
    `"${body.replace(/\\[^]|"/g, (part) => ({ '"': '\\"', "\\'": "'", "\\`": "`" })[part] ?? part)}"`,
  );
  return typeof value === "string" ? value : undefined;
}

/** `old` is the text that it replaces, whose quotes it takes. */
function spell(value: unknown, old: string, language: Language): string {
  if (isMap(value)) {
    const entries = Object.entries(value).map(
      ([key, item]) => `${language === "javascript" ? key : JSON.stringify(key)}: ${spell(item, "", language)}`,
    );
    return language === "starlark" ? `{${entries.join(", ")}}` : `{ ${entries.join(", ")} }`;
  }
  if (typeof value === "boolean" && language === "starlark") return value ? "True" : "False";
  const double = JSON.stringify(value);
  const isSingle = /^r?'/.test(old) || (language !== "json" && !old.startsWith('"') && textOf(value).includes('"'));
  if (typeof value !== "string" || !isSingle) return double;
  return `'${double.slice(1, -1).replace(/\\[^]|'/g, (part) => ({ '\\"': '"', "'": "\\'" })[part] ?? part)}'`;
}

export class CodeReader {
  readonly #text: string;
  readonly #language: Language;
  #token = "";
  #start = 0;
  /** Of the token before this one. */
  #end: number;
  #comments = 0;

  constructor(text: string, offset: number, language: Language) {
    this.#text = text;
    this.#language = language;
    this.#start = this.#end = offset;
    this.#advance();
  }

  /** Reads up to the next comma or closing bracket. */
  value(): CodeValue {
    const [start, first, comments] = [this.#start, this.#token, this.#comments];
    const entries = first === "{" ? this.#entries() : undefined;
    if (first !== "{") this.#skip();
    const [alone, hasComment] = [this.#endsValue(), this.#comments > comments && entries !== undefined];
    while (!this.#endsValue()) this.#skip();
    const [end, source] = [this.#end, this.#text.slice(start, this.#end)];
    return {
      source,
      ...(alone && { entries, text: entries ? undefined : spelt(source) }),
      hasComment,
      replacedBy: (value) => ({ start, end, text: spell(value, source, this.#language) }),
    };
  }

  /** The arguments of the call that starts here, each under its name or its position. */
  arguments(): Map<string | number, CodeValue> {
    const found = new Map<string | number, CodeValue>();
    this.#advance();
    if (this.#token !== "(") return found;
    do {
      this.#advance();
      if (CLOSING.includes(this.#token)) break;
      const isNamed = new CodeReader(this.#text, this.#start + this.#token.length, this.#language).#token === "=";
      const key = isNamed ? [this.#advance(), this.#advance()][0] : undefined;
      found.set(key ?? found.size, this.value());
    } while (this.#sees(","));
    return found;
  }

  /** Undefined for a map that is more than a list of keys and values. */
  #entries(): Map<string, CodeValue> | undefined {
    const entries = new Map<string, CodeValue>();
    let isPlain = true;
    do {
      this.#advance();
      if (CLOSING.includes(this.#token)) break;
      const token = this.#token;
      const key = spelt(token) ?? (this.#language === "javascript" ? token : undefined);
      this.#skip();
      if (key !== undefined && this.#sees(":")) {
        this.#advance();
        entries.set(key, this.value());
      } else for (isPlain = false; !this.#endsValue();) this.#skip();
    } while (this.#sees(","));
    this.#advance();
    return isPlain ? entries : undefined;
  }

  #sees(token: string): boolean {
    return this.#token === token;
  }

  #endsValue(): boolean {
    return this.#sees(",") || CLOSING.includes(this.#token);
  }

  /** Steps over one token, or over brackets with all that they hold. */
  #skip(): void {
    let depth = 0;
    do {
      const token = this.#advance();
      depth += ["(", "[", "{"].includes(token) ? 1 : CLOSING.includes(token) ? -1 : 0;
    } while (depth > 0 && this.#token !== "");
  }

  /** Returns the token that it leaves. */
  #advance(): string {
    const [left, blanks] = [this.#token, BLANKS[this.#language]];
    blanks.lastIndex = this.#end = this.#start + left.length;
    const blank = blanks.exec(this.#text)?.[0] ?? "";
    if (/[#/]/.test(blank) && left !== "}") this.#comments++;
    TOKEN.lastIndex = this.#start = this.#end + blank.length;
    this.#token = TOKEN.exec(this.#text)?.[0] ?? "";
    return left;
  }
}
