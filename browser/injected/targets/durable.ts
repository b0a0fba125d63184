// Targets that find one element again on another day: by what a person would call it, and by position only at the last.
import { collapseSpace, escapeRegExp, head, withoutIcons } from "../../../base/text.ts";
import type { DurableTarget } from "../../model/page-api.ts";
import { type Query, ROLES, type TextPattern } from "../../targets/query.ts";
import { isControl } from "../input/controls.ts";
import { hostSelectors, selectorOf } from "../dom/css.ts";
import { bounded } from "./describe.ts";
import { captionOf, labelTexts } from "./names.ts";
import { roleOf } from "./roles.ts";
import { testIdAttribute, testIdOf } from "./test-id.ts";
import { writtenText } from "../dom/text.ts";
import { childrenOf, closest, parentOf, subtree } from "../dom/tree.ts";
import { hasTwin, isMatch, isOnlyMatch, rivalsOf } from "./uniqueness.ts";
import { isVisible } from "../dom/visibility.ts";

const LONGEST_TEXT = 120;
const MOST_PHRASES = 6;
/** Each try reads the whole document, and an action waits for the answer. */
const MOST_TRIES = 80;
const ROW_ROLES = new Set(["row", "listitem", "article", "treeitem"]);
/** Ids and classes that a framework made up, which change with the next build or render. */
const GENERATED = /\d{3,}|[:«]|^_|^(css|sc|jsx|svelte|ember|radix|headlessui|mui|react)[-\d]/i;

const fits = (text: string | null | undefined): text is string => Boolean(text) && (text?.length ?? 0) <= LONGEST_TEXT;

function namesOf(element: Element): Query[] {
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
    fits(testid) && { testid },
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

function selectorsOf(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const id = element.getAttribute("id");
  const attributes = ["name", "title", "href", "type"].flatMap((key) => {
    const value = element.getAttribute(key);
    return fits(value) && !/\p{Cc}/u.test(value) ? `${tag}[${key}=${JSON.stringify(value)}]` : [];
  });
  const classes = [...element.classList].filter((name) => !GENERATED.test(name)).slice(0, 2);
  return [
    ...(id && !GENERATED.test(id) ? [`#${CSS.escape(id)}`] : []),
    ...attributes,
    ...classes.map((name) => `${tag}.${CSS.escape(name)}`),
  ];
}

/** The texts in a row, apart from its buttons'. Those with no letter come last: a number is often the row's place. */
function phrasesOf(row: Element, element: Element): string[] {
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

function* textsOf(row: Element, element: Element): Generator<TextPattern> {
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

/** Ways to name what lies around the element and holds none of its twins. */
function* scopesOf(element: Element, finder: Query): Generator<Query> {
  const around: Element[] = [];
  for (let above = parentOf(element); above && above !== document.body; above = parentOf(above)) {
    if (hasTwin(element, finder, subtree(above))) break;
    around.push(above);
  }

  const isRow = (scope: Element): boolean => ROW_ROLES.has(roleOf(scope));
  for (const row of around.filter(isRow))
    for (const hasText of textsOf(row, element)) yield { role: roleOf(row), hasText };
  const containers = around.filter((scope) => !isRow(scope) && !roleOf(scope).endsWith("cell"));
  const hasRole = (scope: Element): boolean => roleOf(scope) !== "generic" && ROLES.has(roleOf(scope));
  for (const scope of containers) {
    yield* namesOf(scope).filter((query) => hasRole(scope) || query.testid !== undefined);
    if (hasRole(scope)) yield { role: roleOf(scope) };
  }
  for (const card of containers.toReversed()) {
    const testid = testIdOf(card);
    const tag = CSS.escape(card.localName);
    const alike = selectorsOf(card).find((css) => css.startsWith(`${tag}.`));
    const holder = card.parentElement && (selectorsOf(card.parentElement)[0] ?? selectorOf(card.parentElement));
    const kind = testid ? { testid } : { css: alike ?? (holder ? `${holder} > ${tag}` : tag) };
    for (const hasText of textsOf(card, element)) yield { ...kind, hasText };
    for (const css of selectorsOf(card)) yield { css };
  }
}

function* candidatesOf(element: Element): Generator<Query> {
  const hidden = isVisible(element) ? {} : { includeHidden: true };
  const role = roleOf(element);
  const names = namesOf(element);
  const selectors = selectorsOf(element).map((css) => ({ css }));
  const bare = role !== "generic" && ROLES.has(role) && isControl(element) ? { role } : undefined;
  const own = (queries: Query[]): Query[] => queries.map((query) => ({ ...query, ...hidden }));
  yield* own(names);
  const finder = own([...names, bare ?? selectors.at(-1) ?? { css: CSS.escape(element.localName) }]).find((query) =>
    isMatch(element, query),
  );
  if (finder && !isOnlyMatch(element, finder))
    for (const within of scopesOf(element, finder)) yield { ...finder, within };
  yield* own([...selectors, ...(finder ? [finder] : [])]);
}

/** The best target, after the first `skip`, of which the element is the one match in this document. */
export function durableTarget(element: Element, skip: number): DurableTarget {
  let tries = 0;
  for (const query of candidatesOf(element)) {
    if (isOnlyMatch(element, query) && skip-- === 0) return { query, positional: false };
    if (++tries === MOST_TRIES) break;
  }
  const css = [...hostSelectors(element), selectorOf(element)].join(" ");
  const query = { css, ...(!isVisible(element) && { includeHidden: true }) };
  const nth = rivalsOf(query).indexOf(element);
  return { query: isOnlyMatch(element, query) ? query : { ...query, nth }, positional: true };
}
