// Which element a person means by pressing on a part of the page.
import { styleOf } from "../dom/look.ts";
import { closest, contains, elementAt } from "../dom/tree.ts";
import { isControl } from "../input/controls.ts";
import { operables } from "../reading/operable.ts";

const LARGEST_ICON_PX = 64;
const WIDEST_BUTTON_PX = 240;
const SCROLLBAR_PX = 20;
/** A part of a tab or a tree's item that does something of its own. */
const OWN_ACTION = /close|remove|delete|trash|clear|edit|toggle|expand|collapse|twist|switcher|caret|arrow|chevron/i;

export function isSmall(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return Math.max(width, height) <= LARGEST_ICON_PX;
}

/** As the backdrop of a dialog does. */
export function fillsViewport(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return (
    styleOf(element).position === "fixed" && width >= innerWidth - SCROLLBAR_PX && height >= innerHeight - SCROLLBAR_PX
  );
}

export function operableAround(hit: Element): Element | null {
  const all = new Set(operables());
  return closest(hit, (element) => all.has(element));
}

export function middleOf(element: Element): { x: number; y: number } {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Whether a press in its middle would go to something else that can be operated. */
export function hasOtherInMiddle(element: Element): boolean {
  const { x, y } = middleOf(element);
  const hit = elementAt(x, y);
  const other = hit && contains(element, hit) && operableAround(hit);
  return Boolean(other && other !== element && contains(element, other));
}

/** A whole icon, and not a stroke of it. */
function wholeOf(hit: Element): Element {
  const icon = hit.closest("svg");
  return icon && isSmall(icon) ? icon : hit;
}

function partWithOwnAction(hit: Element, owner: Element): Element | null {
  if (owner.matches("button,a[href],label,summary,input,select")) return null;
  const actsAlone = (part: Element): boolean =>
    isSmall(part) &&
    OWN_ACTION.test(["class", "title", "aria-label", "data-testid"].map((name) => part.getAttribute(name)).join());
  const part = closest(hit, (element) => element === owner || actsAlone(element));
  return part === owner ? null : part;
}

/** The element that a person who presses on `hit` would say that they pressed. */
export function meantBy(hit: Element): Element {
  const whole = wholeOf(hit);
  const control = closest(whole, isControl);
  const owner = control?.matches("button,a[href]") ? control : (operableAround(whole) ?? control);
  if (!owner) return whole;
  const part = partWithOwnAction(whole, owner);
  if (part) return part;
  if (isControl(owner)) return hasOtherInMiddle(owner) || owner.matches("[role=listbox]") ? whole : owner;
  if (owner instanceof SVGElement && !(owner instanceof SVGSVGElement)) return owner;
  // Words in a card name it better than all of its text does. A whole pane may take the focus, and still be no button.
  const isCard = styleOf(owner).cursor !== "auto" || owner.matches("[onclick],[draggable=true]");
  const isIconInRow = isSmall(whole) && owner.getBoundingClientRect().width > WIDEST_BUTTON_PX;
  return whole.textContent.trim() !== "" || isIconInRow || hasOtherInMiddle(owner) || !isCard ? whole : owner;
}
