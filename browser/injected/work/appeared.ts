// Tells what an action made appear from what was there before it, or was only drawn again.
import { newLook } from "../dom/look.ts";
import { allElements, closest } from "../dom/tree.ts";

const FIRST_INPUT = ["pointermove", "pointerdown", "keydown", "beforeinput", "input"];
const CONTROLS = "a,button,summary,label,[role=button],[role=link],[role=menuitem],[role=option],[role=tab]";
/** On a larger page, looking at every element would slow each action, so nothing counts as having appeared. */
const MOST_ELEMENTS = 20_000;

/** How an element is drawn. It is cheap to read for every element, and `shows` draws the conclusion for a few. */
type Drawn = "not" | "flat" | "outside" | "in view";

let expected: number | undefined;
/** The elements that were drawn as the numbered action began. */
let before: { action: number; elements: Map<Element, { drawn: Drawn; likeness: string }> } | undefined;

function drawnNow(element: Element): Drawn {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return "not";
  const { width, height, top, right, bottom, left } = element.getBoundingClientRect();
  if (width < 1 || height < 1) return "flat";
  return bottom <= 0 || right <= 0 || top >= innerHeight || left >= innerWidth ? "outside" : "in view";
}

function shows(element: Element, drawn: (element: Element) => Drawn): boolean {
  const own = drawn(element);
  // Scrolling reaches what lies outside the viewport, but not a toast that is waiting there to slide in.
  const hides = (above: Element): boolean =>
    (own === "outside" && getComputedStyle(above).position === "fixed") ||
    (drawn(above) === "flat" &&
      above !== document.documentElement &&
      above !== document.body &&
      getComputedStyle(above).overflow === "hidden");
  return own !== "not" && own !== "flat" && !closest(element, hides);
}

/** The same for an element and for the one that replaces it when the page draws it again: its kind and its first word. */
function likenessOf(element: Element): string {
  const hasOwnWords = element.childElementCount === 0 || element.matches(CONTROLS);
  const [label, ...others] = ["aria-label", "title", "alt", "value", "class"].map((name) => element.getAttribute(name));
  const words = label ?? ((hasOwnWords && element.textContent.trim()) || others.find(Boolean));
  return `${element.localName} ${element.getAttribute("type")} ${/\p{L}+/u.exec(words?.slice(0, 80) ?? "")?.[0]}`;
}

function noteDrawn(): void {
  if (expected === undefined) return;
  newLook();
  const all = allElements();
  before = all.length > MOST_ELEMENTS ? undefined : { action: expected, elements: new Map() };
  expected = undefined;
  for (const element of before ? all : []) {
    const drawn = drawnNow(element);
    if (drawn !== "not") before?.elements.set(element, { drawn, likeness: likenessOf(element) });
  }
}

/** The next input to this document is the beginning of the action with this number. */
export function expectAction(action: number): void {
  expected = action;
  // Added each time, because `document.open` removes every listener.
  for (const type of FIRST_INPUT) addEventListener(type, noteDrawn, { capture: true, passive: true });
}

/** Whether it shows now, did not before that action, and has not taken the place of one like it that did. */
export function appeared(element: Element, action: number): boolean {
  if (before?.action !== action || !shows(element, drawnNow)) return false;
  const [{ elements }, likeness] = [before, likenessOf(element)];
  const drawnThen = (each: Element): Drawn => elements.get(each)?.drawn ?? "not";
  const alike = [...elements].flatMap(([old, was]) =>
    was.likeness === likeness && shows(old, drawnThen) ? [old] : [],
  );
  return alike.every((old) => old !== element && shows(old, drawnNow));
}
