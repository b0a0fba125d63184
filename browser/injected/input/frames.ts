// Where a point of a child frame lies in this document, and whether input can reach it there.
import { covered, INERT, MOVING, viewport } from "./aim.ts";
import type { NotReady, PageApi, Point, Rect } from "../../model/page-api.ts";
import { isInViewport, onScreen } from "./hit.ts";
import { styleOf } from "../dom/look.ts";
import { isStill } from "../dom/motion.ts";
import { DETACHED, frameOwner } from "../dom/nodes.ts";
import { centre, scrollFromUnder } from "./reach.ts";
import { elementAt, parentOf } from "../dom/tree.ts";
import { isInert } from "../dom/visibility.ts";

export function frameInertness(frame: string): NotReady | null {
  const owner = frameOwner(frame);
  return owner && isInert(owner) ? INERT : null;
}

/** The scaling and turning that the element and its ancestors apply. */
function linearTransform(element: Element): DOMMatrix {
  let matrix = new DOMMatrix();
  for (let ancestor: Element | null = element; ancestor; ancestor = parentOf(ancestor)) {
    const { transform, scale, rotate } = styleOf(ancestor);
    const own = [
      /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : "",
      scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2).join()})`,
      transform === "none" ? "" : transform,
    ];
    matrix = new DOMMatrix(own.join(" ").trim()).multiply(matrix);
  }
  return matrix.scale(element.currentCSSZoom);
}

/** The point of this viewport that shows `place`, a fraction of a child frame's viewport. */
function pointInFrame(owner: HTMLElement, place: Point): Point {
  const style = styleOf(owner);
  const [left = 0, right = 0, top = 0, bottom = 0] = [
    style.paddingLeft,
    style.paddingRight,
    style.paddingTop,
    style.paddingBottom,
  ].map(Number.parseFloat);
  const x = owner.clientLeft + left + place.x * (owner.clientWidth - left - right) - owner.offsetWidth / 2;
  const y = owner.clientTop + top + place.y * (owner.clientHeight - top - bottom) - owner.offsetHeight / 2;
  // Whatever the transform, the centre of the bounding box is the element's centre.
  const box = owner.getBoundingClientRect();
  const { a, b, c, d } = linearTransform(owner);
  return { x: box.x + box.width / 2 + a * x + c * y, y: box.y + box.height / 2 + b * x + d * y };
}

export const aimAtFrame: PageApi["aimAtFrame"] = async (frame, place, mayScroll) => {
  const owner = frameOwner(frame);
  if (!(owner instanceof HTMLElement)) return DETACHED;
  if (isInert(owner)) return INERT;
  if (!(await isStill(owner))) return MOVING;
  const point = (): Point => pointInFrame(owner, place);
  const hitAt = (spot: Point): Element | null => (isInViewport(spot) ? elementAt(spot.x, spot.y) : null);
  const isReached = (): boolean => hitAt(point()) === owner;
  // Scrolling to a fixed element from inside its frame moves nothing, so this document has to scroll by itself.
  if (mayScroll && !isReached()) {
    centre(owner, point);
    if (!isReached()) scrollFromUnder(hitAt(point()), owner, point, isReached);
    if (!(await isStill(owner, true))) return MOVING;
  }
  return isReached() ? { ...onScreen(point()), viewport: viewport() } : covered(owner, hitAt(point()));
};

export function frameRect(frame: string): Rect | NotReady {
  const owner = frameOwner(frame);
  if (!(owner instanceof HTMLElement)) return DETACHED;
  const [from, to] = [pointInFrame(owner, { x: 0, y: 0 }), pointInFrame(owner, { x: 1, y: 1 })];
  return { ...from, w: to.x - from.x, h: to.y - from.y };
}
