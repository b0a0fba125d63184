// The lines of a snapshot, in one document.
import type { Identity, NotReady } from "../../model/page-api.ts";
import type { ListedElement, Listing, ListRequest } from "../../reading/listing-api.ts";
import type { Line } from "../../targets/line.ts";
import { checkedState, isControl, kindOf, valueOf } from "../input/controls.ts";
import { hostSelectors, selectorOf } from "../dom/css.ts";
import { bounded } from "../dom/quoting.ts";
import { identityOf, inTableRow, rowOf } from "../targets/describe.ts";
import { captionOf } from "../targets/names.ts";
import { DETACHED, frameMark, idOf } from "../dom/nodes.ts";
import { scopeTest } from "../targets/query.ts";
import { roleOf } from "../targets/roles.ts";
import { spokenText } from "../targets/spoken-names.ts";
import { allElements, contains, shadowRoots } from "../dom/tree.ts";
import { testIdOf } from "../targets/test-id.ts";
import { isInert, isVisible } from "../dom/visibility.ts";
import { isCanvas, lineOf } from "./lines.ts";
import { isShown, operables } from "./operable.ts";
import { isDataCell, type TextRun, textRuns, textsOfOthers } from "./page-text.ts";

const LANDMARK_ROLES = new Set(["heading", "alert", "status", "dialog", "alertdialog"]);
/** A longer name is cut, so it does not say all of its element's text. */
const LONGEST_NAME = 200;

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

function details(element: Element, { facts }: Line, request: ListRequest): Partial<ListedElement> {
  const checked = checkedState(element);
  const hosts = request.selectors ? hostSelectors(element) : [];
  const box = request.rects ? element.getBoundingClientRect() : undefined;
  return {
    selector: request.selectors ? selectorOf(element) : undefined,
    hosts: hosts.length > 0 ? hosts : undefined,
    type: element instanceof HTMLInputElement ? element.type : undefined,
    ...shownValue(element),
    placeholder: element.getAttribute("placeholder") ?? undefined,
    href: request.selectors && element instanceof HTMLAnchorElement ? bounded(element.href) || undefined : undefined,
    testId: testIdOf(element) ?? undefined,
    disabled: facts.disabled,
    checked: checked === null ? undefined : checked === true,
    rect: box && { x: box.x, y: box.y, w: box.width, h: box.height },
  };
}

const twinKey = (element: Element): string => `${roleOf(element)} ${captionOf(element)}`;

/** Whether a ref to the element must also remember its row. */
function needsRow(element: Element): boolean {
  const role = roleOf(element);
  const isTwin = (other: Element): boolean =>
    other !== element &&
    roleOf(other) === role &&
    role !== "generic" &&
    twinKey(other) === twinKey(element) &&
    isVisible(other);
  return inTableRow(element) || allElements().some(isTwin);
}

/** What a ref remembers. A canvas stays the same one whatever is drawn on it. */
export function identify(element: Element, withRow: boolean | "if-needed"): Identity {
  if (isCanvas(element)) return { role: "generic", name: "" };
  return identityOf(element, withRow === "if-needed" ? needsRow(element) : withRow);
}

/** Those of `elements` that share their key with another. */
function twinsAmong(elements: Element[], keyOf: (element: Element) => string): Set<Element> {
  const first = new Map<string, Element>();
  const twins = new Set<Element>();
  for (const element of elements) {
    const key = keyOf(element);
    const other = first.get(key);
    if (other) twins.add(other).add(element);
    else first.set(key, element);
  }
  return twins;
}

const isInReach = (element: Element): boolean => isShown(element) && !isInert(element);

