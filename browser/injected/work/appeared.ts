// Tells what an action made appear from what was there before it, or was only drawn again.

import { newLook } from "../dom/look.ts";
import { allElements } from "../dom/tree.ts";

const FIRST_INPUT = ["pointermove", "pointerdown", "keydown", "beforeinput", "input", "wheel"];
const CONTROLS = "a,button,summary,label,[role=button],[role=link],[role=menuitem],[role=option],[role=tab]";
/** On a larger page, looking at every element would slow each action, so nothing counts as having appeared. */
const MOST_ELEMENTS = 20_000;

let expected: number | undefined;
/** The elements that showed as the numbered action began, by their likeness. */
let before: { action: number; shown: Map<string, Element[]> } | undefined;

const shows = (element: Element): boolean =>
  element.isConnected && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** The same for an element and for the one that replaces it when the page draws it again, perhaps with a new count. */
function likeness(element: Element): string {
  const hasOwnWords = element.childElementCount === 0 || element.matches(CONTROLS);
  const words =
    element.getAttribute("aria-label") ?? (hasOwnWords ? element.textContent : element.getAttribute("class"));
  return `${element.localName} ${(words ?? "").trim().slice(0, 80).replace(/\d+/g, "")}`;
}

function noteShown(): void {
  if (expected === undefined) return;
  const [action, shown] = [expected, new Map<string, Element[]>()];
  [expected, before] = [undefined, undefined];
  newLook();
  const elements = allElements();
  if (elements.length > MOST_ELEMENTS) return;
  for (const element of elements.filter(shows)) {
    const key = likeness(element);
    if (!shown.get(key)?.push(element)) shown.set(key, [element]);
  }
  before = { action, shown };
}

export function watchForActions(): void {
  for (const type of FIRST_INPUT) addEventListener(type, noteShown, { capture: true, passive: true });
}

/** The next input to this document is the beginning of the action with this number. */
export function expectAction(action: number): void {
  expected = action;
}

/** Whether it did not show before that action, and has not taken the place of one like it that did. */
export function appeared(element: Element, action: number): boolean {
  if (before?.action !== action) return false;
  return (before.shown.get(likeness(element)) ?? []).every((old) => old !== element && shows(old));
}
