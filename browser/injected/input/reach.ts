// Scrolling until an element is out from under whatever stays in place.
import type { Point } from "../../model/page-api.ts";
import { boxesOf, findPoint, pointOn, screenBox, surfacesOf } from "./hit.ts";
import { styleOf } from "../dom/look.ts";
import { imageOf } from "../dom/shapes.ts";
import { closest, contains, parentOf } from "../dom/tree.ts";

/** A sticky header or footer hides some places in a scroller and not others. */
const ALIGNMENTS = ["center", "end", "start"] as const;
/** Places along each side of a scroller, as shares of it, from the middle outward. */
const SHARES = Array.from({ length: 25 }, (_, i) => 0.5 + (Math.ceil(i / 2) * (-1) ** i) / 26);
const MIDDLE = { x: 0.5, y: 0.5 };

export const isPoint = (place: Point | Element | null): boolean => place !== null && !(place instanceof Element);

/** The fixed or sticky layer that `cover` belongs to, and `element` does not. */
export function layerOver(element: Element, cover: Element | null): Element | null {
  return closest(cover, (ancestor) => !contains(ancestor, element) && /fixed|sticky/.test(styleOf(ancestor).position));
}

function fillsScreen(element: Element): boolean {
  const [box, screen] = [element.getBoundingClientRect(), screenBox()];
  return box.width >= screen.width && box.height >= screen.height;
}

/** A dialog's or a menu's backdrop is over every place that scrolling could bring the element to. */
function isBackdrop(element: Element, cover: Point | Element | null): boolean {
  const isPlain = cover instanceof HTMLElement && styleOf(cover).clipPath === "none";
  return isPlain && styleOf(cover).position === "fixed" && !contains(cover, element) && fillsScreen(cover);
}

export function scrollTo(element: Element, way: number): void {
  const block = ALIGNMENTS[way % ALIGNMENTS.length];
  const boxed =
    element instanceof HTMLAreaElement
      ? imageOf(element)
      : closest(element, (ancestor) => styleOf(ancestor).display !== "contents");
  (boxed ?? element).scrollIntoView({ block, inline: block, behavior: "instant" });
}

/** Those that can move the element, from the innermost out. */
function scrollersAround(element: Element): Element[] {
  const parent = styleOf(element).position === "fixed" ? null : parentOf(element);
  if (!parent) return [];
  const scrolls = parent === document.scrollingElement || /auto|scroll/.test(styleOf(parent).overflow);
  return scrolls ? [parent, ...scrollersAround(parent)] : scrollersAround(parent);
}

/** Scrolls until `point` is at a share of the scroller's width and height, or as near as it goes. */
function placeAt(scroller: Element, point: Point, share: Point): void {
  const view = scroller === document.scrollingElement ? screenBox() : scroller.getBoundingClientRect();
  const [left, top] = [point.x - view.x - view.width * share.x, point.y - view.y - view.height * share.y];
  scroller.scrollBy({ left, top, behavior: "instant" });
}

/** Centres one point of an element that is larger than its scrollers show. `point` says where it is at the moment. */
export function centre(element: Element, point: () => Point): void {
  for (const scroller of scrollersAround(element)) placeAt(scroller, point(), MIDDLE);
}

/** Several sticky layers can leave only a strip free. This tries places all over each scroller until `isReached`. */
export function scrollFromUnder(
  cover: Element | null,
  element: Element,
  point: () => Point,
  isReached: () => boolean,
): void {
  const layer = layerOver(element, cover);
  if (!layer || fillsScreen(layer)) return;
  for (const scroller of scrollersAround(element)) {
    const { scrollLeft: left, scrollTop: top } = scroller;
    const across = scroller.scrollWidth > scroller.clientWidth ? SHARES : [MIDDLE.x];
    const down = scroller.scrollHeight > scroller.clientHeight ? SHARES : [MIDDLE.y];
    for (const share of across.flatMap((x) => down.map((y) => ({ x, y })))) {
      placeAt(scroller, point(), share);
      if (isReached()) return;
    }
    scroller.scrollTo({ left, top, behavior: "instant" });
  }
}

/** Scrolls, if need be, until the element can be reached. */
export function bringIntoReach(
  element: Element,
  position: Point | undefined,
): { place: Point | Element | null; scrolled: boolean } {
  const first = findPoint(element, position, true);
  if (isPoint(first)) return { place: first, scrolled: false };
  const before = JSON.stringify(boxesOf(element));
  let place = first;
  for (const surface of surfacesOf(element)) {
    for (let way = 0; way <= ALIGNMENTS.length && !isPoint(place); way++) {
      scrollTo(surface, way);
      place = findPoint(element, position, false);
      if (isBackdrop(element, place)) break;
    }
  }
  if (position && !isPoint(place)) {
    centre(element, () => pointOn(element, position));
    place = findPoint(element, position, false);
  }
  const [surface] = surfacesOf(element);
  if (surface && place instanceof Element) {
    const isReached = (): boolean => isPoint(findPoint(element, position, true));
    scrollFromUnder(place, surface, () => pointOn(surface, position), isReached);
    place = findPoint(element, position, false);
  }
  return { place, scrolled: before !== JSON.stringify(boxesOf(element)) };
}
