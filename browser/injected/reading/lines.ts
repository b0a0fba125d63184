// What a snapshot's line says of an element. It must lead a target back to that element.
import { addTo } from "../../../base/groups.ts";
import { DETAIL_KEYS, type DetailKey, type Line, type LineDetails } from "../../targets/line.ts";
import { perLook } from "../dom/look.ts";
import { drawnChildren } from "../dom/text.ts";
import { allElements, holdersOf, parentOf } from "../dom/tree.ts";
import { isInert, isVisible } from "../dom/visibility.ts";
import { checkedState, isControl, isEnabled, isTextField } from "../input/controls.ts";
import { bounded } from "../dom/quoting.ts";
import { captionOf, captionsOf, nameOf } from "../targets/names.ts";
import { bestNamed, namedTest } from "../targets/query.ts";
import { CELL_ROLES, roleOf } from "../targets/roles.ts";
import { KNOWN_BY_TEXT, readable, spokenText } from "../targets/spoken-names.ts";
import { TARGET_STATES } from "../targets/states.ts";
import { testIdOf } from "../targets/test-id.ts";
import { isShown, operables } from "./operable.ts";

const shownOperables = perLook<void, Set<Element>>(() => new Set(operables().filter(isShown)));
const holders = perLook<void, Set<Element>>(() => holdersOf(shownOperables()));
const canvases = perLook<void, Set<Element>>(() =>
  holdersOf([...shownOperables()].filter((part) => part instanceof SVGGElement && spokenText(part) !== "")),
);

/** An element with no name of its own that holds a diagram's nodes. */
export const isCanvas = (element: Element): boolean =>
  roleOf(element) === "generic" && element.querySelector("g") !== null && canvases().has(element) && !nameOf(element);

const hasOwnWords: (element: Element) => boolean = perLook((element) =>
  drawnChildren(element).some((child) =>
    child instanceof Text
      ? readable(child.data) !== ""
      : child instanceof Element && !shownOperables().has(child) && isVisible(child) && hasOwnWords(child),
  ),
);

/** A canvas or a toolbar is not named after the things in it, which have their own lines. */
function nameToOperate(element: Element): string {
  const [role, caption] = [roleOf(element), readable(captionOf(element))];
  if (isControl(element) || !holders().has(element)) return caption || spokenText(element);
  if (role !== "generic" && role !== "listitem") return caption;
  if (caption && caption === readable(nameOf(element))) return caption;
  return hasOwnWords(element) && !canvases().has(element) ? caption || spokenText(element) : "";
}

function nameOfLine(element: Element, isGroup: boolean): string {
  const role = roleOf(element);
  if (shownOperables().has(element) || !isShown(element)) return nameToOperate(element);
  if (KNOWN_BY_TEXT.has(role)) return spokenText(element) || (CELL_ROLES.has(role) ? readable(captionOf(element)) : "");
  return readable(captionOf(element)) || (isGroup && !role.endsWith("dialog") ? spokenText(element) : "");
}

const shownWithRole = perLook((role: string) =>
  allElements().filter((element) => roleOf(element) === role && isShown(element)),
);

/** A page has many of these, and their names are slow to work out. Where they have text, that is close enough. */
const NUMEROUS = new Set(["generic", "row"]);

const byWording = perLook((role: string) => {
  const found = new Map<string, Element[]>();
  for (const element of shownWithRole(role)) {
    const text = spokenText(element);
    const goesByText = NUMEROUS.has(role) && text !== "" && !element.matches("[aria-label],[aria-labelledby]");
    for (const wording of new Set([text, ...(goesByText ? [] : captionsOf(element).map(readable))]))
      addTo(found, wording, element);
  }
  return found;
});

/** The elements that the role and the name find by themselves. */
const foundBy = perLook((role: string) => {
  const known = new Map<string, Element[]>();
  return (name: string): Element[] => {
    const found =
      known.get(name) ??
      bestNamed((name ? (byWording(role).get(name) ?? []) : shownWithRole(role)).filter(namedTest(name)), name);
    known.set(name, found);
    return found;
  };
});

/** Whether the role and the name find one other element in this one's place, as an inner list item with the same text. */
function isOutranked(element: Element, name: string): boolean {
  const role = roleOf(element);
  if (role !== "row" && name === captionOf(element)) return false;
  if (name && byWording(role).get(name)?.length === 1 && byWording(role).get(name)?.[0] === element) return false;
  const found = foundBy(role)(name);
  // Among several, a step chooses by the lines.
  return found.length > 0 && !found.includes(element) && found.filter((other) => !isInert(other)).length < 2;
}

/** A required field that nobody has touched yet is not what a person would call invalid. */
function looksInvalid(element: Element): boolean {
  const written = element.getAttribute("aria-invalid")?.trim().toLowerCase();
  if (written) return written !== "false";
  if (!(isTextField(element) || element instanceof HTMLSelectElement) || !element.matches(":invalid")) return false;
  return !element.validity.valueMissing || element.matches(":user-invalid");
}

/** Quicker than `isEnabled` over a whole page, because elements share what lies around them. */
const mayBeDisabled: (element: Element) => boolean = perLook((element) => {
  const parent = parentOf(element);
  return element.matches(":disabled,[aria-disabled],label") || (parent !== null && mayBeDisabled(parent));
});

const EXPANDABLE = "[aria-expanded],[popovertarget],summary,select";

function statesOf(element: Element): LineDetails {
  const checkable = (element instanceof HTMLLabelElement && element.control) || element;
  const pressed = element.hasAttribute("aria-pressed") ? TARGET_STATES.pressed(element) : null;
  const checked = pressed === null || element.hasAttribute("aria-checked") ? checkedState(checkable) : null;
  return {
    checked: checked === true,
    mixed: checked === "mixed" || pressed === "mixed",
    pressed: pressed === true,
    selected: element.hasAttribute("aria-selected") && TARGET_STATES.selected(element) === true,
    expanded: element.matches(EXPANDABLE) && TARGET_STATES.expanded(element) === true,
    invalid: looksInvalid(element),
    disabled: mayBeDisabled(element) && !isEnabled(element),
    hidden: !isShown(element),
  };
}

/** `isGroup`: other lines stand under it, and it must tell them from their twins. Node adds a field's value. */
export function lineOf(element: Element, isGroup: boolean): Line {
  const role = roleOf(element);
  const name = nameOfLine(element, isGroup);
  const attribute = (key: string): string | null => {
    const written = element.getAttribute(key);
    return written && bounded(readable(written));
  };
  const isOneOfMany =
    isGroup && role !== "row" && role !== "generic" && (byWording(role).get(name)?.length ?? 0) > 1 && name !== "";
  const testid = testIdOf(element);
  const all = Object.assign(statesOf(element), {
    placeholder: attribute("placeholder"),
    text: isOneOfMany && spokenText(element) !== name && bounded(spokenText(element)),
    id: attribute("id"),
    testid: testid && bounded(testid),
    title: attribute("title"),
  });
  const facts: Record<string, string | boolean> = {};
  const shows: DetailKey[] = [];
  for (const key of DETAIL_KEYS) {
    const fact = all[key];
    if (!fact) continue;
    facts[key] = fact;
    if (key === "id" || key === "testid" || key === "title" ? name === "" : fact !== name) shows.push(key);
  }
  // Any detail makes a step go by the lines.
  if (shows.length === 0 && isOutranked(element, name)) shows.push("id");
  return { role, name: bounded(name), facts, shows };
}
