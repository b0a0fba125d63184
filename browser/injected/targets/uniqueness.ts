// Whether a query matches one element only, by the same tests that a step will use. An action waits for the answer.
import { collapseSpace } from "../../../base/text.ts";
import type { Query, TextPattern } from "../../targets/query.ts";
import { perLook } from "../dom/look.ts";
import { idOf, knownElement } from "../dom/nodes.ts";
import { runQuery, testsFor } from "./query.ts";
import { allElements, shadowRoots } from "../dom/tree.ts";
import { isInert } from "../dom/visibility.ts";

/** What these show is not the text that they hold. */
const OPAQUE =
  "select,textarea,iframe,video,audio,canvas,object,details,[type=button i],[type=submit i],[type=reset i]";

const letters = (text: string): string => collapseSpace(text).replaceAll(" ", "").toUpperCase();

const showsAllItHolds = perLook(
  (element: Element) =>
    ![...element.querySelectorAll(OPAQUE)].some((part) => part.localName !== "button") &&
    [...element.querySelectorAll("*")].every((part) => part.checkVisibility({ visibilityProperty: true })),
);

/** Rendered text costs a style for every element, so rows that plainly lack the phrase are ruled out by their markup. */
function mayShow(pattern: TextPattern | undefined): (element: Element) => boolean {
  if (pattern === undefined || shadowRoots().length > 0) return () => true;
  // The patterns here are phrases, escaped and anchored.
  const phrase = typeof pattern === "string" ? pattern : pattern.source.replace(/\\b|[$^]|\\(.)/g, "$1");
  const wanted = letters(phrase);
  return (element) => letters(element.textContent).includes(wanted) || !showsAllItHolds(element);
}

function testOf(query: Query): (element: Element) => boolean {
  const tests = testsFor(query, null);
  return (element) => tests.every((test) => test(element));
}

function scopesFor({ hasText, ...kind }: Query): Element[] {
  const { role, css, testid } = kind;
  const isAlike = testOf({ role, css, testid, includeHidden: true });
  return allElements()
    .filter(isAlike)
    .filter(mayShow(hasText))
    .filter(testOf({ ...kind, hasText }));
}

export function isMatch(element: Element, query: Query): boolean {
  return testOf(query)(element);
}

/** Stops at the first. A shadow host may only echo the control in it, so it does not count here. */
export function hasTwin(element: Element, query: Query, among: Element[]): boolean {
  const matches = testOf(query);
  return among.some((other) => other !== element && matches(other) && !other.shadowRoot && !isInert(other));
}

/** What a step would choose from: inert matches count only when there are no others. */
export function rivalsOf({ within, ...level }: Query): Element[] {
  const found = runQuery(level, within ? scopesFor(within).map(idOf) : null);
  if (!Array.isArray(found)) return [];
  const matches = found.flatMap((item) => ("node" in item && knownElement(item.node)) || []);
  return matches.every(isInert) ? matches : matches.filter((match) => !isInert(match));
}

export function isOnlyMatch(element: Element, query: Query): boolean {
  if (!query.within && hasTwin(element, query, allElements())) return false;
  const rivals = rivalsOf(query);
  return rivals.length === 1 && rivals[0] === element;
}
