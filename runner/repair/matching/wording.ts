// Whether two names say the same thing.
import { unlikeness, withoutIcons } from "../../../base/index.ts";
import {
  ACKNOWLEDGING,
  ACTIONS,
  ALSO_NOUNS,
  COMMITTING,
  DESTRUCTIVE,
  FILLERS,
  LIGHT_VERBS,
  MATTERS,
  OWNERS,
  QUALIFIERS,
  THINGS,
  TRYING_OUT,
} from "./vocabulary.ts";

/**
 * `same`: but for letter case and marks. `synonym`: each word has its like. `reworded`: one name is the other with more
 * words. `unknown`: nothing can be told. `opposed`: they say different things.
 */
export type Likeness = "same" | "synonym" | "reworded" | "unknown" | "opposed";

type WordClass = "action" | "destructive" | "light" | "qualifier" | "thing";

interface Meaning {
  wordClass: WordClass;
}

const LISTS = { action: ACTIONS, destructive: DESTRUCTIVE, light: LIGHT_VERBS, qualifier: QUALIFIERS, thing: THINGS };
const MEANINGS = new Map<string, Meaning[]>();
for (const [wordClass, lines] of Object.entries(LISTS) as [WordClass, string[]][]) {
  for (const line of lines) {
    const meaning = { wordClass };
    for (const word of line.trim().split(" ")) MEANINGS.set(word, [...(MEANINGS.get(word) ?? []), meaning]);
  }
}

const UNDOING = /^(un|de|dis|non|in|re)/;
const JOINING = /\s(and|&|\+|then)\s/i;
const BY_MEANS = /\s(with|via|using)\s/i;
const GOES_ON = /^(keep|continue) \p{L}+ing\b/iu;
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** `saveDraft` and `save-draft` are two words too. A mark counts only where there is nothing else, as in "+". */
function wordsIn(name: string): string[] {
  const text = withoutIcons(name)
    .normalize("NFKC")
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase();
  const words = [...segmenter.segment(text.replace(/[^\p{L}\p{M}\p{N}]+/gu, " "))].flatMap(
    ({ segment }) => segment.trim() || [],
  );
  return words.length > 0 ? words : text.split(/\s+/).filter(Boolean);
}

/** With known phrases joined, and without fillers. */
function termsIn(name: string): string[] {
  const words = wordsIn(name);
  const terms: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const phrase = words.slice(at, at + 2).join("_");
    const isPhrase = at + 1 < words.length && (MEANINGS.has(phrase) || FILLERS.has(phrase));
    terms.push(isPhrase ? phrase : (words[at] ?? ""));
    if (isPhrase) at++;
  }
  return terms.filter((term) => !FILLERS.has(term));
}

const meaningsOf = (term: string): Meaning[] => MEANINGS.get(term) ?? MEANINGS.get(term.replace(/s$/, "")) ?? [];

const isOf = (term: string, ...classes: WordClass[]): boolean =>
  meaningsOf(term).some(({ wordClass }) => classes.includes(wordClass));

/** "Colour" and "Color", or "Tea" and "Teas", but not "Save" and "Saved". */
function isSpelling(one: string, other: string): boolean {
  const [shorter = "", longer = ""] = [one, other].sort((a, b) => a.length - b.length);
  if (longer === `${shorter}s`) return true;
  const isInside = one.slice(0, 3) === other.slice(0, 3) && one.at(-1) === other.at(-1) && !/\d/.test(one + other);
  return shorter.length >= 5 && isInside && unlikeness(one, other) * longer.length <= 1;
}

const isLike = (one: string, other: string): boolean =>
  one === other || isSpelling(one, other) || meaningsOf(one).some((meaning) => meaningsOf(other).includes(meaning));

function undoes(one: string, other: string): boolean {
  const rest = one.replace(UNDOING, "");
  return rest !== one && rest.length > 2 && isLike(rest, other);
}

/** "Follow" and "Following" are two states of one button. */
const isLaterState = (one: string, other: string): boolean =>
  [other, other.replace(/e$/, "")].some((stem) => one === `${stem}ed` || one === `${stem}ing`);

const destructiveAmong = (terms: string[]): string[] =>
  terms.filter((term, index) => isOf(term, "destructive") && (index === 0 || !ALSO_NOUNS.has(term.replace(/s$/, ""))));

export const isDestructive = (name: string): boolean => destructiveAmong(termsIn(name)).length > 0;

export const onlyAcknowledges = (name: string): boolean => ACKNOWLEDGING.has(termsIn(name).join(" "));

export const namesAction = (name: string): boolean => termsIn(name).some((term) => isOf(term, "action", "destructive"));

const without = (terms: string[], others: string[]): string[] =>
  terms.filter((term) => !others.some((other) => isLike(term, other)));

const isVerb = (term: string): boolean => isOf(term, "action") && !isOf(term, "thing");

