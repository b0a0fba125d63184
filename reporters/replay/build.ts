// Builds a recorded document node by node. Markup is never parsed, so a page comes out as its scripts had made it.
import { NAMESPACES } from "../../browser/index.ts";
import type { StoredDocument, StoredElement, StoredNode, StoredPage, StoredRoot, Trace } from "../../dsl/index.ts";
import { CONDITIONS, setInertAttribute } from "./attributes.ts";
import { emptyDocumentIn } from "./frames.ts";
import { showPicture } from "./pictures.ts";
import { Styles } from "./styles.ts";

/** These would ask for something, or could give a link its address back, whatever their attributes are called. */
const SILENCED = /^(link|base|animate|set)$/i;

interface Built {
  element: Element;
  stored: StoredElement;
}

function createElement(document: Document, { tag, namespace, frame }: StoredElement): Element {
  try {
    if (namespace !== undefined) return document.createElementNS(namespace, tag);
    // An `<object>` would not show a document that we build.
    return document.createElement(frame !== undefined && tag !== "frame" ? "iframe" : tag);
  } catch {
    return document.createElementNS(NAMESPACES.html, "span");
  }
}

function restoreField(element: Element, { value, checked, mixed, selected, files }: StoredElement): void {
  const field = element as HTMLInputElement & HTMLOptionElement;
  if (value !== undefined && field.type !== "file") field.value = value;
  if (checked !== undefined) Object.assign(field, { checked, indeterminate: mixed === true });
  if (selected !== undefined) field.selected = selected;
  if (!files?.length) return;
  const transfer = new DataTransfer();
  for (const name of files) transfer.items.add(new File([], name));
  field.files = transfer.files;
}

function raise({ element, stored }: Built): void {
  if (stored.layer?.kind === "modal") {
    element.removeAttribute("open");
    (element as HTMLDialogElement).showModal();
  } else {
    // One that is `auto` would close the others, and close at the reader's click.
    element.setAttribute("popover", "manual");
    (element as HTMLElement).showPopover();
  }
}

/** An animation would start again, so it is shown at its end, and an endless one at its start. */
function holdStill(root: Document | ShadowRoot): void {
  for (const animation of root.getAnimations()) {
    if (animation.playState !== "running" || !(animation.timeline && "currentTime" in animation.timeline)) continue;
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    else if (animation.effect?.getComputedTiming().endTime === Infinity) animation.pause();
  }
}

export class PageBuilder {
  readonly elements: Map<string, Element> = new Map();
  readonly #trace: Trace;
  readonly #page: StoredPage;
  readonly #built: Built[] = [];
  readonly #roots: (Document | ShadowRoot)[] = [];
  readonly #shown = new Set<StoredDocument>();

  constructor(trace: Trace, page: StoredPage) {
    this.#trace = trace;
    this.#page = page;
  }

  /** All that does not depend on pictures and fonts is there when this returns. */
  build(frame: HTMLIFrameElement, stored: StoredDocument | undefined): void {
    const document = emptyDocumentIn(frame, stored?.quirks === true);
    if (!document) return;
    if (!stored || this.#shown.has(stored)) return document.append(document.createElement("html"));
    this.#shown.add(stored);
    const first = this.#built.length;
    this.#fill(document, stored, new Styles(this.#trace, document, stored.media));
    const built = this.#built.slice(first);
    for (const { element, stored: own } of built) restoreField(element, own);
    const layers = built.filter(({ stored: own }) => own.layer);
    layers.sort((a, b) => (a.stored.layer?.order ?? 0) - (b.stored.layer?.order ?? 0)).forEach(raise);
    for (const { element, stored: own } of built) {
      const inner = this.#page.documents.find((child) => child.frame === own.frame);
      if (inner) this.build(element as HTMLIFrameElement, inner);
    }
  }

  async showPictures(): Promise<void> {
    const contentOf = ({ picture }: StoredElement): string | undefined => this.#trace.contents[picture ?? -1]?.data;
    await Promise.all(this.#built.map(({ element, stored }) => showPicture(element, stored, contentOf(stored))));
    // Fonts begin to load when the text is first laid out.
    this.settle();
    const loading = this.#roots.flatMap((root) => ("fonts" in root ? [...root.fonts] : []));
    await Promise.allSettled(loading.filter(({ status }) => status === "loading").map(({ loaded }) => loaded));
  }

  /** Puts everything where it was. A picture or a font that arrives may call for this again. */
  settle(): void {
    this.#roots.forEach(holdStill);
    for (const root of this.#roots) root.firstElementChild?.getBoundingClientRect();
    for (const { element, stored } of this.#built) if (stored.scroll) element.scrollTo(...stored.scroll);
  }

  #fill(root: Document | ShadowRoot, { children = [], sheets }: StoredRoot, styles: Styles): void {
    const document = root.ownerDocument ?? root;
    this.#roots.push(root);
    styles.adopt(root, sheets);
    for (const child of children) root.append(this.#node(child, document, styles));
  }

  #node(node: StoredNode, document: Document, styles: Styles): Node | string {
    if (typeof node === "string") return node;
    const stored =
      typeof node === "number" ? (JSON.parse(this.#trace.contents[node]?.data ?? "") as StoredElement) : node;
    const { tag, id, attributes = [], children = [], shadow, is, animated } = stored;
    const element = createElement(document, stored);
    const { style } = element as Partial<HTMLElement>;
    for (const [name, value] of SILENCED.test(tag) ? [] : attributes) {
      if (name !== "style") setInertAttribute(element, name, value);
      else if (style) style.cssText = styles.withContents(value);
    }
    if (animated && style) style.cssText += styles.withContents(animated);
    if (is?.length) element.setAttribute(CONDITIONS, is.join(" "));
    if (id !== undefined) this.elements.set(id, element);
    this.#built.push({ element, stored });
    if (shadow) this.#fill(element.attachShadow({ mode: "open" }), shadow, styles);
    for (const child of children) element.append(this.#node(child, document, styles));
    return element;
  }
}
