import { perLook, styleOf } from "./look.ts";
import { drawnBox, imageOf } from "./shapes.ts";
import { allElements, childrenOf, contains, elementAt, parentOf } from "./tree.ts";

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

/** Whether the element is a box of no width or height that clips what it holds, as a closed accordion is. */
function isCollapsed(element: Element): boolean {
  if (element === document.documentElement || element === document.body) return false;
  if (styleOf(element).overflow === "visible") return false;
  const { overflowX, overflowY, display } = styleOf(element);
  if (display === "inline" || display === "contents") return false;
  const { width, height } = element.getBoundingClientRect();
  return (width === 0 && overflowX !== "visible") || (height === 0 && overflowY !== "visible");
}

const clipsAll: (element: Element) => boolean = perLook((element) => isCollapsed(element) || isClippedAway(element));

function isClippedAway(element: Element): boolean {
  const { position } = styleOf(element);
  // A positioned element escapes the clipping of ancestors below its containing block.
  const escapes = position === "fixed" || position === "absolute";
  if (escapes && !(element instanceof HTMLElement)) return false;
  const container = escapes && element instanceof HTMLElement ? element.offsetParent : parentOf(element);
  return container !== null && clipsAll(container);
}

function showsContent(element: Element): boolean {
  return childrenOf(element).some((child) =>
    child instanceof Text
      ? styleOf(element).visibility === "visible" && child.data.trim() !== "" && textRects(child).length > 0
      : child instanceof Element && isVisible(child),
  );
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
  if (hasArea(element.getBoundingClientRect()) || drawnBox(element)) return !isClippedAway(element);
  // A styled checkbox is often a sizeless input that its label draws.
  if (isCheckbox(element))
    return labelsOf(element).some((label) =>
      !contains(label, element) ? isVisible(label) : hasArea(label.getBoundingClientRect()),
    );
  return !clipsAll(element) && showsContent(element);
});

export const isAriaHidden: (element: Element) => boolean = perLook((element) => {
  if (element === document.body) return false;
  const parent = parentOf(element);
  return element.getAttribute("aria-hidden") === "true" || (parent !== null && isAriaHidden(parent));
});

const topModal = perLook<void, Element | undefined>((): Element | undefined => {
  const modals = allElements().filter((element) => element instanceof HTMLDialogElement && element.matches(":modal"));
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
