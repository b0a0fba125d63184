// A page may spread a secret over several texts, fields or attributes, none of which gives it away alone.
import type { Span } from "../../base/index.ts";
import type { DocumentState, ElementPart, RootPart } from "../../browser/index.ts";
import type { TraceSecrets } from "./secrets.ts";

const NEVER_SPLIT = new Set(["class", "style", "d", "points", "transform"]);
const LONGEST_PIECE_IN_ATTRIBUTE = 2000;

/** A child by its place, `value` for a field's value, or `@` and an attribute's name. */
type Place = number | string;

interface Piece {
  owner: RootPart | ElementPart;
  place: Place;
  text: string;
  /** How much was trimmed from its start. */
  offset?: number;
}

/** The runs of pieces that a reader could put together, each in the order of the document. */
function runsIn({ parts: { all }, root }: DocumentState): Piece[][] {
  const [texts, values, attributes]: [Piece[], Piece[], Piece[]] = [[], [], []];
  const byName = new Map<string, Piece[]>();
  function visit(owner: RootPart | ElementPart): void {
    if ("tag" in owner) {
      if (owner.value) values.push({ owner, place: "value", text: owner.value });
      for (const [name, text] of owner.attributes) {
        if (NEVER_SPLIT.has(name) || text.length > LONGEST_PIECE_IN_ATTRIBUTE) continue;
        if (!byName.has(name)) byName.set(name, []);
        for (const run of [attributes, byName.get(name)]) run?.push({ owner, place: `@${name}`, text });
      }
      if (owner.shadow !== undefined) visit(all[owner.shadow] as RootPart);
    }
    owner.children.forEach((child, place) =>
      typeof child === "string" ? texts.push({ owner, place, text: child }) : visit(all[child] as ElementPart),
    );
  }
  visit(all[root] as RootPart);
  const trimmed = texts.map(({ text, ...piece }) => ({
    ...piece,
    text: text.trim(),
    offset: text.length - text.trimStart().length,
  }));
  return [texts, trimmed, values, attributes, ...byName.values()];
}

export class SplitSecrets {
  readonly #spans = new Map<object, Map<Place, Span[]>>();

  constructor(documents: DocumentState[], secrets: TraceSecrets) {
    for (const document of documents)
      for (const run of runsIn(document)) if (run.length > 1) this.#search(run, secrets);
  }

  /** The stretches of one text that are a piece of a secret in some state of the page. */
  at(owner: object, place: Place): Span[] {
    return this.#spans.get(owner)?.get(place) ?? [];
  }

  #search(run: Piece[], secrets: TraceSecrets): void {
    const found = secrets.spans(run.map(({ text }) => text).join("")).sort(([a], [b]) => a - b);
    let [first, firstAt] = [0, 0];
    for (const [start, end] of found) {
      while (first < run.length && firstAt + (run[first]?.text.length ?? 0) <= start)
        firstAt += run[first++]?.text.length ?? 0;
      for (let [index, at] = [first, firstAt]; at < end; index++) {
        const { owner, place, text, offset = 0 } = run[index] as Piece;
        const span: Span = [offset + Math.max(0, start - at), offset + Math.min(text.length, end - at)];
        at += text.length;
        const known = this.at(owner, place);
        if (text === "" || known.some(([from, to]) => from === span[0] && to === span[1])) continue;
        this.#spans.set(owner, (this.#spans.get(owner) ?? new Map<Place, Span[]>()).set(place, [...known, span]));
      }
    }
  }
}
