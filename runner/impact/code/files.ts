import path from "node:path";
import { addTo } from "../../../base/index.ts";
import { CODE_EXTENSIONS, textIfAny } from "../../coverage/sources.ts";
import type { Repository } from "../repository.ts";
import { type Outline, outlineOf } from "./outline.ts";

const { posix } = path;

export const isCode = (name: string): boolean => [...CODE_EXTENSIONS, "cts"].includes(posix.extname(name).slice(1));
const withoutExtension = (name: string): string => (isCode(name) ? name.replace(/\.\w+$/, "") : name);

/** What an import may call a file: `ui/src/index.ts` is `ui/src/index`, `ui/src` or `ui`. */
function importNamesOf(name: string): string[] {
  const stem = withoutExtension(name);
  return [...new Set([stem, stem.replace(/(^|\/)index$/, ""), stem.replace(/\/(src|lib)(\/index$|(?=\/))/, "")])];
}

const endsIn = (name: string, tail: string): boolean => `/${name}`.endsWith(`/${tail}`);

/** The repository's code, each file read and parsed at most once. */
export class CodeFiles {
  readonly names: string[];
  readonly #repository: Repository;
  readonly #byBasename = new Map<string, string[]>();
  readonly #byImportName = new Map<string, { name: string; known: string }[]>();
  readonly #texts = new Map<string, string | undefined>();
  readonly #outlines = new Map<string, Outline | undefined>();

  constructor(repository: Repository, files: string[]) {
    this.#repository = repository;
    this.names = files.filter(isCode);
    for (const name of this.names) {
      addTo(this.#byBasename, posix.basename(name), name);
      for (const known of importNamesOf(name)) addTo(this.#byImportName, posix.basename(known), { name, known });
    }
  }

  /** The files whose path ends in `tail`. A link stands for the file that it leads to. */
  endingIn(tail: string): string[] {
    const found = (this.#byBasename.get(posix.basename(tail)) ?? []).filter((name) => endsIn(name, tail));
    return [...new Set(found.map((name) => this.#repository.nameOf(this.#repository.fileOf(name))))];
  }

  text(name: string): string | undefined {
    if (!this.#texts.has(name)) this.#texts.set(name, textIfAny(this.#repository.fileOf(name)));
    return this.#texts.get(name);
  }

  outline(name: string): Outline | undefined {
    const text = this.text(name);
    if (text !== undefined && !this.#outlines.has(name)) this.#outlines.set(name, outlineOf(name, text));
    return this.#outlines.get(name);
  }

  /** The files that an import may mean. A bundler's aliases are unknown here, so `@/a/b` is every file that ends in `a/b`. */
  imported(written: string, from: string): string[] {
    const bare = withoutExtension(written.replace(/\?.*/s, "").replace(/\/$/, ""));
    const isRelative = /^\.\.?(\/|$)/.test(bare);
    const wanted = isRelative ? posix.join(posix.dirname(from), bare) : bare.replace(/^([@~#$][^/]*\/|[@~#$/])/, "");
    const namesakes = this.#byImportName.get(posix.basename(wanted)) ?? [];
    return namesakes
      .filter(({ known }) => (isRelative ? known === wanted : endsIn(known, wanted)))
      .map(({ name }) => name);
  }
}

/** `start`, and all that `next` leads to from there. */
export function closureOf<T>(start: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(start);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}
