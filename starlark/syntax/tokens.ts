import type { Advice } from "../errors.ts";
import { typeOf } from "../values/values.ts";
import { scan, type Token } from "./scanner.ts";
import type { Source } from "./source.ts";
import type { Name } from "./tree.ts";

const MAX_NESTING = 200;
const SHOWN_BARE = new Set(["newline", "indent", "outdent", "end of file", "name"]);

const show = (kind: string): string => (SHOWN_BARE.has(kind) ? kind : `'${kind}'`);

/** The parser's place in the tokens. */
export class Tokens {
  readonly source: Source;
  current: Token;
  readonly #rest: Iterator<Token, void>;
  #nesting = 0;

  constructor(source: Source) {
    this.source = source;
    this.#rest = scan(source);
    this.current = this.#read();
  }

  sees(...kinds: string[]): boolean {
    return kinds.includes(this.current.kind);
  }

  take(): Token {
    const token = this.current;
    this.current = this.#read();
    return token;
  }

  accept(kind: string): boolean {
    if (this.current.kind !== kind) return false;
    this.take();
    return true;
  }

  expect(kind: string): Token {
    return this.current.kind === kind ? this.take() : this.unexpected(show(kind));
  }

  name(): Name {
    const { at, value } = this.current;
    if (!this.sees("name") || typeof value !== "string") return this.unexpected("a name");
    this.take();
    return { kind: "name", at, name: value };
  }

  /** Reads items up to and including `closing`. A comma follows each, and is optional after the last. */
  commaList<T>(closing: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(closing)) {
      items.push(item());
      if (!this.sees(closing) && !this.accept(",")) this.unexpected(`',' or ${show(closing)}`);
    }
    return items;
  }

  nested<T>(parse: () => T): T {
    if (++this.#nesting > MAX_NESTING) this.refuse(this.current.at, `nested more than ${MAX_NESTING} levels deep`);
    const result = parse();
    this.#nesting--;
    return result;
  }

  unexpected(wanted: string): never {
    const { kind, at, value } = this.current;
    if (kind === "indent") this.refuse(at, "unexpected indentation");
    const got = kind === "literal" ? `${typeOf(value)} literal` : show(kind);
    const hint = kind === "**" ? "for a power, use math.pow(x, y)" : undefined;
    return this.refuse(at, `syntax error: got ${got}, want ${wanted}`, { hint });
  }

  refuse(at: number, message: string, advice?: Advice): never {
    throw this.source.error(at, message, advice);
  }

  #read(): Token {
    return this.#rest.next().value ?? { kind: "end of file", at: this.source.text.length, value: null };
  }
}
