// What came of a drag or a choice.
import type { DragSigns } from "../../input/input-api.ts";
import type { PageApi } from "../../model/page-api.ts";
import { isTextField } from "./controls.ts";
import { styleOf } from "../dom/look.ts";
import { attachedElement, idOf, knownElement } from "../dom/nodes.ts";
import { roleOf } from "../targets/roles.ts";
import { allElements, childrenOf, closest, parentOf } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

const DIGITS = /\p{Nd}+/gu;

const ownText = (element: Element): string =>
  isTextField(element)
    ? element.value
    : childrenOf(element)
        .map((child) => (child instanceof Text ? child.data : ""))
        .join("");

export const choiceSigns: PageApi["choiceSigns"] = (node, label) => {
  const option = knownElement(node);
  const isInList = (element: Element): boolean =>
    closest(element, (part) => /^(option|listbox)$/.test(roleOf(part))) !== null;
  const text = allElements()
    .filter((element) => ownText(element).trim() !== "" && isVisible(element) && !isInList(element))
    .map(ownText)
    .join("\n");
  // An open list that does not mark its choice with ARIA may mark it in any other way.
  const mayBeMarked =
    option !== undefined &&
    (option.matches("[aria-selected=true],[aria-checked=true]") || (isVisible(option) && option.ariaSelected === null));
  const [firstWord = ""] = /[\p{L}\p{N}]+/u.exec(label.toLowerCase()) ?? [];
  return { mayShow: mayBeMarked || text.toLowerCase().includes(firstWord), text: fingerprint(text) };
};

function fingerprint(text: string): number {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) | 0;
  return sum;
}

/** Not by its `style` attribute, which a library leaves behind when it puts an element back. */
function placeOf(element: Element): string {
  if (!(element instanceof HTMLElement)) return element.getAttribute("style") ?? "";
  const { transform, translate, rotate } = styleOf(element);
  const layout = [element.offsetLeft, element.offsetTop, element.offsetWidth, element.offsetHeight];
  return [...layout, transform.replace("matrix(1, 0, 0, 1, 0, 0)", "none"), translate, rotate].join();
}

function stateOf(element: Element, withView: boolean): string {
  const attributes = [...element.attributes]
    .filter(({ name, value }) => name !== "style" && name !== "draggable" && (name !== "class" || value !== ""))
    .map(({ name, value }) => `${name}=${value}`);
  return [
    placeOf(element),
    isTextField(element) ? element.value : ownText(element).replace(DIGITS, "0"),
    ...attributes,
    ...(withView ? [element.scrollLeft, element.scrollTop] : []),
  ].join();
}

function digitsIn(elements: Element[]): DragSigns["digits"] {
  const digits: DragSigns["digits"] = {};
  for (const element of elements) {
    const found = ownText(element).match(DIGITS);
    if (found) digits[idOf(element)] = found.join();
  }
  return digits;
}

function motionOf(elements: Element[], source: Element | undefined): number {
  const isPlaced = (element: Element): boolean =>
    element === source || /left|top|trans/.test(element.getAttribute("style") ?? "");
  const placed = elements.filter(isPlaced);
  // An animation stands at its start until the next frame, which on a busy machine can be long in coming.
  const isStarting = placed.some((element) => element.getAnimations().some(({ pending }) => pending));
  return isStarting
    ? performance.now()
    : fingerprint(JSON.stringify(placed.map((element) => element.getBoundingClientRect())));
}

const dragEvents = new Set<string>();
const noteDragEvent = (event: Event): void => void dragEvents.add(event.type);

export const dragSigns: PageApi["dragSigns"] = (node, withView) => {
  for (const type of ["dragstart", "drop"]) addEventListener(type, noteDragEvent, true);
  const [elements, source] = [allElements(), node === null ? undefined : attachedElement(node)];
  const tree = elements.map((element) => `${idOf(element)}<${idOf(parentOf(element) ?? element)}`);
  const signs = {
    isNative: dragEvents.has("dragstart"),
    wasDropped: dragEvents.has("drop"),
    hasCanvas: elements.some((element) => element instanceof HTMLCanvasElement),
    isDraggable: closest(source ?? null, (part) => part instanceof HTMLElement && part.draggable) !== null,
    digits: digitsIn(elements),
    motion: motionOf(elements, source),
    arrangement: fingerprint([...tree, source && placeOf(source)].join()),
    state: fingerprint(
      [...elements.map((element) => stateOf(element, withView)), withView && String(getSelection())].join(),
    ),
  };
  dragEvents.clear();
  return signs;
};