/** For each element in a table or with a twin, the row, list item or card that it is listed under. */
function groupsOf(lines: Map<Element, Line>, cells: Element[]): Map<Element, Element> {
  const twins = twinsAmong([...lines.keys()].filter(isShown), (element) => {
    const { role, name, facts } = lines.get(element) as Line;
    return name ? `${role} ${name}` : JSON.stringify([role, facts.id, facts.testid, facts.title]);
  });
  const groups = new Map<Element, Element>();
  for (const element of [...lines.keys(), ...cells]) {
    const group = twins.has(element) || inTableRow(element) ? rowOf(element) : null;
    if (!group || group === element || !isInReach(group) || lines.get(group)?.name === "") continue;
    // A whole panel's text says little about one thing in it.
    const { length } = spokenText(group);
    if (length > 0 && (length <= LONGEST_NAME || roleOf(group) !== "generic") && !isCanvas(group))
      groups.set(element, group);
  }
  return groups;
}

/** Whether the page's text can do without this element's, because a line has all of it. */
function saidTest(lines: Map<Element, Line>, cells: Set<Element>): (element: Element) => boolean {
  return (element) => {
    if (cells.has(element)) return true;
    const subject = (element instanceof HTMLLabelElement && element.control) || element;
    const name = (lines.get(element) ?? lines.get(subject))?.name;
    if (name === undefined) return false;
    if (kindOf(element) === "rich" || (isControl(element) && shownValue(element).value)) return true;
    return name.length <= LONGEST_NAME && name.toLowerCase().includes(spokenText(element).toLowerCase());
  };
}

export function list(request: ListRequest): Listing | NotReady {
  const inScope = scopeTest(request.scopes);
  if (!inScope) return DETACHED;
  const listed = new Set(operables().filter((element) => request.hidden || isShown(element)));
  const twins = twinsAmong([...listed].filter(isShown), twinKey);
  const lines = new Map([...listed].map((element) => [element, lineOf(element, false)]));
  const cells = new Set(request.text ? allElements().filter((part) => isDataCell(part) && isInReach(part)) : []);
  const groups = groupsOf(lines, [...cells]);
  const heads = new Set(groups.values());
  const landmarks = new Set<Element>();
  for (const element of allElements()) {
    const role = roleOf(element);
    if (listed.has(element) || !LANDMARK_ROLES.has(role) || !isInReach(element)) continue;
    const line = lineOf(element, false);
    if (line.name === "" && !role.endsWith("dialog")) continue;
    lines.set(element, line);
    landmarks.add(element);
  }
  const runs = request.text ? textRuns(saidTest(lines, cells)) : new Map<Element | null, TextRun[]>();

  const items: Listing["items"] = [];
  let open: Element | undefined;
  /** What follows inside a group stays under it, so that the group's line need not be repeated. */
  const underOf = (element: Element): number | undefined => {
    open = groups.get(element) ?? (open && open !== element && contains(open, element) ? open : undefined);
    return open && idOf(open);
  };
  const addRuns = (before: Element | null): void => {
    for (const { text, holder, isPart } of runs.get(before) ?? []) {
      const line: Line = { role: "text", name: bounded(text), facts: { plain: true }, shows: isPart ? ["plain"] : [] };
      items.push({ kind: "text", node: idOf(holder), line, under: underOf(holder), inScope: inScope(holder) });
    }
  };
  for (const element of allElements()) {
    addRuns(element);
    if (lines.has(element) || heads.has(element) || cells.has(element)) {
      const line = lines.get(element) ?? lineOf(element, true);
      const entry = { node: idOf(element), line, under: underOf(element), inScope: inScope(element) };
      if (listed.has(element)) {
        const identity = identify(element, twins.has(element) || inTableRow(element));
        const own = { kind: "element" as const, tag: element.localName, visible: isShown(element) };
        items.push(Object.assign(entry, own, identity, details(element, line, request)));
      } else
        items.push({ kind: landmarks.has(element) ? "landmark" : cells.has(element) ? "text" : "group", ...entry });
    }
    const mark = frameMark(element, inScope(element));
    if (mark) items.push({ ...mark, selector: selectorOf(element) });
  }
  addRuns(null);
  const whole = [...runs.values()].flat().flatMap(({ holder, isPart }) => (isPart ? [] : holder));
  const otherTexts = request.text ? textsOfOthers(new Set(whole)).filter(({ length }) => length <= 10_000) : [];
  return { url: location.href, title: document.title, shadowRoots: shadowRoots().length, items, otherTexts };
}