/** Whether one of the terms is an unknown word that the name has with a capital letter, after `lead`. */
function hasProperName(name: string, terms: string[], lead = "\\S"): boolean {
  const capitalised = name.match(new RegExp(`(?<=${lead}\\s+)\\p{Lu}\\p{L}*`, "gu")) ?? [];
  return capitalised.flatMap(wordsIn).some((word) => terms.includes(word) && meaningsOf(word).length === 0);
}

/** Whether an id says what a control of this name does, as `gen-btn` does for "Generate" and `main` for nothing. */
export function describes(mark: string, name: string): boolean {
  const [words, terms] = [wordsIn(name), termsIn(name)];
  return termsIn(mark).some(
    (part) => words.some((word) => word.startsWith(part)) || without(terms, [part]).length < terms.length,
  );
}

/** The old name's first word, which is often its verb, and the words that only one of the two names has. */
export function tellingWords(before: string, now: string): string {
  const [earlier, later] = [termsIn(before), termsIn(now)];
  return [earlier[0], ...without(earlier, later), ...without(later, earlier)].join(" ");
}

/** Whether `now` only says that the form is to be submitted, as "Finish" does in the place of "Create". */
export function onlyCommits(before: string, now: string): boolean {
  const [[oldVerb = "", ...oldRest], [verb = "", ...rest]] = [termsIn(before), termsIn(now)];
  const isPlain = (term: string): boolean => !isOf(term, "destructive", "qualifier") && !TRYING_OUT.has(term);
  if (![oldVerb, ...oldRest].every(isPlain) || oldRest.some(isVerb) || JOINING.test(before)) return false;
  // "Save" does not do all that "Send" did.
  const stored = ["save", "create", "finish"].some((word) => isLike(oldVerb, word));
  if (!COMMITTING.has(verb) && !(stored && isLike(verb, "save"))) return false;
  const swapsObject = without(oldRest, rest).length > 0 && without(rest, [oldVerb, ...oldRest]).length > 0;
  const withOldVerb = now.trim().replace(/^\S+/, () => before);
  return !swapsObject && !GOES_ON.test(now) && isRelated(compareNames(before, withOldVerb));
}

/** A thing with a button of its own, that `now` speaks of and none of the `earlier` texts did. */
export const newMatter = (now: string, earlier: string[]): string | undefined =>
  without(termsIn(now), earlier.flatMap(termsIn)).find((term) => MATTERS.some((matter) => isLike(term, matter)));

/** A field's label may gain or lose a verb, as in "Search" and "Search by name". A button's may not. */
export function compareNames(before: string, now: string, { isField = false } = {}): Likeness {
  if (wordsIn(before).join("") === wordsIn(now).join("")) return "same";
  const [earlier, later] = [termsIn(before), termsIn(now)];
  const [lost, gained] = [without(earlier, later), without(later, earlier)];
  const changed = [...lost, ...gained];
  const sharesTerm = lost.length < earlier.length;
  const isOneSided = lost.length === 0 || gained.length === 0;
  if (isOneSided && changed.every((term) => isOf(term, "light"))) return sharesTerm ? "synonym" : "unknown";

  const onBothSides = (holds: (term: string) => boolean): boolean => lost.some(holds) && gained.some(holds);
  const reverses = (terms: string[], others: string[]): boolean =>
    terms.some((term) => others.some((other) => undoes(term, other) || isLaterState(term, other)));
  const destructive = [earlier, later].flatMap(destructiveAmong);
  const isOpposed =
    changed.some((term) => destructive.includes(term) || isOf(term, "qualifier")) ||
    (sharesTerm && hasProperName(before, lost) && hasProperName(now, gained)) ||
    (!isField && hasProperName(now, gained, "\\s(?:to|for|from)")) ||
    (isField ? changed.some((term) => ["new", "confirm", "verify"].includes(term)) : gained.some(isVerb)) ||
    (!isField && gained.length === 0 && lost.some(isVerb) && namesAction(now)) ||
    (!isField &&
      gained.length > 0 &&
      [JOINING, BY_MEANS, GOES_ON].some((form) => form.test(now) && !form.test(before))) ||
    onBothSides((term) => meaningsOf(term).length > 0) ||
    onBothSides((term) => /\d/.test(term)) ||
    reverses(gained, earlier) ||
    reverses(lost, later);
  if (isOpposed) return "opposed";
  // A button's first word is often its verb, as in "Invoice" and "Void invoice".
  const hasOtherVerb = !isField && (lost.some(isVerb) || gained.includes(later[0] ?? ""));
  const hasOtherOwner = isField && changed.some((term) => OWNERS.has(term));
  return sharesTerm && isOneSided && !hasOtherVerb && !hasOtherOwner ? "reworded" : "unknown";
}

export const isRelated = (likeness: Likeness): boolean => ["same", "synonym", "reworded"].includes(likeness);
