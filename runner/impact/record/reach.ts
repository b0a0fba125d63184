// Which parts of which source files a test has run. A doubt always counts as run.
import { addTo, closureOf, type CodeFiles } from "../code/files.ts";
import { childrenOf, type Outline } from "../code/outline.ts";
import type { Span, TracedScript, TracedSource } from "./trace.ts";

export interface ScriptRun {
  script: TracedScript;
  /** Undefined when any function may have run. */
  ran: Span[] | undefined;
}

/** The indexes of the parts that ran, by the name of their file. */
export type Reach = Map<string, Set<number>>;

interface NamedPart {
  file: string;
  outline: Outline;
  /** The part, and all those inside it. */
  indexes: number[];
}

/** What follows from having loaded some files. Many tests load the same ones. */
interface Loaded {
  /** With those that they import, whose constants and small functions a bundler may have copied. */
  files: Set<string>;
  partsNamed: Map<string, NamedPart[]>;
  aliases: Map<string, string[]>;
}

function loadedWith(sources: Iterable<string>, code: CodeFiles): Loaded {
  const files = closureOf(sources, (file) =>
    (code.outline(file)?.imports ?? []).flatMap((written) => code.imported(written, file)),
  );
  const loaded: Loaded = { files, partsNamed: new Map(), aliases: new Map() };
  for (const file of files) {
    const outline = code.outline(file);
    if (!outline) continue;
    const children = childrenOf(outline.parts.map(({ parent }) => parent));
    for (const [second, first] of outline.aliases) addTo(loaded.aliases, second, first);
    outline.parts.forEach(({ names }, index) => {
      const indexes = [...closureOf([index], (each) => children[each] ?? [])];
      for (const name of names) addTo(loaded.partsNamed, name, { file, outline, indexes });
    });
  }
  return loaded;
}

export class ReachFinder {
  readonly #code: CodeFiles;
  readonly #loaded = new Map<string, Loaded>();

  constructor(code: CodeFiles) {
    this.#code = code;
  }

  reachOf(runs: ScriptRun[]): Reach {
    const reach: Reach = new Map();
    const mark = (file: string, indexes: Iterable<number>): void => {
      const [marked, parts] = [reach.get(file) ?? new Set([0]), this.#code.outline(file)?.parts ?? []];
      for (const index of indexes)
        for (let at = index; at > 0 && !marked.has(at); at = parts[at]?.parent ?? 0) marked.add(at);
      reach.set(file, marked);
    };
    const folded = new Set<string>();
    for (const { script, ran } of runs) {
      const counted = partsCounted(script, ran ?? []);
      for (const source of script.sources) {
        const parts = partsRun(source, ran && (counted.get(source) ?? new Set()), folded);
        for (const file of source.names) mark(file, parts ?? this.#code.outline(file)?.parts.keys() ?? []);
      }
    }
    const { files, partsNamed, aliases } = this.#loadedWith([...reach.keys()].sort());
    for (const file of files) mark(file, []);
    // A call that is gone was inlined or dropped, and may have left no trace of its function, or of what that calls.
    for (const name of folded) {
      for (const first of aliases.get(name) ?? []) folded.add(first);
      for (const { file, outline, indexes } of partsNamed.get(name) ?? []) {
        mark(file, indexes);
        for (const call of indexes.flatMap((index) => outline.parts[index]?.calls ?? []))
          for (const called of [call.name, ...call.passes]) folded.add(called);
      }
    }
    return reach;
  }

  #loadedWith(sources: string[]): Loaded {
    const key = sources.join("\0");
    const loaded = this.#loaded.get(key) ?? loadedWith(sources, this.#code);
    this.#loaded.set(key, loaded);
    return loaded;
  }
}

function partsCounted({ partsIn }: TracedScript, ran: Span[]): Map<TracedSource, Set<number>> {
  const counted = new Map<TracedSource, Set<number>>();
  for (const span of ran) {
    for (const [source, parts] of partsIn.get(span) ?? []) {
      const all = counted.get(source) ?? new Set();
      for (const part of parts) all.add(part);
      counted.set(source, all);
    }
  }
  return counted;
}

/** Undefined for all of them. Adds to `folded` the names in the calls that those parts no longer make. */
function partsRun(
  source: TracedSource,
  counted: Set<number> | undefined,
  folded: Set<string>,
): Set<number> | undefined {
  const { outline, located, keptCalls } = source;
  const ran = new Set<number>();
  /** Not those that are only absent: one with a name runs through a call, which is then gone too. */
  const calling = new Set<number>();
  outline?.parts.forEach(({ parent, names, calls }, index) => {
    const isCounted = index === 0 || (counted?.has(index) ?? true);
    if (isCounted || (!located.has(index) && ran.has(parent))) ran.add(index);
    if (!isCounted && !(ran.has(index) && names.length === 0 && calling.has(parent))) return;
    calling.add(index);
    for (const call of calls)
      if (!keptCalls.has(call)) for (const name of [call.name, ...call.passes]) folded.add(name);
  });
  return outline && ran;
}
