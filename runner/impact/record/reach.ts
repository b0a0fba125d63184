// Which parts of which source files a test has run. A doubt always counts as run.
import type { CodeFiles } from "../code/files.ts";
import { type Binding, FoldedCalls } from "./folded.ts";
import type { Span, TracedScript, TracedSource } from "./trace.ts";

export interface ScriptRun {
  script: TracedScript;
  /** Undefined when any function may have run. */
  ran: Span[] | undefined;
}

/** The indexes of the parts that ran, by the name of their file. */
export type Reach = Map<string, Set<number>>;

export class ReachFinder {
  readonly #code: CodeFiles;
  readonly #loaded = new Map<string, FoldedCalls>();
  readonly #goneCalls = new Map<TracedSource, Binding[][]>();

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
    const folded: Binding[] = [];
    for (const { script, ran } of runs) {
      const counted = partsCounted(script, ran ?? []);
      for (const source of script.sources) {
        const parts = partsRun(source, ran && (counted.get(source) ?? new Set()));
        const gone = this.#goneFrom(source);
        for (const part of parts?.calling ?? []) folded.push(...(gone[part] ?? []));
        for (const file of source.names) mark(file, parts?.ran ?? this.#code.outline(file)?.parts.keys() ?? []);
      }
    }
    const calls = this.#foldedIn([...reach.keys()].sort());
    for (const file of calls.files) mark(file, []);
    for (const { file, parts } of calls.reachedBy(folded)) mark(file, parts);
    return reach;
  }

  /** For each part, what is named in the calls that it no longer makes. */
  #goneFrom(source: TracedSource): Binding[][] {
    const { names, outline, keptCalls } = source;
    const gone =
      this.#goneCalls.get(source) ??
      (outline?.parts ?? []).map(({ calls }) => {
        const references = calls.filter((call) => !keptCalls.has(call)).flatMap((call) => call.references);
        return references.length > 0 ? names.map((file) => ({ file, parts: [], references })) : [];
      });
    this.#goneCalls.set(source, gone);
    return gone;
  }

  /** Many tests load the same files. */
  #foldedIn(sources: string[]): FoldedCalls {
    const key = sources.join("\0");
    const loaded = this.#loaded.get(key) ?? new FoldedCalls(sources, this.#code);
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

/** Undefined for all of them. */
function partsRun(
  { outline, located }: TracedSource,
  counted: Set<number> | undefined,
): { ran: Set<number>; calling: Set<number> } | undefined {
  const ran = new Set<number>();
  /** Not those that are only absent: one with a name runs through a call, which is then gone too. */
  const calling = new Set<number>();
  outline?.parts.forEach(({ parent, names }, index) => {
    const isCounted = index === 0 || (counted?.has(index) ?? true);
    if (isCounted || (!located.has(index) && ran.has(parent))) ran.add(index);
    if (isCounted || (ran.has(index) && names.length === 0 && calling.has(parent))) calling.add(index);
  });
  return outline && { ran, calling };
}
