// Which elements a person can operate.
import { perLook, styleOf } from "../dom/look.ts";
import { allElements, holdersOf, parentOf } from "../dom/tree.ts";
import { isAriaHidden, isInert, isVisible } from "../dom/visibility.ts";
import { isControl } from "../input/controls.ts";
import { isEditingHost, roleOf } from "../targets/roles.ts";
import { hasListener } from "./listeners.ts";

const HAND_CURSORS = new Set(["pointer", "move", "grab"]);

export const isShown = (element: Element): boolean => isVisible(element) && !isAriaHidden(element);

const inControl: (element: Element) => boolean = perLook((element) => {
  const parent = parentOf(element);
  if (!parent) return false;
  return (
    (isControl(parent) && roleOf(parent) !== "listbox") ||
    (parent instanceof HTMLLabelElement && parent.control !== null) ||
    inControl(parent)
  );
});

const wrappers = perLook<void, Set<Element>>(() => holdersOf(allElements().filter(isControl)));

function takesInput(element: Element): boolean {
  if (element instanceof HTMLOptionElement) return false;
  if (isControl(element) || (element.hasAttribute("contenteditable") && isEditingHost(element))) return true;
  if (element.matches("html,body,iframe,slot") || inControl(element)) return false;
  if (element instanceof HTMLLabelElement && element.control) return !isVisible(element.control);
  if (element.matches('[onclick],[ondblclick],[onmousedown],[draggable=true],[tabindex]:not([tabindex^="-"])')) {
    // A web component's host often takes the events of the one control that it draws.
    return !(element.shadowRoot && wrappers().has(element));
  }
  // A listener on a container usually serves the controls in it.
  if (hasListener.has(element) && !wrappers().has(element)) return true;
  const [parent, { cursor }] = [parentOf(element), styleOf(element)];
  if (!HAND_CURSORS.has(cursor) || (parent && styleOf(parent).cursor === cursor)) return false;
  return !(element.shadowRoot && wrappers().has(element));
}

function isWrittenOn(word: Element, shape: Element): boolean {
  const [{ x, y, width, height }, box] = [word.getBoundingClientRect(), shape.getBoundingClientRect()];
  const middle = { x: x + width / 2, y: y + height / 2 };
  return middle.x >= box.left && middle.x <= box.right && middle.y >= box.top && middle.y <= box.bottom;
}

/** A diagram's node is a group of a shape that takes the input and a label over it. Gives that shape. */
const labelledShapeIn = perLook((group: Element | null): Element | undefined => {
  if (!(group instanceof SVGGElement)) return undefined;
  const shapes = [...group.children].filter((child) => child instanceof SVGGeometryElement && takesInput(child));
  const words = [...group.querySelectorAll(":scope > :is(text,foreignObject), :scope > g > :is(text,foreignObject)")];
  const [only, other] = shapes.filter((shape) => words.some((word) => isVisible(word) && isWrittenOn(word, shape)));
  return only && !other && !only.matches("[aria-label],[aria-labelledby],[role]") ? only : undefined;
});

function isOperable(element: Element): boolean {
  if (!(element instanceof SVGElement)) return takesInput(element);
  if (labelledShapeIn(element.parentElement) === element) return false;
  return takesInput(element) || labelledShapeIn(element) !== undefined;
}

/** Hidden ones too. */
export const operables = perLook<void, Element[]>(() =>
  allElements().filter((element) => isOperable(element) && !isInert(element)),
);
