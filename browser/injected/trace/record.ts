// Reads the document for a trace, and changes nothing in it. Only what has changed since the last look is read again.
import {
  type DocumentLook,
  type ElementPart,
  type LookRequest,
  NAMESPACES,
  type PartId,
  type RootPart,
} from "../../trace/parts.ts";
import { numberOf } from "../dom/nodes.ts";
import { conditionsIn, readerFor, scrollOf, type State } from "./element-state.ts";
import { PartList } from "./part-list.ts";
import { readSheets } from "./sheets.ts";

const MOST_ELEMENTS = 100_000;
const DEEPEST = 600;
const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };
/** What these hold is never shown. Styles are read from their sheets. */
const KEPT_EMPTY = new Set(["script", "noscript", "style", "template", "iframe", "noframes", "noembed"]);
const DEVICE_QUERIES = [
  ...["hover", "any-hover"].flatMap((feature) => [`${feature}: hover`, `${feature}: none`]),
  ...["pointer", "any-pointer"].flatMap((feature) => ["fine", "coarse", "none"].map((is) => `${feature}: ${is}`)),
  ...["light", "dark"].map((scheme) => `prefers-color-scheme: ${scheme}`),
  ...["reduce", "no-preference"].map((wish) => `prefers-reduced-motion: ${wish}`),
  "scripting: enabled",
];

interface Known {
  fixed: Pick<ElementPart, "tag" | "namespace" | "node" | "attributes">;
  nodes: (Element | string)[];
  reader: ReturnType<typeof readerFor>;
  /** What the element's latest part was made of. */
  latest?: { id: PartId; children: (PartId | string)[]; state: string };
}

function nodesIn(parent: Node): (Element | string)[] {
  const nodes: (Element | string)[] = [];
  for (let child = parent.firstChild; child; child = child.nextSibling) {
    if (child instanceof Element) nodes.push(child);
    else if (child instanceof Text) nodes.push(child.data);
  }
  return nodes;
}

function learn(element: Element): Known {
  const [tag, namespace] = [element.localName, element.namespaceURI ?? ""];
  const names = tag === "script" ? [] : element.getAttributeNames();
  return {
    fixed: {
      tag,
      namespace: namespace === NAMESPACES.html ? undefined : namespace,
      node: numberOf(element),
      attributes: names.map((name) => [name, name === "srcdoc" ? "" : (element.getAttribute(name) ?? "")]),
    },
    nodes: KEPT_EMPTY.has(tag) ? [] : nodesIn(element),
    reader: readerFor(element),
  };
}

class DocumentReader {
  readonly list: PartList;
  readonly #known = new WeakMap<Node, Known>();
  readonly #watched = new WeakSet<Node>();
  /** What happened inside these while they were out of the document was not observed. */
  #inserted = new WeakSet<Node>();
  #room = 0;
  readonly #observer = new MutationObserver((records) => this.#forget(records));

  constructor(request: LookRequest) {
    this.list = new PartList(request);
  }

  read(): PartId {
    this.#forget(this.#observer.takeRecords());
    this.#room = MOST_ELEMENTS;
    const root = this.#root(document, 0, false);
    this.#inserted = new WeakSet();
    const media = DEVICE_QUERIES.filter((query) => matchMedia(`(${query})`).matches);
    const quirks = document.compatMode === "BackCompat";
    return this.list.update(document, { ...root, base: document.baseURI, quirks, media });
  }

  stop(): void {
    this.#observer.disconnect();
  }

  #forget(records: MutationRecord[]): void {
    for (const { type, target, addedNodes } of records) {
      this.#known.delete(type === "characterData" ? (target.parentNode ?? target) : target);
      if (type === "childList") for (const node of addedNodes) this.#inserted.add(node);
    }
  }

  #root(root: Document | ShadowRoot, depth: number, isNew: boolean): RootPart {
    if (!this.#watched.has(root)) this.#observer.observe(root, CHANGES);
    this.#watched.add(root);
    const children = this.#children(nodesIn(root), conditionsIn(root), depth, isNew);
    return { children, sheets: readSheets(root, this.list) };
  }

  #children(
    nodes: Known["nodes"],
    conditions: Map<Element, State>,
    depth: number,
    isNew: boolean,
  ): (PartId | string)[] {
    const children: (PartId | string)[] = [];
    for (const node of nodes) {
      if (typeof node === "string") children.push(node);
      else if (depth < DEEPEST && this.#room-- > 0) children.push(this.#element(node, conditions, depth + 1, isNew));
      else {
        this.#known.delete(node);
        this.list.gaps.add(`Only the first ${MOST_ELEMENTS} elements of the page were kept, to a depth of ${DEEPEST}.`);
      }
    }
    return children;
  }

  #element(element: Element, conditions: Map<Element, State>, depth: number, isInNew: boolean): PartId {
    const isNew = isInNew || this.#inserted.has(element);
    let known = isNew ? undefined : this.#known.get(element);
    if (!known) this.#known.set(element, (known = learn(element)));
    const children = this.#children(known.nodes, conditions, depth, isNew);
    const { latest, fixed } = known;
    const root = element.shadowRoot;
    const shadow = root ? { shadow: this.list.update(root, this.#root(root, depth, isNew)) } : undefined;
    const [own, scroll, condition] = [known.reader?.(element, this.list), scrollOf(element), conditions.get(element)];
    const all = (shadow ?? own ?? scroll ?? condition) && { ...shadow, ...own, ...scroll, ...condition };
    const state = all ? JSON.stringify(all) : "";
    const isSame = latest?.state === state && latest.children.length === children.length;
    if (isSame && latest.children.every((child, at) => child === children[at])) return latest.id;
    known.latest = { id: this.list.add({ ...fixed, children, ...all }), children, state };
    return known.latest.id;
  }
}

let reader: DocumentReader | undefined;

export function recordDocument(request: LookRequest): DocumentLook {
  if (reader?.list.name !== request.list) {
    reader?.stop();
    reader = new DocumentReader(request);
  }
  const { list } = reader;
  list.isThorough = request.thorough;
  list.gaps.clear();
  const root = reader.read();
  const viewport = { width: innerWidth, height: innerHeight };
  return { root, parts: list.takeAdded(), title: document.title, viewport, gaps: [...list.gaps] };
}
