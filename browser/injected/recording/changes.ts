// Follows the page's own changes, to tell what a person's move did.
import { newLook, styleOf } from "../dom/look.ts";
import { childrenOf, closest } from "../dom/tree.ts";
import { isSecretField } from "../input/controls.ts";

const WATCHED = { subtree: true, childList: true, attributes: true, characterData: true };
/** Looking at a large page takes a while, so it may use only this share of the time. */
const BUSY_SHARE = 0.2;
const FREE_MS = 6;
const TRANSITION_MS = 600;

/** An element that has come into view, and everything in it. */
export interface Appearance {
  root: Element;
  /** It was there before, and was kept out of sight. */
  wasHidden: boolean;
  /** When a script did it, by `performance.now`. Undefined if a style sheet did. */
  scriptedAt: number | undefined;
}

export interface ChangeListeners {
  appeared(appearances: Appearance[]): void;
  vanished(root: Element): void;
  mutated(records: MutationRecord[]): void;
}

export const changeCounts = {
  all: 0,
  /** Those that are more than a matter of looks. */
  content: 0,
  /** Those that came before the pointer had moved on from the person's last press. */
  unhovered: 0,
};

const wasShown = new WeakMap<Element, boolean>();
const touchedAt = new WeakMap<Element, number>();
const observer = new MutationObserver(take);
let observed = new WeakSet<Node>();
let listeners: ChangeListeners | undefined;
let lastSurvey = { at: 0, tookMs: 0 };
let due: { afterMove: boolean } | undefined;

function take(records: MutationRecord[]): void {
  if (records.length === 0) return;
  const now = performance.now();
  for (const { type, target, addedNodes, attributeName } of records) {
    changeCounts.all++;
    if (type !== "attributes" || /^(aria-)?(disabled|hidden)$|^open$/.test(attributeName ?? "")) changeCounts.content++;
    for (const node of type === "childList" ? addedNodes : [target])
      if (node instanceof Element) touchedAt.set(node, now);
    if (type === "childList" && target instanceof Element && !wasShown.get(target)) touchedAt.set(target, now);
  }
  newLook();
  listeners?.mutated(records);
  surveySoon();
}

function observe(root: Node): void {
  if (!observed.has(root)) observer.observe(root, WATCHED);
  observed.add(root);
}

/** Undefined for a mere wrapper, which has no box to judge. */
function isShown(element: Element): boolean | undefined {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) {
    const { display, pointerEvents } = styleOf(element);
    if (display === "contents") return undefined;
    if (!element.checkVisibility({ visibilityProperty: true }) || pointerEvents === "none") return false;
  }
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if (width >= 1 && height >= 1)
    return (right > -scrollX && bottom > -scrollY) || styleOf(element).position !== "absolute";
  const { overflow, transform } = styleOf(element);
  return element.hasChildNodes() && (overflow !== "visible" || transform !== "none") ? false : undefined;
}

/** Compares what is shown with what was. */
function survey(afterMove: boolean): void {
  const [began, roots] = [performance.now(), [] as Omit<Appearance, "scriptedAt">[]];
  const visit = (element: Element, isInNew: boolean): void => {
    // "Show password" must find the field already known as one.
    if (element instanceof HTMLInputElement && element.type === "password") isSecretField(element);
    if (element.shadowRoot) observe(element.shadowRoot);
    const [shown, before] = [isShown(element), wasShown.get(element)];
    if (shown !== undefined) wasShown.set(element, shown);
    if (shown === false) return before ? listeners?.vanished(element) : undefined;
    const isNew = shown === true && before !== true && element !== document.body;
    if (isNew && !isInNew) roots.push({ root: element, wasHidden: before === false });
    for (const child of childrenOf(element)) if (child instanceof Element) visit(child, isInNew || isNew);
  };
  due = undefined;
  if (document.body) visit(document.body, lastSurvey.at === 0);
  // A change of class may show something only once its transition is under way.
  const since = afterMove ? lastSurvey.at : Math.min(lastSurvey.at, began - TRANSITION_MS);
  const appearances = roots.map(({ root, wasHidden }) => {
    const touched = closest(root, (element) => (touchedAt.get(element) ?? 0) > since);
    return { root, wasHidden, scriptedAt: touched ? touchedAt.get(touched) : undefined };
  });
  lastSurvey = { at: performance.now(), tookMs: performance.now() - began };
  if (appearances.length > 0) listeners?.appeared(appearances);
}

const restLeftMs = (): number =>
  lastSurvey.tookMs < FREE_MS ? 0 : lastSurvey.at + lastSurvey.tookMs / BUSY_SHARE - performance.now();

export function surveySoon(): void {
  if (due) return;
  const own = (due = { afterMove: false });
  const run = (): void => {
    if (due !== own || !listeners) return;
    newLook();
    survey(own.afterMove);
  };
  if (restLeftMs() > 0) setTimeout(run, restLeftMs());
  else requestAnimationFrame(run);
}

/** The pointer has come over another element, and `:hover` holds for it already. */
export function surveyAfterMove(): void {
  take(observer.takeRecords());
  if (restLeftMs() <= 0) return survey(true);
  surveySoon();
  if (due) due.afterMove = true;
}

/** Before a move of the person's reaches the page, so that nothing earlier is put down to it. */
export function surveyIfDue(): void {
  take(observer.takeRecords());
  if (due) survey(due.afterMove);
}

export function followChanges(given: ChangeListeners): void {
  const isNew = !listeners || !observed.has(document);
  listeners = given;
  observe(document);
  if (!isNew) return;
  lastSurvey = { at: 0, tookMs: 0 };
  survey(false);
}

export function stopFollowingChanges(): void {
  observer.disconnect();
  [listeners, due, observed] = [undefined, undefined, new WeakSet()];
}
