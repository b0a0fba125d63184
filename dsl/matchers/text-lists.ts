// Matchers on a list of page texts, which say where the list differs.
import { collapseSpace, count, cut, jsonIn, quote, textOf } from "../../base/index.ts";

const MOST_NAMED = 5;
const LONGEST_SHOWN = 120;

type Show = (text: string) => string;
/** What is wrong with the texts, or undefined. */
type ListMatcher = (texts: string[], wanted: string[], show: Show) => string | undefined;

const areSame = (texts: string[], wanted: string[]): boolean =>
  texts.length === wanted.length && texts.every((text, index) => text === wanted[index]);

/** A text that is there twice is taken away twice. */
function without(texts: string[], others: string[]): string[] {
  const left = new Map<string, number>();
  for (const other of others) left.set(other, (left.get(other) ?? 0) + 1);
  return texts.filter((text) => {
    const times = left.get(text) ?? 0;
    left.set(text, times - 1);
    return times <= 0;
  });
}

const equals: ListMatcher = (texts, wanted, show) => {
  if (areSame(texts, wanted)) return undefined;
  const [missing, extra] = [without(wanted, texts), without(texts, wanted)];
  const named = (label: string, items: string[]): string | false => {
    const more = items.length > MOST_NAMED ? `, and ${items.length - MOST_NAMED} more` : "";
    return items.length > 0 && `${label}: ${items.slice(0, MOST_NAMED).map(show).join(", ")}${more}`;
  };
  const at = wanted.findIndex((text, index) => text !== texts[index]);
  const [found, expected] = [texts[at], wanted[at]];
  return [
    texts.length !== wanted.length
      ? `has ${count(texts.length, "item")}, not ${wanted.length}`
      : missing.length === 0
        ? "has the expected items in another order"
        : "does not equal what was expected",
    found !== undefined && expected !== undefined && `item ${at} is ${show(found)}, not ${show(expected)}`,
    named("missing", missing),
    named("not expected", extra),
  ]
    .filter(Boolean)
    .join("\n");
};

const NO_TEXTS = "cannot be checked against an empty list; for no texts, write equals: []";

const contains: ListMatcher = (texts, wanted, show) => {
  if (wanted.length === 0) return NO_TEXTS;
  let last = -1;
  for (const [place, part] of wanted.entries()) {
    last = texts.findIndex((text, index) => index > last && text.includes(part));
    if (last >= 0) continue;
    const isEarlier = texts.some((text) => text.includes(part));
    return `has no item that contains ${show(part)}${isEarlier ? ` after the one with ${show(wanted[place - 1] ?? "")}` : ""}`;
  }
  return undefined;
};

const notContains: ListMatcher = (texts, wanted, show) => {
  if (wanted.length === 0) return NO_TEXTS;
  const at = texts.findIndex((text) => wanted.some((part) => text.includes(part)));
  return at < 0 ? undefined : `contains what it must not: item ${at} is ${show(texts[at] ?? "")}`;
};

const LIST_MATCHERS: Record<string, ListMatcher> = {
  equals,
  not_equals: (texts, wanted) => (areSame(texts, wanted) ? "equals what it must not" : undefined),
  contains,
  not_contains: notContains,
};

export const judgesItems = (mode: string): boolean => Object.hasOwn(LIST_MATCHERS, mode);

/** The JSON text of a list, as a command line gives one, is that list. Any other text is a list of one. */
export function itemsOf(expected: unknown): unknown[] {
  const parsed = typeof expected === "string" ? jsonIn(expected) : undefined;
  return Array.isArray(parsed) ? parsed : [expected].flat();
}

/** `mask` hides secrets before a text is cut short. */
export function listFailure(mode: string, texts: string[], expected: unknown, mask: Show): string | undefined {
  const wanted = itemsOf(expected).map((item) => collapseSpace(textOf(item)));
  return LIST_MATCHERS[mode]?.(texts, wanted, (text) => quote(cut(mask(text), LONGEST_SHOWN)));
}
