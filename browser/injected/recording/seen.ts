// An element's targets at this very moment.
import { collapseSpace } from "../../../base/text.ts";
import type { DurableTarget } from "../../model/page-api.ts";
import { type Seen, TOP_DOCUMENT } from "../../recording/recording-api.ts";
import { basisOfCss } from "../../targets/lasting.ts";
import { type Query, withInnerTargets } from "../../targets/query.ts";
import { writtenText } from "../dom/text.ts";
import { allElements, childrenOf, closest, contains, parentOf, subtree } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { isControl, kindOf } from "../input/controls.ts";
import { lastingTargets, namesOf, targetByPosition } from "../targets/durable.ts";
import { captionOf } from "../targets/names.ts";
import { roleOf } from "../targets/roles.ts";
import { attributeSelectors } from "../targets/selectors.ts";
import { isOnlyMatch, rivalsOf } from "../targets/uniqueness.ts";
import { hasOtherInMiddle, isSmall, meantBy, operableAround } from "./meant.ts";
import { newId } from "./steps.ts";

/** Another frame may have a match for the best target, so the next ones are sent along. */
const TARGETS_AMONG_FRAMES = 4;
const LONGEST_NAME = 200;
const LONGEST_WORDS = 120;
const RENAMING_MS = 80;
const REGION = /^(banner|navigation|main|complementary|contentinfo|search|form|toolbar|menu|dialog|alertdialog)$/;

export const ownText = (element: Element): string =>
  collapseSpace(
    childrenOf(element)
      .map((child) => (child instanceof Text ? child.data : " "))
      .join(""),
  );

export const hitOf = (event: Event): Element | undefined =>
  event.composedPath().find((target) => target instanceof Element);

/** Whether the target goes by what the element says, which a step or a check may be about to change. */
export const goesByText = ({ name, text, hasText }: Query): boolean => (name ?? text ?? hasText) !== undefined;

export function seenAs(element: Element, targets: DurableTarget[]): Seen {
  const name = captionOf(element) || (element.getAttribute("name") ?? element.getAttribute("type") ?? "");
  return { id: newId(), targets, name: name.length > LONGEST_NAME ? "" : name };
}

/** A paragraph or a list's item has no name, but a person knows it by its words, unless those hold a changing number. */
function wordsOf(element: Element): Query[] {
  const text = collapseSpace(writtenText(element));
  const isSteady = !/\d/.test(text) || attributeSelectors(element, "stable").length === 0;
  return ownText(element) !== "" && text.length <= LONGEST_WORDS && isSteady && kindOf(element) === "other"
    ? [{ text }]
    : [];
}

/** The same target, kept out of the page's frames: by a part of the page that has none, or else by CSS. */
function apartFromFrames(element: Element, target: DurableTarget): DurableTarget[] {
  const [{ query }, frames] = [target, allElements().filter(isFrame)];
  const around: Element[] = [];
  for (let above = parentOf(element); above && !holdsAny(above, frames); above = parentOf(above)) around.push(above);
  const scopes = query.within ? [] : around.flatMap(plainScopesOf);
  const within = scopes.find((scope) => isOnlyMatch(element, { ...query, within: scope }));
  const inTop = { ...query, css: TOP_DOCUMENT };
  const queries = [...(within ? [{ ...query, within }] : []), ...(isOnlyMatch(element, inTop) ? [inTop] : [])];
  return queries.map((own) => ({ ...target, query: own }));
}

const holdsAny = (outer: Element, parts: Element[]): boolean => parts.some((part) => contains(outer, part));

function plainScopesOf(scope: Element): Query[] {
  const role = roleOf(scope);
  return [...(REGION.test(role) ? [{ role }] : []), ...attributeSelectors(scope, "stable").map((css) => ({ css }))];
}

