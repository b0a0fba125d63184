// Traces the functions that V8 counted in one script back to the parts of source files.
import { decodedMappings, type EncodedSourceMap, TraceMap } from "@jridgewell/trace-mapping";
import { type CallSite, type Outline, outlineOf, type Part } from "../code/outline.ts";
import type { Origins } from "./origins.ts";

/** How a call begins in built code: `a(`, `new a.b(`, `.b(`, or `(0, a.b)(`. */
const BUILT_CALL = /^(?:new\s+)?(?:\(0,\s*)?\??\.?((?:[\w$#]+\??\.)*[\w$#]+)\)?(?:\?\.)?[(`]/;

export interface Span {
  start: number;
  end: number;
}

/** One source file as one script holds it. */
export interface TracedSource {
  names: string[];
  /** Absent when its parts cannot be told apart, so that all of them count as run. */
  outline?: Outline;
  /** The parts whose code was found in the script. The bundler may have put any other one anywhere. */
  located: Set<number>;
  /** The calls that are still a call in the script. */
  keptCalls: Set<CallSite>;
}

export interface TracedScript {
  sources: TracedSource[];
  /** For each function of the script, the parts that its own code came from. */
  partsIn: Map<Span, Map<TracedSource, Set<number>>>;
}

/** For each offset, one more than the index of the innermost span there, or 0. */
function innermostAt(length: number, spans: Span[]): Uint32Array {
  const at = new Uint32Array(length + 1);
  const outerFirst = [...spans.entries()].sort(([, a], [, b]) => a.start - b.start || b.end - a.end);
  for (const [index, { start, end }] of outerFirst) at.fill(index + 1, start, end);
  return at;
}

function lineStarts(text: string): number[] {
  return [0, ...[...text.matchAll(/\r\n?|\n/g)].map((match) => match.index + match[0].length)];
}

/** Finds what stands at an offset of a source. */
class SourceIndex {
  readonly traced: TracedSource;
  readonly lines: number[];
  readonly #text: string;
  readonly #parts: Part[];
  readonly #calls: CallSite[];
  readonly #bodies: Uint32Array;
  readonly #functions: Uint32Array;
  readonly #callees: Uint32Array;

  constructor(names: string[], text: string) {
    // Tools do not agree on whether these two characters end a line.
    const outline = /[\u2028\u2029]/.test(text) ? undefined : outlineOf(names[0] ?? "", text);
    const { length } = text;
    this.traced = { names, outline, located: new Set([0]), keptCalls: new Set() };
    this.#text = text;
    this.lines = lineStarts(text);
    this.#parts = outline?.parts ?? [];
    this.#calls = this.#parts.flatMap(({ calls }) => calls);
    this.#bodies = innermostAt(length, this.#parts);
    this.#functions = innermostAt(
      length,
      this.#parts.map(({ head, end }) => ({ start: head, end })),
    );
    this.#callees = innermostAt(length, this.#calls);
  }

  partAt(offset: number): number {
    return Math.max(0, (this.#bodies[offset] ?? 0) - 1);
  }

  closesPartAt(offset: number): boolean {
    return this.#text[offset] === "}" && this.#parts[this.partAt(offset)]?.end === offset + 1;
  }

  /** The part whose signature is at the offset. */
  partBegunAt(offset: number): number | undefined {
    const index = (this.#functions[offset] ?? 0) - 1;
    return index > 0 && offset <= (this.#parts[index]?.start ?? -1) ? index : undefined;
  }

  /** The map says that `at` in the script came from `offset`, where it may know a `name`. */
  noteCallAt(offset: number, script: string, at: number, name: string | undefined): void {
    const call = this.#calls[(this.#callees[offset] ?? 0) - 1];
    if (!call) return;
    const built = script.slice(at, at + 120);
    // A minifier leaves out the empty brackets of `new Basket()`.
    const callee = (script.endsWith("new ", at) ? /^([\w$.]+)/ : BUILT_CALL).exec(built)?.[1];
    if (callee && (name?.replace(/^#/, "") === call.name || callee.split(/[.#]/).includes(call.name)))
      this.traced.keptCalls.add(call);
  }
}

function traceOwnSource(source: SourceIndex, functions: Span[]): TracedScript {
  const { traced } = source;
  const partsIn: TracedScript["partsIn"] = new Map();
  for (const span of functions) {
    const part = source.partBegunAt(span.start);
    if (part === undefined || traced.outline?.parts[part]?.end !== span.end) continue;
    traced.located.add(part);
    partsIn.set(span, new Map([[traced, new Set([part])]]));
  }
  traced.keptCalls = new Set(traced.outline?.parts.flatMap(({ calls }) => calls));
  return { sources: [traced], partsIn };
}

/** A place in a function of the script, and where the map says that it came from. */
interface Mapping {
  span: Span;
  at: number;
  source: SourceIndex;
  offset: number;
  name: string | undefined;
  /** The mapping before it in the script. */
  previous: Pick<Mapping, "source" | "offset"> | undefined;
}

function* mappingsOf(
  text: string,
  map: object,
  sources: (SourceIndex | undefined)[],
  functions: Span[],
): Generator<Mapping> {
  const decoded = new TraceMap(map as EncodedSourceMap);
  const [lines, functionAt] = [lineStarts(text), innermostAt(text.length, functions)];
  let previous: Mapping["previous"];
  for (const [line, segments] of decodedMappings(decoded).entries()) {
    for (const [column, sourceIndex = -1, sourceLine = 0, sourceColumn = 0, nameIndex = -1] of segments) {
      const [source, at] = [sources[sourceIndex], (lines[line] ?? Infinity) + column];
      const span = functions[(functionAt[at] ?? 0) - 1];
      const place = source && { source, offset: (source.lines[sourceLine] ?? Infinity) + sourceColumn };
      if (place && span) yield { ...place, span, at, name: decoded.names[nameIndex], previous };
      previous = place;
    }
  }
}

/** `functions` are all that any test saw of the script, whether they ran or not. */
export function traceScript(text: string, { map, sources: origins }: Origins, functions: Span[]): TracedScript {
  const sources = origins.map((origin) => origin && new SourceIndex(origin.names, origin.text));
  const traced = sources.flatMap((source) => source?.traced ?? []);
  const partsIn: TracedScript["partsIn"] = new Map();
  if (!map) return sources[0] ? traceOwnSource(sources[0], functions) : { sources: [], partsIn };
  if (traced.length === 0) return { sources: [], partsIn };

  /** The part whose signature each function begins with, if any. */
  const begins = new Map<Span, { source: SourceIndex; part: number | undefined }>();
  for (const { span, at, source, offset, name, previous } of mappingsOf(text, map, sources, functions)) {
    const before = previous?.source === source ? previous.offset : undefined;
    // A minifier may map only the name before an arrow function, and not the function itself.
    const first = begins.get(span) ?? { source, part: source.partBegunAt(offset) ?? source.partBegunAt(before ?? -1) };
    const [part, isFirst] = [source.partAt(offset), !begins.has(span)];
    begins.set(span, first);
    // What a tool adds after a function, as React's refresh does, is mapped to that function's last place.
    const isAdded = !isFirst && (offset === before || source.closesPartAt(offset));
    if (isAdded && !(first.source === source && first.part === part)) continue;
    const held = partsIn.get(span) ?? new Map<TracedSource, Set<number>>();
    partsIn.set(span, held.set(source.traced, (held.get(source.traced) ?? new Set<number>()).add(part)));
    source.noteCallAt(offset, text, at, name);
  }
  // A function that begins and goes on as its source does shows that the map is exact there, also for what was inlined.
  for (const [span, { source, part }] of begins) {
    if (part === undefined || !partsIn.get(span)?.get(source.traced)?.has(part)) continue;
    source.traced.located.add(part);
    for (const [{ located, outline }, parts] of partsIn.get(span) ?? [])
      for (const other of parts) if (outline?.parts[other]?.names.length) located.add(other);
  }
  return { sources: traced, partsIn };
}
