// What a person means by pointing at a place.
import type { PageApi } from "../../model/page-api.ts";
import { frameIn, idOf, onElement } from "../dom/nodes.ts";
import { closest, elementAt } from "../dom/tree.ts";
import { isControl } from "../input/controls.ts";

/** The control or the drawing that the element is a part of, or itself. */
export function meantBy(element: Element): Element {
  return closest(element, isControl) ?? element.closest("svg") ?? element;
}

export const pointedAt: PageApi["pointedAt"] = ({ x, y }) => {
  const element = elementAt(x, y);
  return element && { node: idOf(meantBy(element)), frame: frameIn(element) };
};

export const dropDownOptions: PageApi["dropDownOptions"] = onElement((select) => {
  if (!(select instanceof HTMLSelectElement) || select.multiple || select.size > 1 || select.matches(":disabled"))
    return null;
  return [...select.options].map((option) => ({
    label: option.label,
    value: option.value,
    selected: option.selected,
    disabled: option.hidden !== false || option.matches(":disabled"),
  }));
});
