import { perLook, styleOf } from "./look.ts";
import { drawnBox, imageOf } from "./shapes.ts";
import { childrenOf, contains, elementAt, elementsMatching, parentOf, subtree } from "./tree.ts";

export function textRects(text: Text): DOMRect[] {
  const range = document.createRange();
  range.selectNode(text);
  return [...range.getClientRects()].filter(hasArea);
}

export function hasArea(rect: DOMRectReadOnly): boolean {
  return rect.width > 0 && rect.height > 0;
}

export function isCheckbox(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  return labelsByControl(element.getRootNode()).get(element) ?? [];
}

// `element.labels` searches the whole tree for each control, which is quadratic over a long form.
const labelsByControl = perLook((root: Node) => {
  const labels = new Map<Element, HTMLLabelElement[]>();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return labels;
  for (const label of root.querySelectorAll("label")) {
    if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
  }
  return labels;
});

const AXES = [
  { overflow: "overflowX", inner: "clientWidth", size: "width", start: "left", end: "right" },
  { overflow: "overflowY", inner: "clientHeight", size: "height", start: "top", end: "bottom" },
] as const;

/** Whether something at this place can be seen. */
type Opening = (box: DOMRect) => boolean;
const SHUT: Opening = () => false;

/**
 * A box that clips what it holds and has no room for it, as a closed accordion, shows nothing, whatever its border. If it
 * keeps its padding, it shows only what reaches into that. Undefined for any other element.
 */
const ownOpening = perLook((element: Element): Opening | undefined => {
  if (element === document.documentElement || element === document.body) return undefined;
  const style = styleOf(element);
  const containsPaint = /paint|content|strict/.test(style.contain);
  if ((style.overflow === "visible" && !containsPaint) || style.display === "inline" || style.display === "contents")
    return undefined;
  const overflowOf = (axis: "overflowX" | "overflowY"): string =>
    containsPaint && style[axis] === "visible" ? "clip" : style[axis];
  const outer = element.getBoundingClientRect();
  const clipped = AXES.filter(({ overflow }) => overflowOf(overflow) !== "visible");
  const isHtml = element instanceof HTMLElement;
  if (clipped.some(({ size, inner }) => outer[size] === 0 || (isHtml && element[inner] === 0))) return SHUT;
  const pixels = (property: string): number => Number.parseFloat(style.getPropertyValue(property));
  const axis = clipped.find(
    ({ overflow, inner, start, end }) =>
      isHtml &&
      /hidden|clip/.test(overflowOf(overflow)) &&
      element[inner] - pixels(`padding-${start}`) - pixels(`padding-${end}`) < 1,
  );
  if (!axis) return undefined;
  const { start, end } = axis;
  const [from, to] = [outer[start] + pixels(`border-${start}-width`), outer[end] - pixels(`border-${end}-width`)];
  return (box) => box[start] < to && box[end] > from;
});

/** What the collapsed boxes among the element and those around it leave of its content. */
const openingIn: (element: Element) => Opening | undefined = perLook((element) => {
  const [own, outer] = [ownOpening(element), openingAround(element)];
  return own && outer ? (box) => own(box) && outer(box) : (own ?? outer);
});

function openingAround(element: Element): Opening | undefined {
  const { position } = styleOf(element);
  // A positioned element escapes the clipping of ancestors below its containing block.
  const escapes = position === "fixed" || position === "absolute";
  if (escapes && !(element instanceof HTMLElement)) return undefined;
  const container = escapes && element instanceof HTMLElement ? element.offsetParent : parentOf(element);
  return container ? openingIn(container) : undefined;
}

function showsContent(element: Element): boolean {
  return childrenOf(element).some((child) =>
    child instanceof Text
      ? styleOf(element).visibility === "visible" && child.data.trim() !== "" && textRects(child).length > 0
      : child instanceof Element && isVisible(child),
  );
}

/** Whether the element is a closed panel out of which nothing shows. */
export function isClosed(element: Element): boolean {
  const opening = ownOpening(element);
  return opening === SHUT ? !subtree(element).some(isVisible) : opening !== undefined && !showsContent(element);
}

/** Whether a person could see the element, scrolling if need be. Transparent counts as visible. */
export const isVisible: (element: Element) => boolean = perLook((element) => {
  if (element instanceof HTMLAreaElement) {
    const image = imageOf(element);
    return image !== undefined && isVisible(image);
  }
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return styleOf(element).display === "contents" && showsContent(element);
  }
  if (element === document.body || element === document.documentElement) return true;
  const box = element.getBoundingClientRect();
  // The border of a closed panel does not make the panel visible. An <hr> is nothing but its border.
  const isClosedPanel = ownOpening(element) === SHUT && element.hasChildNodes() && !element.matches("textarea,select");
  if (isClosedPanel) return false;
  if (hasArea(box) || drawnBox(element)) return openingAround(element)?.(box) ?? true;
  // A styled checkbox is often a sizeless input that its label draws.
  if (isCheckbox(element))
    return labelsOf(element).some((label) =>
      !contains(label, element) ? isVisible(label) : hasArea(label.getBoundingClientRect()),
    );
  return (openingIn(element)?.(box) ?? true) && showsContent(element);
});

export const isAriaHidden: (element: Element) => boolean = perLook((element) => {
  if (element === document.body) return false;
  const parent = parentOf(element);
  return element.getAttribute("aria-hidden") === "true" || (parent !== null && isAriaHidden(parent));
});

const topModal = perLook<void, Element | undefined>((): Element | undefined => {
  const modals = elementsMatching("dialog:modal");
  if (modals.length < 2) return modals[0];
  // Only the topmost one takes the pointer, and its backdrop fills the viewport.
  const hit = elementAt(0, 0);
  return modals.findLast((modal) => contains(modal, hit)) ?? modals.at(-1);
});

/** Whether a modal dialog or the `inert` attribute has put the element out of reach. */
export const isInert: (element: Element) => boolean = perLook((element) => {
  if (element.hasAttribute("inert")) return true;
  if (element === topModal()) return false;
  const parent = parentOf(element);
  return parent ? isInert(parent) : topModal() !== undefined;
});
