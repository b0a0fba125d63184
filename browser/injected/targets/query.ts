import type { FrameMark, Match, NodeId, NotReady } from "../../model/page-api.ts";
import { type Query, STATE_KEYS, type TextPattern } from "../../targets/query.ts";
import { isControl } from "../input/controls.ts";
import { cssTest } from "../dom/css.ts";
import { isClippedField } from "../dom/editors.ts";
import { styleOf } from "../dom/look.ts";
import { captionOf, captionsOf, labelTexts } from "./names.ts";
import { attachedElement, DETACHED, frameMark, hasFrames, idOf } from "../dom/nodes.ts";
import { canonicalRole, mayHaveRole, roleOf } from "./roles.ts";
import { spokenNames } from "./spoken-names.ts";
import { levelOf, TARGET_STATES } from "./states.ts";
import { testIdAttribute } from "./test-id.ts";
import { holdersOfText, TEXTLESS } from "./text-holders.ts";
import { shownText, textTest, wholeText, writtenText, type TextTest } from "../dom/text.ts";
import { allElements, childrenOf, holdersOf, parentOf, shadowRoots, subtree } from "../dom/tree.ts";
import { isAriaHidden, isInert, isVisible } from "../dom/visibility.ts";

type ElementTest = (element: Element) => boolean;

/** People write a text as they see it or as the markup has it, which `text-transform` can make differ. */
function textOf(test: TextTest, hidden: boolean | undefined): ElementTest {
  return (element) =>
    test(shownText(element)) || test(writtenText(element)) || (hidden === true && test(wholeText(element)));
}

/** Not every icon: a target that leaves out one of the others must not gain a second match. `spokenNames` covers those. */
const COMMON_ICONS = /[\ue000-\uf8ff]/g;

function nameTest(pattern: TextPattern): TextTest {
  const test = textTest(pattern);
  return (name) => test(name) || test(name.replace(COMMON_ICONS, ""));
}

/** A snapshot shows an alert or a status by its text, and an outline anything without a name. A control's text is a value. */
function goesByText(element: Element): boolean {
  return ["alert", "status"].includes(roleOf(element)) || (captionOf(element) === "" && !isControl(element));
}

export function namedTest(name: TextPattern, includeHidden?: boolean): ElementTest {
  const test = nameTest(name);
  const hasText = textOf(test, includeHidden);
  return (element) => captionsOf(element).some(test) || (goesByText(element) && hasText(element));
}

/** Elements that have the name come before those that only have the text, and inner ones before those around them. */
export function bestNamed(matches: Element[], name: TextPattern): Element[] {
  const test = nameTest(name);
  const named = matches.filter((match) => captionsOf(match).some(test));
  if (named.length > 0) return named;
  const around = holdersOf(matches);
  return matches.filter((match) => !around.has(match));
}

/** False of an element only if neither it nor anything in it has the text. */
function mayHoldTest(pattern: TextPattern, part: boolean | undefined, hidden: boolean | undefined): ElementTest {
  if (typeof pattern !== "string") return () => true;
  const holders = part || hidden ? undefined : holdersOfText(pattern);
  return holders ? (element) => holders.has(element) : textOf(textTest(pattern, true), hidden);
}

function innermostWithText(pattern: TextPattern, part: boolean | undefined, hidden: boolean | undefined): ElementTest {
  const found = new Set<Element>();
  const matches = textOf(textTest(pattern, part), hidden);
  const mayHold = mayHoldTest(pattern, part, hidden);
  const search = (element: Element): boolean => {
    if (element.matches(TEXTLESS) || (!hidden && styleOf(element).display === "none") || !mayHold(element))
      return false;
    let below = false;
    for (const child of childrenOf(element)) if (child instanceof Element && search(child)) below = true;
    if (below || element instanceof HTMLSlotElement || !matches(element)) return below;
    // An option of a closed list has no box; the list shows its text.
    if (element instanceof HTMLOptionElement && !hidden && !isVisible(element)) return false;
    found.add(element);
    return true;
  };
  if (document.documentElement) search(document.body ?? document.documentElement);
  return (element) => found.has(element);
}

