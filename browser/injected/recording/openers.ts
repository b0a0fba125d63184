// Hovering, focusing and scrolling are steps only if a later step uses what they brought into view.
import type { Point } from "../../model/page-api.ts";
import type { Seen } from "../../recording/recording-api.ts";
import { styleOf } from "../dom/look.ts";
import { closest, contains, parentOf, subtree } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { roleOf } from "../targets/roles.ts";
import type { Appearance } from "./changes.ts";
import { hasJustScrolled, writeScrollTo } from "./scrolls.ts";
import { fillsViewport, meantBy } from "./meant.ts";
import { isWeak, ownText, see, seeOpener } from "./seen.ts";
import { amend, begin, keep, latestStep, type Step } from "./steps.ts";

/** A script that shows something within this time of the pointer's arrival is answering it. */
const PROMPT_MS = 80;
/** Menus wait for the pointer to rest, and some then load their items. */
const DELAY_MS = 1500;
const GAP_PX = 24;
const SMALLEST_POPUP_PX = 15;
const NO_MENU = "dialog,[role=alertdialog],[role=alert],[role=status],[aria-modal=true]";

interface Hover extends Point {
  element: Element;
  at: number;
  /** Unset while the pointer rests, and only the page has moved under it. */
  hasMoved?: boolean;
}

interface HoverOpener {
  hovered: Element;
  seen?: Seen;
  /** A replay's pointer has been there. */
  isWritten?: boolean;
}

const openers = new WeakMap<Element, HoverOpener | Step>();
/** The steps that made a list or a panel appear beside their element. */
const openedPopup = new WeakSet<Step>();
/** Where the pointer has been since the person's last press. */
let trail: Hover[] = [];
let cause: Step | undefined;
let causedAt = 0;
/** What a script has shown in answer to `cause`, and whether that took a while. */
let arrivals: { root: Element; isLate: boolean }[] = [];

export function noteHover(element: Element, { x, y }: Point): void {
  const at = performance.now();
  trail = [...trail.filter((hover) => at - hover.at < DELAY_MS), { element, at, x, y }];
}

export function noteMoved(): void {
  const latest = trail.at(-1);
  if (latest) latest.hasMoved = true;
}

/** What appears from now on is put down to this step, unless a hover explains it better. */
export function noteCause(step: Step | undefined): void {
  [cause, trail, arrivals] = [step, [], []];
  causedAt = performance.now();
}

export const hasHovered = (): boolean => trail.length > 0;

export const hasOpenedPopup = (step: Step): boolean => openedPopup.has(step);

export function forgetOpener(root: Element): void {
  openers.delete(root);
}

const floats = (element: Element): boolean => /absolute|fixed/.test(styleOf(element).position);

function gapBetween(one: Element, other: Element): number {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
}

/** Whether the pointer is in something that closely surrounds `root`. */
function isAround(root: Element, element: Element, levels: number): boolean {
  const parent = parentOf(root);
  if (!parent || parent === document.body) return false;
  return contains(parent, element) || (levels > 1 && isAround(parent, element, levels - 1));
}

function explains(hover: Hover, { root, wasHidden, scriptedAt }: Appearance): boolean {
  if (hover.element.matches("html,body") || fillsViewport(hover.element)) return false;
  const isNear = (levels: number): boolean =>
    isAround(root, hover.element, levels) || (wasHidden && gapBetween(hover.element, root) <= GAP_PX);
  if (scriptedAt === undefined) return wasHidden && isNear(4);
  const waitedMs = scriptedAt - hover.at;
  if (waitedMs > DELAY_MS || hasJustScrolled() || root.matches(NO_MENU) || contains(root, hover.element)) return false;
  // Something may have appeared by chance, unless it is a part of what came under the pointer, as a row's buttons are.
  if (!hover.hasMoved) return waitedMs < PROMPT_MS && isAround(root, hover.element, 2);
  const trigger = meantBy(hover.element);
  const popup = closest(root, (element) => floats(element) || contains(element, trigger));
  const isPopup = popup !== null && !contains(popup, trigger);
  if (waitedMs < PROMPT_MS && isNear(3)) return true;
  if (!isPopup && !trigger.matches("[aria-haspopup],[aria-expanded=true]")) return false;
  // Only a menu that opens at once may lie over its trigger. A later one is more likely the answer to a click.
  const { left, top, right, bottom } = root.getBoundingClientRect();
  const isUnderPointer = hover.x > left && hover.x < right && hover.y > top && hover.y < bottom;
  return gapBetween(trigger, root) <= GAP_PX && (waitedMs < PROMPT_MS || !isUnderPointer);
}

