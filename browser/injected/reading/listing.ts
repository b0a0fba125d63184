// The things a person can operate, for snapshots.
import {
  LISTENER_EVENT,
  type ListedElement,
  type Listing,
  type ListRequest,
  type NotReady,
} from "../../model/page-api.ts";
import { checkedState, isControl, isEnabled, kindOf, valueOf } from "../input/controls.ts";
import { hostSelectors, selectorOf } from "../dom/css.ts";
import { bounded, identityOf, inTableRow } from "../targets/describe.ts";
import { perLook, styleOf } from "../dom/look.ts";
import { captionOf } from "../targets/names.ts";
import { DETACHED, frameMark, idOf } from "../dom/nodes.ts";
import { scopeTest } from "../targets/query.ts";
import { isEditingHost, roleOf } from "../targets/roles.ts";
import { shownText } from "../dom/text.ts";
import { allElements, parentOf, shadowRoots } from "../dom/tree.ts";
import { testIdOf } from "../targets/test-id.ts";
import { isAriaHidden, isInert, isVisible } from "../dom/visibility.ts";

const LANDMARK_ROLES = new Set(["heading", "alert", "status", "dialog", "alertdialog"]);
const hasListener = new WeakSet<EventTarget>();

export function noteListeners(): void {
  addEventListener(LISTENER_EVENT, (event) => hasListener.add(event.composedPath()[0] ?? window), true);
}

const inControl: (element: Element) => boolean = perLook((element) => {
  const parent = parentOf(element);
  if (!parent) return false;
  return (
    (isControl(parent) && roleOf(parent) !== "listbox") ||
    (parent instanceof HTMLLabelElement && parent.control !== null) ||
    inControl(parent)
  );
});

/** Elements with a control somewhere inside. */
const wrappers = perLook<void, Set<Element>>(() => {
  const found = new Set<Element>();
  for (const control of allElements().filter(isControl)) {
    for (let parent = parentOf(control); parent && !found.has(parent); parent = parentOf(parent)) found.add(parent);
  }
  return found;
});

function isOperable(element: Element): boolean {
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
  const parent = parentOf(element);
  if (styleOf(element).cursor !== "pointer" || (parent && styleOf(parent).cursor === "pointer")) return false;
  return !(element.shadowRoot && wrappers().has(element));
}

/** What a field holds, as a person sees it. */
export function shownValue(element: Element): Pick<ListedElement, "value" | "valueRedacted"> {
  const kind = kindOf(element);
  const isButton = roleOf(element) === "button" && kind !== "file";
  const value = kind === "checkable" || isButton ? null : valueOf(element);
  const shown =
    element instanceof HTMLSelectElement ? [...element.selectedOptions].map((option) => option.label) : value?.text;
  return {
    value: value?.secret ? undefined : bounded([shown ?? []].flat().join(", ")) || undefined,
    valueRedacted: value?.secret || undefined,
  };
}

function details(element: Element, request: ListRequest): Partial<ListedElement> {
  const checked = checkedState(element);
  const hosts = request.selectors ? hostSelectors(element) : [];
  const box = request.rects ? element.getBoundingClientRect() : undefined;
  return {
    selector: request.selectors ? selectorOf(element) : undefined,
    hosts: hosts.length > 0 ? hosts : undefined,
    type: element instanceof HTMLInputElement ? element.type : undefined,
    ...shownValue(element),
    placeholder: element.getAttribute("placeholder") ?? undefined,
    href: element instanceof HTMLAnchorElement ? bounded(element.href) || undefined : undefined,
    testId: testIdOf(element) ?? undefined,
    disabled: !isEnabled(element) || undefined,
    checked: checked === null ? undefined : checked === true,
    rect: box && { x: box.x, y: box.y, w: box.width, h: box.height },
  };
}

const twinKey = (element: Element): string => `${roleOf(element)} ${captionOf(element)}`;

/** Whether a ref to the element must also remember its row. */
export function needsRow(element: Element): boolean {
  const role = roleOf(element);
  const isTwin = (other: Element): boolean =>
    other !== element &&
    roleOf(other) === role &&
    role !== "generic" &&
    twinKey(other) === twinKey(element) &&
    isVisible(other);
  return inTableRow(element) || allElements().some(isTwin);
}

export function list(request: ListRequest): Listing | NotReady {
  const inScope = scopeTest(request.scopes);
  if (!inScope) return DETACHED;
  const isShown = (element: Element): boolean => isVisible(element) && !isAriaHidden(element);
  const listed = new Set(
    allElements().filter((element) => isOperable(element) && !isInert(element) && (request.hidden || isShown(element))),
  );
  const twins = new Map<string, number>();
  for (const element of listed)
    if (isShown(element)) twins.set(twinKey(element), (twins.get(twinKey(element)) ?? 0) + 1);

  const items: Listing["items"] = [];
  for (const element of allElements()) {
    const role = roleOf(element);
    if (listed.has(element)) {
      const withRow = (twins.get(twinKey(element)) ?? 0) > 1 || inTableRow(element);
      items.push({
        node: idOf(element),
        tag: element.localName,
        visible: isShown(element),
        inScope: inScope(element),
        ...identityOf(element, withRow),
        ...details(element, request),
      });
    } else if (LANDMARK_ROLES.has(role) && isShown(element) && !isInert(element)) {
      const text = bounded(role === "alert" || role === "status" ? shownText(element) : captionOf(element));
      if (text || role.endsWith("dialog")) items.push({ landmark: role, text, inScope: inScope(element) });
    }
    const mark = frameMark(element, inScope(element));
    if (mark) items.push({ ...mark, selector: selectorOf(element) });
  }
  return { url: location.href, title: document.title, shadowRoots: shadowRoots().length, items };
}
