// A step scrolls to its element by itself. It cannot if the element is there only because the person scrolled.
import type { Point } from "../../model/page-api.ts";
import type { Seen } from "../../recording/recording-api.ts";
import { closest, contains } from "../dom/tree.ts";
import { rowOf } from "../targets/describe.ts";
import { goesByText, see } from "./seen.ts";
import { begin } from "./steps.ts";

/** A list may take this long to load its next rows. */
const LOADING_MS = 5000;
const SETTLING_MS = 150;
const TURN_PX = 300;

interface Scroll {
  scroller: Element;
  /** How far it has gone. */
  by: Point;
  lastAt: number;
  /** It has changed something that a written step waits for. */
  isWritten?: boolean;
}

const places = new WeakMap<Element, Point>();
/** What each scroll made or rewrote, and the controls that it enabled. */
const broughtBy = new WeakMap<Element, Scroll>();
const enabled = new WeakSet<Element>();
let isScrolling = false;
let current: Scroll | undefined;

/** Whether the person's last move was one that scrolls. A page may scroll by itself too. */
export function noteScrolling(scrolls: boolean): void {
  isScrolling = scrolls;
  if (!scrolls) current = undefined;
}

/** Scrolling brings other rows under a resting pointer, and that is no hover. */
export const hasJustScrolled = (): boolean => current !== undefined && performance.now() - current.lastAt < SETTLING_MS;

export function noteScroll({ target }: Event): void {
  const scroller = target instanceof Element ? target : document.scrollingElement;
  if (!scroller) return;
  const [before = { x: 0, y: 0 }, now] = [places.get(scroller), { x: scroller.scrollLeft, y: scroller.scrollTop }];
  places.set(scroller, now);
  if (!isScrolling) return;
  const { x, y } = current?.scroller === scroller ? current.by : { x: 0, y: 0 };
  const moved = { by: { x: x + now.x - before.x, y: y + now.y - before.y }, lastAt: performance.now() };
  current = current?.scroller === scroller ? Object.assign(current, moved) : { scroller, ...moved };
}

export function noteScrolledIn(records: MutationRecord[]): void {
  if (!current || performance.now() - current.lastAt > LOADING_MS) return;
  for (const { type, target, addedNodes, attributeName } of records) {
    if (/^(aria-)?disabled$/.test(attributeName ?? "") && target instanceof Element) {
      broughtBy.set(target, current);
      enabled.add(target);
    }
    for (const node of type === "characterData" ? [target] : addedNodes) {
      const element = node instanceof Element ? node : node.parentElement;
      if (element && contains(current.scroller, element)) broughtBy.set(element, current);
    }
  }
}

/** A virtual list may keep a row's buttons, and only rewrite its texts. */
function broughtPart(element: Element): Element | undefined {
  const isBrought = (part: Element): boolean => broughtBy.has(part);
  const row = rowOf(element);
  const inRow = row && row.querySelectorAll("*").length < 50 ? [...row.querySelectorAll("*")] : [];
  return closest(element, isBrought) ?? [...element.querySelectorAll("*"), ...inRow].find(isBrought);
}

export function writeScrollTo(element: Element, until: Seen): void {
  const part = element.matches("html,body") ? undefined : broughtPart(element);
  const scroll = part && broughtBy.get(part);
  if (!part || !scroll?.scroller.isConnected) return;
  const { scroller, by } = scroll;
  const isInside = contains(scroller, element) && !enabled.has(part);
  if (!isInside && scroll.isWritten) return;
  broughtBy.delete(part);
  scroll.isWritten = true;
  const isPage = scroller === document.scrollingElement && window === top;
  const targets = isPage ? {} : { target: see(scroller, (query) => !goesByText(query) || query.role !== "generic") };
  const axis = Math.abs(by.x) > Math.abs(by.y) ? "x" : "y";
  if (!isInside) return void begin("scroll", scroller, { targets, fields: { by: { [axis]: Math.ceil(by[axis]) } } });
  const turn =
    axis === "y" && by.y >= 0 ? undefined : { [axis]: Math.sign(by[axis]) * Math.min(TURN_PX, scroller.clientHeight) };
  begin("scroll", scroller, { targets: { ...targets, until }, fields: { by: turn } });
}