export function noteAppearances(appearances: Appearance[]): void {
  for (const appearance of appearances) {
    const { root, scriptedAt = Infinity } = appearance;
    const hover = trail.findLast(({ at, element }) => at <= scriptedAt && element.isConnected);
    const parent = parentOf(root);
    if (hover && parent && explains(hover, appearance)) {
      const hovered = contains(root, hover.element) ? parent : hover.element;
      // A script's menu may hide the rest of the page from targets by the time that an item is chosen.
      const isMenu = appearance.scriptedAt !== undefined && floats(root);
      openers.set(root, { hovered, seen: isMenu ? seeOpener(hovered, root) : undefined });
    } else if (cause) {
      openers.set(root, cause);
      if (appearance.scriptedAt !== undefined) arrivals.push({ root, isLate: scriptedAt - causedAt > PROMPT_MS });
      const { width, height } = root.getBoundingClientRect();
      const isBeside = cause.element !== undefined && gapBetween(cause.element, root) > -GAP_PX / 2;
      if (isBeside && Math.min(width, height) > SMALLEST_POPUP_PX) openedPopup.add(cause);
    } else openers.delete(root);
  }
}

function writeOpenersOf(element: Element, done: Set<Element>): void {
  const roots: Element[] = [];
  for (let root: Element | null = element; root; root = parentOf(root)) if (openers.has(root)) roots.unshift(root);
  for (const root of roots) {
    const opener = openers.get(root);
    if (!opener || done.has(root)) continue;
    done.add(root);
    if ("told" in opener) {
      // `:focus-within` has opened its menu before any event tells of the focus.
      if (
        opener.told.verb === "focus" &&
        opener.told.state !== "kept" &&
        opener.element &&
        contains(opener.element, root)
      )
        amend(opener, { targets: { target: seeOpener(opener.element, root) } });
      if (["click", "focus"].includes(opener.told.verb)) keep(opener);
    } else if (!opener.isWritten && opener.hovered.isConnected) {
      writeOpenersOf(opener.hovered, done);
      const target = opener.seen ?? seeOpener(opener.hovered, root);
      writeScrollTo(opener.hovered, target);
      opener.isWritten = true;
      // One hover may open several things.
      if (latestStep()?.element !== opener.hovered) begin("hover", opener.hovered, { targets: { target } });
    }
  }
}

/** Writes what a replay must do before a step can find this element. */
export function prepareFor(element: Element, target: Seen): void {
  writeOpenersOf(element, new Set());
  writeScrollTo(element, target);
}

/** The person is still at the step that is the cause, as when typing. */
export function noteStillCausing(): void {
  causedAt = performance.now();
}

const lateRoots = (): Element[] =>
  arrivals.some(({ isLate }) => isLate)
    ? arrivals.map(({ root }) => root).filter((root) => root.isConnected && isVisible(root))
    : [];

export const hasArrivedLate = (element: Element): boolean => lateRoots().some((root) => contains(root, element));

/** A key finds no element, so it would not wait for the suggestions or the menu that the person waited for. */
export function writeWaitForChoices(focused: Element): void {
  const roots = lateRoots().filter((root) => !contains(root, focused));
  const isPopup = cause !== undefined && cause.element === focused && openedPopup.has(cause);
  const parts = roots.flatMap(subtree).filter(isVisible);
  const isChoice = (part: Element): boolean => /^(option|menuitem)/.test(roleOf(part));
  const choice = parts.find(isChoice) ?? (isPopup ? parts.find((part) => ownText(part) !== "") : undefined);
  const target = choice && see(choice);
  arrivals = arrivals.filter(({ root }) => !roots.includes(root));
  if (target && !isWeak(target)) begin("wait", latestStep()?.element, { targets: { target } });
}
