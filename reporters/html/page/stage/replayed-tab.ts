// A replayed page as a tab: its documents, where its elements are, and targets for them.
import { REDACTED } from "../../../../base/index.ts";
import { type DurableTarget, type Picker, PICKER_NAME, provenTarget, type Query } from "../../../../browser/index.ts";
import { ACTIVE_IN_SELECTOR, OWN_PREFIX } from "../../../replay/attributes.ts";

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

interface Match {
  element: Element;
  inert: boolean;
}

/** What the live page did not have: a masked secret, and the attributes that keep a replay from going anywhere. */
const MADE_UP = [REDACTED, OWN_PREFIX, "about:blank"];

const documentIn = (frame: Element): Document | undefined => (frame as HTMLIFrameElement).contentDocument ?? undefined;

export class ReplayedTab {
  /** The top one first. */
  readonly documents: Document[];
  readonly #pickers = new Map<Document, Picker<Element>>();
  readonly #top: Document;
  readonly #testIdAttribute: string | undefined;

  constructor(top: Document, testIdAttribute?: string) {
    this.#top = top;
    this.#testIdAttribute = testIdAttribute;
    this.documents = [top];
    for (const document of this.documents) {
      const items = this.#pickerOf(document).query({ css: "iframe,frame", includeHidden: true }, null);
      this.documents.push(...items.flatMap(({ element, frame }) => (frame && documentIn(element)) ?? []));
    }
  }

  meantBy(element: Element): Element {
    return this.#pickerOf(element.ownerDocument).meantBy(element);
  }

  /** In the pixels of the tab's viewport. */
  boxOf(element: Element): Box {
    const { left, top, width, height } = element.getBoundingClientRect();
    const frame = this.#frameOf(element);
    if (!frame) return { left, top, width, height };
    const [outer, { paddingLeft, paddingTop }] = [this.boxOf(frame), getComputedStyle(frame)];
    return {
      left: left + outer.left + frame.clientLeft + Number.parseFloat(paddingLeft),
      top: top + outer.top + frame.clientTop + Number.parseFloat(paddingTop),
      width,
      height,
    };
  }

  targetOf(picked: Element): Promise<DurableTarget | undefined> {
    return provenTarget(picked, {
      hasFrames: () => this.documents.length > 1,
      targetOf: (element, skip) => Promise.resolve(this.#pickerOf(element.ownerDocument).durableTarget(element, skip)),
      matches: (query) => Promise.resolve(this.#locate(query)),
      isSame: Object.is,
      frameOf: (element) => Promise.resolve(this.#frameOf(element)),
      isUnfit: (level) => {
        const text = JSON.stringify({ ...level, within: undefined, cutFrom: undefined }).replaceAll("\\", "");
        return MADE_UP.some((mark) => text.includes(mark));
      },
    });
  }

  /** Throws for a target that only the live page can answer. */
  matchesOf(query: Query): Element[] {
    for (let level: Query | undefined = query; level; level = level.within)
      if (level.has ?? level.near ?? level.ref) throw new Error("has, near and refs cannot be tried here");
    return this.#locate(query);
  }

  #frameOf({ ownerDocument }: Element): Element | undefined {
    return ownerDocument === this.#top ? undefined : (ownerDocument.defaultView?.frameElement ?? undefined);
  }

  #pickerOf(document: Document): Picker<Element> {
    const create = Reflect.get(globalThis, PICKER_NAME) as (view: Window | null) => Picker<Element>;
    const picker = this.#pickers.get(document) ?? create(document.defaultView);
    if (this.#testIdAttribute) picker.useTestIdAttribute(this.#testIdAttribute);
    this.#pickers.set(document, picker);
    return picker;
  }

  /** As a step does it: from the outside in, and what a modal has made inert counts only if nothing else matches. */
  #locate({ within, nth, ...level }: Query): Element[] {
    const css = level.css?.replace(ACTIVE_IN_SELECTOR, `${OWN_PREFIX}$&`);
    const found = this.#search(this.#top, { ...level, css }, within ? this.#locate(within) : null);
    const inReach = found.filter(({ inert }) => !inert);
    const elements = (inReach.length > 0 ? inReach : found).map(({ element }) => element);
    return nth === undefined ? elements : elements.slice(nth, nth + 1 || undefined);
  }

  #search(document: Document, level: Query, scopes: Element[] | null): Match[] {
    const own = scopes?.filter((scope) => scope.ownerDocument === document) ?? null;
    return this.#pickerOf(document)
      .query(level, own)
      .flatMap(({ element, inert, frame }) => {
        if (!frame) return { element, inert };
        const inner = (frame.visible || level.includeHidden) && documentIn(element);
        const matches = inner ? this.#search(inner, level, frame.inScope ? null : scopes) : [];
        return matches.map((match) => ({ ...match, inert: match.inert || inert }));
      });
  }
}
