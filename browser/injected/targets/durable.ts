// Targets that find one element again on another day: by what a person would call it, and by position only at the last.
import { collapseSpace, escapeRegExp, head, withoutIcons } from "../../../base/text.ts";
import type { DurableTarget } from "../../model/page-api.ts";
import { lastingOf } from "../../targets/lasting.ts";
import { type Query, ROLES, type TextPattern } from "../../targets/query.ts";
import { isControl } from "../input/controls.ts";
import { bounded } from "../dom/quoting.ts";
import { captionOf, labelTexts } from "./names.ts";
import { roleOf } from "./roles.ts";
import { attributeSelectors, classSelectors, contentSelectors, kindSelectors, pathTo } from "./selectors.ts";
import { testIdAttribute, testIdOf } from "./test-id.ts";
import { writtenText } from "../dom/text.ts";
import { childrenOf, closest, parentOf, subtree } from "../dom/tree.ts";
import { hasTwin, isMatch, isOnlyMatch, rivalsOf } from "./uniqueness.ts";
import { isVisible } from "../dom/visibility.ts";

const LONGEST_TEXT = 120;
const MOST_PHRASES = 6;
/** Each try reads the whole document, and an action waits for the answer. */
const MOST_SCOPES = 60;
const ROW_ROLES = new Set(["row", "listitem", "article", "treeitem"]);

const fits = (text: string | null | undefined): text is string => Boolean(text) && (text?.length ?? 0) <= LONGEST_TEXT;

export function namesOf(element: Element): Query[] {
  const [role, name] = [roleOf(element), collapseSpace(withoutIcons(captionOf(element)))];
  const [placeholder, testid] = ["placeholder", testIdAttribute()].map((key) => element.getAttribute(key)?.trim());
  const label = collapseSpace(withoutIcons(labelTexts(element)[0] ?? ""));
  const hasRole = role !== "generic" && ROLES.has(role);
  const byRole = fits(name) && { role, name };
  return [
    // Only Chrome gives a password field a role, so people know it by its label.
    element.matches("input[type=password]") && fits(label) && { label },
    hasRole && byRole,
    fits(label) && { label },
    fits(placeholder) && { placeholder },
    fits(testid) && lastingOf(testid) !== "generated" && { testid },
    !hasRole && fits(name) && { text: name },
    role === "generic" && element.localName !== "iframe" && byRole,
    hasRole &&
      name.length > LONGEST_TEXT && {
        role,
        hasText: head(name, LONGEST_TEXT / 2).replace(/ \S*$/, ""),
        cutFrom: bounded(name),
      },
  ].filter((query) => query !== false);
}

/** The texts in a row, apart from its buttons'. Those with no letter come last: a number is often the row's place. */
function phrasesOf(row: Element, element?: Element): string[] {
  const isCaption = (part: Element): boolean => part === element || roleOf(part) === "button";
  const phrases = subtree(row)
    .filter((part) => isVisible(part) && !closest(part, isCaption))
    .flatMap((part) =>
      childrenOf(part)
        .map((child) => (child instanceof Text ? child.data : child instanceof Element ? "\0" : ""))
        .join("")
        .split("\0"),
    )
    .map(collapseSpace)
    .filter(fits);
  const hasLetter = (phrase: string): number => Number(/\p{L}/u.test(phrase));
  return [...new Set(phrases)].sort((a, b) => hasLetter(b) - hasLetter(a)).slice(0, MOST_PHRASES);
}

function* textsOf(row: Element, element?: Element): Generator<TextPattern> {
  for (const phrase of phrasesOf(row, element)) {
    const edged = (edge: RegExp): TextPattern => {
      const [before, after] = [phrase.at(0), phrase.at(-1)].map((end = "") => (edge.test(end) ? "\\b" : ""));
      return before || after ? { source: `${before}${escapeRegExp(phrase)}${after}`, flags: "" } : phrase;
    };
    // "Invoice 1" is also a part of "Invoice 10", which may be there another day.
    yield* new Set([edged(/\d/), edged(/\w/), phrase]);
  }
  const whole = collapseSpace(writtenText(row));
  if (fits(whole)) yield* [whole, { source: `^${escapeRegExp(whole)}$`, flags: "" }];
}

/** What lies around the element and holds none of its twins, innermost first. */
function surroundingsOf(element: Element, finder: Query): Element[] {
  const around: Element[] = [];
  for (let above = parentOf(element); above && above !== document.body; above = parentOf(above)) {
    if (hasTwin(element, finder, subtree(above))) break;
    around.push(above);
  }
  return around;
}