function xpathTest(xpath: string, scopes: Element[] | null): ElementTest {
  const found = new Set<Node | null>();
  const collect = (expression: string, from: Node): void => {
    const result = document.evaluate(expression, from, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    for (let i = 0; i < result.snapshotLength; i++) {
      const node = result.snapshotItem(i);
      found.add(node instanceof Text ? node.parentElement : node);
    }
  };
  for (const from of scopes ?? [document]) collect(xpath, from);
  // XPath stops at shadow roots, so a search of the whole tree starts again inside each.
  if (/^\/\/[\w*-]+(?![\w(:-])/.test(xpath)) {
    for (const root of shadowRoots())
      for (const top of root.children) collect(`descendant-or-self::${xpath.slice(2)}`, top);
  }
  return (element) => found.has(element);
}

function attributeTest(name: string, pattern: TextPattern): ElementTest {
  const test = textTest(pattern);
  return (element) => element.hasAttribute(name) && test(element.getAttribute(name) ?? "");
}

/** The query's conditions, cheapest first. */
export function testsFor(query: Query, scopes: Element[] | null): ElementTest[] {
  const { css, xpath, testid, placeholder, role, text, label, name, level, hasText, hasNotText, includeHidden } = query;
  const tests: ElementTest[] = [];
  if (css !== undefined) tests.push(cssTest(css));
  if (xpath !== undefined) tests.push(xpathTest(xpath, scopes));
  if (testid !== undefined) tests.push(attributeTest(testIdAttribute(), testid));
  if (placeholder !== undefined) {
    const ways = ["placeholder", "aria-placeholder"].map((attribute) => attributeTest(attribute, placeholder));
    tests.push((element) => ways.some((way) => way(element)));
  }
  if (role !== undefined) {
    const wanted = canonicalRole(role);
    tests.push(
      (element) =>
        (query.orTag === true && element.localName === role) ||
        (roleOf(element) === wanted && (includeHidden === true || !isAriaHidden(element))),
    );
  }
  if (text !== undefined) tests.push(innermostWithText(text, query.textIsPart, includeHidden));
  if (label !== undefined) {
    const test = nameTest(label);
    tests.push((element) => labelTexts(element).some(test));
  }
  if (!includeHidden) tests.push(query.clippedFields ? isClippedField : isVisible);
  if (name !== undefined) tests.push(namedTest(name, includeHidden));
  if (hasText !== undefined) tests.push(textOf(textTest(hasText, true), includeHidden));
  if (hasNotText !== undefined) {
    const says = textOf(textTest(hasNotText, true), includeHidden);
    tests.push((element) => !says(element));
  }
  if (level !== undefined) tests.push((element) => levelOf(element) === level);
  for (const key of STATE_KEYS)
    if (query[key] !== undefined) tests.push((element) => TARGET_STATES[key](element) === query[key]);
  return tests;
}

/** Whether an element is one of `scopes` or lies in one. Undefined when a scope has left the page. */
export function scopeTest(scopes: NodeId[] | null): ElementTest | undefined {
  if (scopes === null) return () => true;
  const inside = new Set<Element>();
  for (const scope of scopes.map(attachedElement)) {
    if (!scope) return undefined;
    if (!inside.has(scope)) for (const element of subtree(scope)) inside.add(element);
  }
  return (element) => inside.has(element);
}

/** A web component often repeats its label or placeholder on the control inside it: that is one thing, not two. */
function withoutEchoingHosts(matches: Element[]): Element[] {
  const echoes = new Set<Element>();
  for (const match of matches) {
    for (let root = match.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode())
      echoes.add(root.host);
  }
  return matches.filter((match) => !echoes.has(match));
}

export function runQuery(
  query: Query,
  scopes: NodeId[] | null,
): (Match | FrameMark)[] | { invalid: string } | NotReady {
  const inScope = scopeTest(scopes);
  if (!inScope) return DETACHED;
  const scopeElements = scopes?.flatMap((id) => attachedElement(id) ?? []) ?? null;
  let tests: ElementTest[];
  try {
    tests = testsFor(query, scopeElements);
  } catch (error) {
    if (error instanceof DOMException || error instanceof SyntaxError || error instanceof TypeError)
      return { invalid: error.message };
    throw error;
  }
  const isBelowScope: ElementTest = (element) =>
    scopes === null || inScope(query.orScope ? element : (parentOf(element) ?? element));
  const candidates = query.role === undefined || query.orTag ? allElements() : mayHaveRole(query.role);
  const passing = (all: ElementTest[]): Element[] =>
    candidates.filter((element) => isBelowScope(element) && all.every((test) => test(element)));
  let matches = passing(tests);
  if (matches.length > 1 && (query.label ?? query.placeholder) !== undefined) matches = withoutEchoingHosts(matches);
  if (matches.length > 1 && query.name !== undefined) matches = bestNamed(matches, query.name);
  const isLastResort = matches.length === 0 && query.role !== undefined;
  if (isLastResort && query.name !== undefined) {
    const test = textTest(query.name);
    const isCalledSo: ElementTest = (element) => spokenNames(element).some(test);
    matches = passing([...testsFor({ ...query, name: undefined }, scopeElements), isCalledSo]);
  }
  const matched = new Set(matches);
  const items: (Match | FrameMark)[] = [];
  for (const element of hasFrames() ? allElements() : matches) {
    if (matched.has(element))
      items.push({ node: idOf(element), inert: isInert(element) || undefined, lastResort: isLastResort || undefined });
    const mark = frameMark(element, inScope(element));
    if (mark) items.push(mark);
  }
  return items;
}
