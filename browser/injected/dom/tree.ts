// The rendered tree: shadow roots in place of their hosts' children, and slots filled.
import { perLook } from "./look.ts";

export function parentOf(node: Element | Text): Element | null {
  const parent = node.assignedSlot ?? node.parentElement;
  return parent ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** The element itself or its nearest ancestor that passes `test`. */
export function closest(element: Element | null, test: (candidate: Element) => boolean): Element | null {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

export function contains(ancestor: Element, element: Element | null): boolean {
  return closest(element, (candidate) => candidate === ancestor) !== null;
}

/** Every element that has one of `parts` somewhere inside. */
export function holdersOf(parts: Iterable<Element>): Set<Element> {
  const found = new Set<Element>();
  for (const part of parts)
    for (let parent = parentOf(part); parent && !found.has(parent); parent = parentOf(parent)) found.add(parent);
  return found;
}

/** `root` and every element below it in rendered order. Children that no slot shows are included, last. */
export function subtree(root: Element): Element[] {
  const found: Element[] = [];
  const visit = (element: Element): void => {
    found.push(element);
    const shadow = element.shadowRoot;
    for (let child = shadow?.firstElementChild; child; child = child.nextElementSibling) visit(child);
    if (element instanceof HTMLSlotElement) element.assignedElements().forEach(visit);
    for (let child = element.firstElementChild; child; child = child.nextElementSibling) {
      if (!shadow || !child.assignedSlot) visit(child);
    }
  };
  visit(root);
  return found;
}

/** Most pages have no shadow root, and for those the browser's own walk is several times as quick. */
const wholePage = perLook<void, { elements: Element[]; roots: ShadowRoot[] }>(() => {
  const elements: Element[] = [];
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT);
  for (let element; (element = walker.nextNode() as Element | null); elements.push(element)) {
    if (!element.shadowRoot) continue;
    const rendered = subtree(document.documentElement);
    return { elements: rendered, roots: rendered.flatMap((each) => each.shadowRoot ?? []) };
  }
  return { elements, roots: [] };
});

export const allElements = (): Element[] => wholePage().elements;

export const shadowRoots = (): ShadowRoot[] => wholePage().roots;

/** Those of `allElements` that match a selector. */
export const elementsMatching: (selector: string) => readonly Element[] = perLook((selector) =>
  shadowRoots().length === 0
    ? Array.from(document.querySelectorAll(selector))
    : allElements().filter((element) => element.matches(selector)),
);

/** The elements that an attribute such as `aria-labelledby` names. */
export function referencedBy(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute);
  const root = element.getRootNode();
  if (!ids || !(root instanceof Document || root instanceof ShadowRoot)) return [];
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** The innermost element that a pointer at this place would reach. */
export function elementAt(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const root = element.shadowRoot;
    // Over slotted text the top hit is the host itself; what shows the text comes next.
    const top = root.elementFromPoint(x, y);
    const inner = top === element ? root.elementsFromPoint(x, y).find((hit) => hit.getRootNode() === root) : top;
    if (!inner) break;
    element = inner;
  }
  return element;
}