const byCss = (selectors: string[]): Query[] => selectors.map((css) => ({ css }));

/** Ways to name one of the elements that are `around` the element. */
function* scopesOf(element: Element, around: Element[]): Generator<Query> {
  const isRow = (scope: Element): boolean => ROW_ROLES.has(roleOf(scope));
  for (const row of around.filter(isRow))
    for (const hasText of textsOf(row, element)) yield { role: roleOf(row), hasText };
  const containers = around.filter((scope) => !isRow(scope) && !roleOf(scope).endsWith("cell"));
  const hasRole = (scope: Element): boolean => roleOf(scope) !== "generic" && ROLES.has(roleOf(scope));
  for (const scope of containers) {
    yield* namesOf(scope).filter((query) => hasRole(scope) || query.testid !== undefined);
    if (hasRole(scope)) yield { role: roleOf(scope) };
  }
  for (const scope of around) yield* byCss(attributeSelectors(scope, "stable"));
  for (const card of containers.toReversed()) {
    const [testid, tag, parent] = [testIdOf(card), CSS.escape(card.localName), card.parentElement];
    const [holder] = parent ? [...attributeSelectors(parent, "stable"), ...classSelectors(parent)] : [];
    const css = classSelectors(card)[0] ?? `${holder ?? CSS.escape(parent?.localName ?? "")} > ${tag}`;
    const kind = testid && lastingOf(testid) !== "generated" ? { testid } : { css: parent ? css : tag };
    for (const hasText of textsOf(card, element)) yield { ...kind, hasText };
    yield* byCss(kindSelectors(card));
  }
}

function* candidatesOf(element: Element, names: Query[]): Generator<Omit<DurableTarget, "positional">> {
  const hidden = isVisible(element) ? {} : { includeHidden: true };
  const own = (queries: Query[]): { query: Query }[] => queries.map((query) => ({ query: { ...query, ...hidden } }));
  yield* own(names);
  const [role, attributes, kinds] = [roleOf(element), attributeSelectors(element, "stable"), kindSelectors(element)];
  // With no name to show a reader, its own id says more than what lies around it.
  if (names.length === 0) yield* own(byCss(attributes));

  const bare = role !== "generic" && ROLES.has(role) && isControl(element) ? [{ role }] : [];
  const finders = own([...names, ...byCss(attributes), ...bare, ...byCss([...kinds, CSS.escape(element.localName)])]);
  const finder = finders.find(({ query }) => isMatch(element, query))?.query;
  const around = finder && !isOnlyMatch(element, finder) ? surroundingsOf(element, finder) : [];
  let tries = 0;
  for (const within of scopesOf(element, around)) {
    if (tries++ === MOST_SCOPES) break;
    yield { query: { ...finder, within } };
  }
  if (names.length > 0) yield* own(byCss(attributes));
  // A class alone would also find another element of its kind that took this one's place. A field's text is its value.
  const isSaying = names.length > 0 && !element.matches("textarea, select, [contenteditable]");
  for (const css of isSaying ? classSelectors(element).slice(0, 2) : [])
    for (const hasText of textsOf(element)) yield* own([{ css, hasText }]);
  yield* own(byCss([...kinds, ...contentSelectors(element)]));
  if (finder) yield { query: finder };

  for (const { query } of own(byCss(attributeSelectors(element, "numbered")))) yield { query, numbered: true };
  for (const scope of around)
    for (const within of byCss(attributeSelectors(scope, "numbered")))
      yield { query: { ...finder, within }, numbered: true };
}

/** The targets of which the element is the one match in this document, best first, apart from its position. */
export function* lastingTargets(element: Element, names: Query[] = namesOf(element)): Generator<DurableTarget> {
  for (const candidate of candidatesOf(element, names))
    if (isOnlyMatch(element, candidate.query)) yield { ...candidate, positional: false };
}

/** The best target, after the first `skip`, of which the element is the one match in this document. */
export function durableTarget(element: Element, skip: number): DurableTarget {
  for (const target of lastingTargets(element)) if (skip-- === 0) return target;
  return targetByPosition(element);
}

export function targetByPosition(element: Element): DurableTarget {
  const query = { css: pathTo(element), ...(!isVisible(element) && { includeHidden: true }) };
  const nth = rivalsOf(query).indexOf(element);
  return { query: isOnlyMatch(element, query) ? query : { ...query, nth }, positional: true };
}