/** `fits` rules targets out. */
export function see(element: Element, fits: (query: Query) => boolean = () => true): Seen {
  if (element.matches("html,body")) return seenAs(element, [{ query: { css: element.localName }, positional: false }]);
  const wanted = holdsFrames() ? TARGETS_AMONG_FRAMES : 1;
  const names = [...namesOf(element), ...wordsOf(element)].filter(fits);
  const unhovered = nameBeforeHover(element);
  const targets: DurableTarget[] = unhovered && fits(unhovered) ? [{ query: unhovered, positional: false }] : [];
  for (const target of targets.length < wanted ? lastingTargets(element, names) : [])
    if (fits(target.query) && targets.push(target) === wanted) break;
  const [best] = targets;
  if (wanted > 1 && best && best.query.css === undefined) {
    const byClass = targets.findIndex(({ query }) => query.css !== undefined && basisOfCss(query.css) !== "stable");
    targets.splice(byClass < 0 ? targets.length : byClass, 0, ...apartFromFrames(element, best));
  }
  // A text that was cut may turn out to be half a secret.
  const isSure = targets.some(({ query }) => withInnerTargets(query).every(({ cutFrom }) => cutFrom === undefined));
  return seenAs(element, isSure ? targets : [...targets, targetByPosition(element)]);
}

const isFrame = (element: Element): boolean => element.matches("iframe,frame");

export const holdsFrames = (): boolean => window === top && allElements().some(isFrame);

/** The control under the pointer, and its name as the pointer came. */
let hovered: { control: Element; name: string; at: number; isRenamed?: boolean } | undefined;

export function noteNameAtHover(hit: Element | undefined): void {
  const control = hit && closest(hit, isControl);
  if (control !== hovered?.control)
    hovered = control ? { control, name: captionOf(control), at: performance.now() } : undefined;
}

/** Call when the page has changed. A button may say "Unfollow" only while the pointer is on it. */
export function noteRenaming(): void {
  if (hovered && performance.now() - hovered.at < RENAMING_MS)
    hovered.isRenamed = captionOf(hovered.control) !== hovered.name;
}

function nameBeforeHover(element: Element): Query | undefined {
  const query = hovered?.control === element &&
    hovered.isRenamed &&
    hovered.name && { role: roleOf(element), name: hovered.name };
  return query && rivalsOf(query).length === 0 ? query : undefined;
}

export const isWeak = ({ targets: [best] }: Seen): boolean => !best || best.positional || best.numbered === true;

/** For a verb that finds hidden controls by itself. */
export function withoutHidden(seen: Seen): Seen {
  const targets = seen.targets.map((one) =>
    one.query.nth === undefined ? { ...one, query: { ...one.query, includeHidden: undefined } } : one,
  );
  return { ...seen, targets };
}

/** As `meantBy`. Where only its position would tell that element, something that takes the same press may have a name. */
export function seeMeant(hit: Element): { element: Element; seen: Seen } {
  const element = meantBy(hit);
  const seen = see(element);
  if (!isWeak(seen) || element.matches("canvas,html,body")) return { element, seen };
  const owner = operableAround(element);
  const isPressedAlike = (other: Element): boolean => operableAround(other) === owner && !hasOtherInMiddle(other);
  const words = subtree(element).filter((part) => part !== element && ownText(part) !== "" && isVisible(part));
  const parent = parentOf(element);
  const wrapper = parent && (isSmall(parent) || parent.childElementCount === 1) ? parent : null;
  for (const other of new Set([...(owner ? words.slice(0, 2) : []), wrapper, owner && isSmall(owner) ? owner : null])) {
    const better = other && isPressedAlike(other) && see(other);
    if (other && better && !isWeak(better)) return { element: other, seen: better };
  }
  return { element, seen };
}

/** What was hovered, by a target that also holds while `opened` is closed. */
export function seeOpener(hovered: Element, opened: Element): Seen {
  const meant = meantBy(hovered);
  if (!contains(meant, opened)) return see(meant);
  const isBeside = (part: Element): boolean => !contains(opened, part) && !contains(part, opened);
  const words = subtree(meant).find((part) => isBeside(part) && ownText(part) !== "" && isVisible(part));
  const text = ownText(meant);
  if (text !== "" && rivalsOf({ text }).every((rival) => rival === meant))
    return seenAs(meant, [{ query: { text }, positional: false }]);
  const beside = words && closest(words, (part) => isControl(part) && isBeside(part));
  return words ? see(beside ?? words) : see(meant, (query) => !goesByText(query));
}
