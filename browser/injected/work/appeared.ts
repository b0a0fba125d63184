// Tells what an action made appear from what was there before it, or was only drawn again.
import { newLook } from "../dom/look.ts";
import { allElements, closest } from "../dom/tree.ts";
import { testIdOf } from "../targets/test-id.ts";

const FIRST_INPUT = ["pointermove", "pointerdown", "keydown", "beforeinput", "input"];
const CONTROLS = "a,button,summary,label,[role=button],[role=link],[role=menuitem],[role=option],[role=tab]";
/** On a larger page, looking at every element would slow each action, so nothing counts as having appeared. */
const MOST_ELEMENTS = 20_000;

/** How an element is drawn. It is cheap to read for every element, and `shows` draws the conclusion for a few. */
type Drawn = "not" | "flat" | "outside" | "in view";

/** What a page can change on an element that it keeps. */
type Likeness = { type: string | null; words: string };

/** The elements that were drawn as an action began, with their boxes and likenesses. */
type Before = { view: DOMRect; elements: Map<Element, { box: DOMRect; likeness: Likeness }> };

let expected: number | undefined;
/** By the action's number. While the next one is expected, the last one is still asked about. */
const beforeActions = new Map<number, Before>();

const viewNow = (): DOMRect => new DOMRect(0, 0, innerWidth, innerHeight);

const SEEN = { visibilityProperty: true, opacityProperty: true };
const boxNow = (element: Element): DOMRect | undefined =>
  element.checkVisibility(SEEN) ? element.getBoundingClientRect() : undefined;

function drawnAt(box: DOMRect | undefined, view: DOMRect): Drawn {
  if (!box) return "not";
  const { width, height, top, right, bottom, left } = box;
  if (width < 1 || height < 1) return "flat";
  return bottom <= 0 || right <= 0 || top >= view.height || left >= view.width ? "outside" : "in view";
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

/** The words that it shows or is named by. */
function wordsOf(element: Element): string {
  const hasOwnWords = element.childElementCount === 0 || element.matches(CONTROLS);
  return (
    element.getAttribute("aria-label") ??
    ((hasOwnWords && element.textContent.trim()) ||
      element.getAttribute("title") ||
      element.getAttribute("alt") ||
      element.getAttribute("value") ||
      testIdOf(element) ||
      (element.getAttribute("class") ?? ""))
  );
}

const likenessOf = (element: Element): Likeness => ({ type: element.getAttribute("type"), words: wordsOf(element) });

/** True of an element and the one of its tag that replaces it when the page draws it again: they share their type and first word. */
function areAlike(one: Likeness, other: Likeness): boolean {
  const firstWord = ({ words }: Likeness): string | undefined => /\p{L}+/u.exec(words.slice(0, 80))?.[0];
  return one.type === other.type && firstWord(one) === firstWord(other);
}

/** Few clicks go on to ask, so it keeps only what cannot be worked out later. */
function noteDrawn(): void {
  if (expected === undefined) return;
  newLook();
  const [action, all] = [expected, allElements()];
  expected = undefined;
  for (const other of beforeActions.keys()) if (other !== action - 1) beforeActions.delete(other);
  if (all.length > MOST_ELEMENTS) return;
  const before: Before = { view: viewNow(), elements: new Map() };
  for (const element of all) {
    const box = boxNow(element);
    if (box) before.elements.set(element, { box, likeness: likenessOf(element) });
  }
  beforeActions.set(action, before);
}

/** The next input to this document is the beginning of the action with this number, or of one that need not be noted. */
export function expectAction(action: number | undefined): void {
  expected = action;
  // Added each time, because `document.open` removes every listener.
  for (const type of FIRST_INPUT) addEventListener(type, noteDrawn, { capture: true, passive: true });
}

/** Whether it shows now, did not before that action, and has not taken the place of one like it that did. */
export function appeared(element: Element, action: number): boolean {
  const view = viewNow();
  const drawnNow = (each: Element): Drawn => drawnAt(boxNow(each), view);
  const then = beforeActions.get(action);
  if (!then || !shows(element, drawnNow)) return false;
  const likeness = likenessOf(element);
  const drawnThen = (each: Element): Drawn => drawnAt(then.elements.get(each)?.box, then.view);
  const alike = [...then.elements].flatMap(([old, was]) =>
    old.localName === element.localName && areAlike(was.likeness, likeness) && shows(old, drawnThen) ? [old] : [],
  );
  return alike.every((old) => old !== element && shows(old, drawnNow));
}
