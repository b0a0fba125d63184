// What the steps that scroll ask of the page.
import { MOVING } from "./aim.ts";
import type { PageApi, Point } from "../../model/page-api.ts";
import { findPoint } from "./hit.ts";
import { styleOf } from "../dom/look.ts";
import { isStill } from "../dom/motion.ts";
import { attachedElement, DETACHED } from "../dom/nodes.ts";
import { scrollTo } from "./reach.ts";
import { closest, elementAt } from "../dom/tree.ts";

export const scrollIntoView: PageApi["scrollIntoView"] = async (node) => {
  const element = attachedElement(node);
  if (!element) return DETACHED;
  const { top, left, bottom, right } = element.getBoundingClientRect();
  const inFullView = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth && window === parent;
  const hidden = !inFullView || findPoint(element, undefined, true) instanceof Element;
  if (hidden) scrollTo(element, 0);
  if (!(await isStill(element, hidden))) return MOVING;
  const box = element.getBoundingClientRect();
  return { rect: { x: box.x, y: box.y, w: box.width, h: box.height } };
};

export function scrollerHeight(element: Element): number {
  const scrolls = (ancestor: Element): boolean =>
    ancestor.scrollHeight > ancestor.clientHeight + 1 && /auto|scroll/.test(styleOf(ancestor).overflowY);
  return Math.min(
    innerHeight,
    closest(element, scrolls)?.clientHeight || element.getBoundingClientRect().height || innerHeight,
  );
}

/** Whether what scrolls at this point has no further to go in the direction of `by`. */
export function isAtScrollEnd({ x, y }: Point, by: Point): boolean {
  const hit = elementAt(x, y);
  if (!hit || hit.matches("iframe,frame")) return false;
  const canMove = (scroller: Element): boolean => {
    const { scrollLeft: left, scrollTop: top } = scroller;
    scroller.scrollBy({ left: by.x, top: by.y, behavior: "instant" });
    const hasMoved = scroller.scrollLeft !== left || scroller.scrollTop !== top;
    scroller.scrollTo({ left, top, behavior: "instant" });
    return hasMoved;
  };
  const [inner, whole] = by.y ? (["clientHeight", "scrollHeight"] as const) : (["clientWidth", "scrollWidth"] as const);
  const nearest = (overflow: RegExp): Element | null =>
    closest(
      hit,
      (box) =>
        box !== document.body &&
        box[whole] > box[inner] + 1 &&
        overflow.test(styleOf(box)[by.y ? "overflowY" : "overflowX"]),
    );
  // A box that hides its overflow may be scrolled by a script, but inside a real scroller it is only a cell that clips.
  const scroller = nearest(/auto|scroll/) ?? nearest(/hidden/);
  return !(scroller ? [scroller] : [document.body, document.documentElement]).some(canMove);
}
