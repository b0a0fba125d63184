// An element's states, from HTML or from ARIA. Null means that it cannot have the state at all.
import type { ElementState } from "../../model/page-api.ts";
import type { StateKey } from "../../targets/query.ts";
import { closest, contains, focusedElement } from "../dom/tree.ts";
import { isCheckbox, isVisible } from "../dom/visibility.ts";
import {
  checkedState,
  controlFor,
  FIELD_KINDS,
  isControl,
  isEditable,
  isEnabled,
  isShownControl,
} from "../input/controls.ts";
import { roleOf } from "./roles.ts";

const SELECTABLE_ROLES = new Set(["option", "tab", "row", "gridcell", "treeitem", "columnheader", "rowheader"]);

function ariaState(element: Element, attribute: string): boolean | "mixed" | null {
  const written = element.getAttribute(attribute)?.trim().toLowerCase();
  return written === "mixed" ? written : written === "true" ? true : written === "false" ? false : null;
}

const checkableFor = (element: Element): Element =>
  checkedState(element) === null ? controlFor(element, ["checkable"], true) : element;

/** A word or an icon is in the state of the control that it is a part of. */
function ownerOfState(element: Element): Element {
  const hasOwn = (part: Element): boolean =>
    roleOf(part) !== "generic" || part.matches("[aria-pressed],[aria-selected],[aria-expanded],summary");
  const owner = closest(element, hasOwn);
  return owner && (isControl(owner) || owner.localName === "summary") ? owner : element;
}

function pressedState(target: Element): ElementState["pressed"] {
  const element = ownerOfState(target);
  return ariaState(element, "aria-pressed") ?? (roleOf(element) === "button" ? false : null);
}

function selectedState(target: Element): boolean | null {
  const element = ownerOfState(target);
  if (element instanceof HTMLOptionElement) return element.selected;
  const written = ariaState(element, "aria-selected");
  return written === null ? (SELECTABLE_ROLES.has(roleOf(element)) ? false : null) : written === true;
}

function expandedState(target: Element): boolean | null {
  const element = ownerOfState(target);
  const details = element.localName === "summary" ? element.parentElement : element;
  if (details instanceof HTMLDetailsElement) return details.open;
  const written = ariaState(element, "aria-expanded");
  if (written !== null) return written === true;
  if (element instanceof HTMLSelectElement && roleOf(element) === "combobox")
    return CSS.supports("selector(:open)") && element.matches(":open");
  const isInvoker = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return (isInvoker ? element.popoverTargetElement?.matches(":popover-open") : null) ?? null;
}

/** As in the browser's accessibility tree, what the page says with `aria-invalid` comes before its constraints. */
function isInvalid(element: Element): boolean {
  const field = controlFor(element, [...FIELD_KINDS, "select", "checkable", "file"], element.shadowRoot !== null);
  const written = (field.getAttribute("aria-invalid") ?? element.getAttribute("aria-invalid"))?.trim().toLowerCase();
  return written ? written !== "false" : field.matches(":invalid");
}

export function levelOf(element: Element): number | null {
  const written = Number(element.getAttribute("aria-level"));
  if (Number.isInteger(written) && written > 0) return written;
  const role = roleOf(element);
  if (role === "heading") return Number(/^h([1-6])$/.exec(element.localName)?.[1] ?? 2);
  if (role !== "treeitem" && role !== "listitem") return null;
  const outer = closest(element, (ancestor) => ancestor !== element && roleOf(ancestor) === role);
  return outer ? (levelOf(outer) ?? 0) + 1 : 1;
}

export const TARGET_STATES: Record<StateKey, (element: Element) => boolean | "mixed" | null> = {
  checked: (element) => checkedState(checkableFor(element)),
  pressed: pressedState,
  selected: selectedState,
  expanded: expandedState,
  disabled: (element) => !isEnabled(element),
};

export function stateOf(element: Element): ElementState {
  const checkable = checkableFor(element);
  const focus = focusedElement();
  // An option of a closed list has no box of its own.
  const list = element instanceof HTMLOptionElement ? element.closest("select") : null;
  return {
    attached: element.isConnected,
    checked: checkedState(checkable),
    radio: roleOf(checkable).endsWith("radio"),
    native: isCheckbox(checkable),
    shown: isShownControl(element) || (list !== null && isVisible(list)),
    chosenAmongMany:
      element.getAttribute("aria-selected") === "true" &&
      closest(element, (ancestor) => ancestor.matches("[aria-multiselectable=true]")) !== null,
    enabled: isEnabled(element),
    editable: isEditable(controlFor(element, FIELD_KINDS, element.shadowRoot !== null)),
    focused: document.hasFocus() && (focus === element || (element.shadowRoot !== null && contains(element, focus))),
    expanded: expandedState(element),
    selected: selectedState(element),
    pressed: pressedState(element),
    invalid: isInvalid(element),
  };
}
