// Tells what an action made appear from what was there before it, or was only drawn again.
import { newLook, perLook } from "../dom/look.ts";
import { allElements, closest } from "../dom/tree.ts";
import { testIdOf } from "../targets/test-id.ts";

const FIRST_INPUT = ["pointermove", "pointerdown", "keydown", "beforeinput", "input"];
const CONTROLS = "a,button,summary,label,[role=button],[role=link],[role=menuitem],[role=option],[role=tab]";
/** On a larger page, looking at every element would slow each action, so nothing counts as having appeared. */
const MOST_ELEMENTS = 20_000;

/** How an element is drawn. It is cheap to read for every element, and `shows` draws the conclusion for a few. */
type Drawn = "not" | "flat" | "outside" | "in view";

/** Its kind, and the words that it shows or is named by. */
type Likeness = { kind: string; words: string };

let expected: number | undefined;
/** The elements that were drawn as the numbered action began. */
let before: { action: number; elements: Map<Element, { drawn: Drawn; likeness: Likeness }> } | undefined;

/** Each read of these checks anew that the layout is current. */
const viewport = perLook<void, { width: number; height: number }>(() => ({ width: innerWidth, height: innerHeight }));

function drawnNow(element: Element): Drawn {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return "not";
  const { width, height, top, right, bottom, left } = element.getBoundingClientRect();
  if (width < 1 || height < 1) return "flat";
  return bottom <= 0 || right <= 0 || top >= viewport().height || left >= viewport().width ? "outside" : "in view";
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

function likenessOf(element: Element): Likeness {
  const hasOwnWords = element.childElementCount === 0 || element.matches(CONTROLS);
  const words =
    element.getAttribute("aria-label") ??
    ((hasOwnWords && element.textContent.trim()) ||
      element.getAttribute("title") ||
      element.getAttribute("alt") ||
      element.getAttribute("value") ||
      testIdOf(element) ||
      element.getAttribute("class"));
  return { kind: `${element.localName} ${element.getAttribute("type")}`, words: words?.slice(0, 80) ?? "" };
}

/** True of an element and the one that replaces it when the page draws it again: they share their kind and first word. */
function areAlike(one: Likeness, other: Likeness): boolean {
  const firstWord = ({ words }: Likeness): string | undefined => /\p{L}+/u.exec(words)?.[0];
  return one.kind === other.kind && firstWord(one) === firstWord(other);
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
    areAlike(was.likeness, likeness) && shows(old, drawnThen) ? [old] : [],
  );
  return alike.every((old) => old !== element && shows(old, drawnNow));
}
