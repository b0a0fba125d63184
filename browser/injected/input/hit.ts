// Where on an element a pointer can land, and whether one did.
import type { Point } from "../../model/page-api.ts";
import { isControl } from "./controls.ts";
import { styleOf } from "../dom/look.ts";
import { drawnBox, imageOf } from "../dom/shapes.ts";
import { childrenOf, closest, contains, elementAt } from "../dom/tree.ts";
import { hasArea, labelsOf, textRects } from "../dom/visibility.ts";

/** The centre first, then around it. */
const SHARES = [0.5, 0.2, 0.8, 0.04, 0.96];
const OUTLINE_SPOTS = [0.5, 0.3, 0.7, 0.1, 0.9];
const MOST_BOXES = 6;

const SHAPES = "rect,circle,ellipse,path,polygon,polyline,line,image,use";

/** In a drawing, a person presses a word to press the shape that it is written on, or the clear one laid over both. */
function isLabelOf(label: Element, shape: Element): boolean {
  const text = shape instanceof SVGElement && shape.matches(SHAPES) && label.closest("text,foreignObject");
  if (!text || !shape.ownerSVGElement?.contains(text)) return false;
  const isPassedThrough = (part: Element): boolean => styleOf(part).pointerEvents === "none";
  if (!isPassedThrough(label)) {
    const { fill, fillOpacity, opacity } = styleOf(shape);
    const isClear = fillOpacity === "0" || opacity === "0" || /^none$|^rgba\(.*, 0\)$/.test(fill);
    return isClear && shape.parentElement === text.closest("g,a");
  }
  // A whole group that takes no pointer is switched off, and what lies behind it is something else.
  const group = text.parentElement;
  const isSwitchedOff = group && isPassedThrough(group) && !group.contains(shape) && group.querySelector(SHAPES);
  return !isSwitchedOff && (shape.compareDocumentPosition(text) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/** A word's outline or shadow is a part of the same SVG text, and lies under the word. */
function isPartOfText(part: Element, hit: Element): boolean {
  return part instanceof SVGTextContentElement && hit instanceof SVGTextContentElement && hit.contains(part);
}

/** Whether input that reaches `hit` is input on `element`. */
export function reaches(element: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if (contains(element, hit) || isLabelOf(element, hit) || isPartOfText(element, hit)) return true;
  const taker = closest(hit, (ancestor) => ancestor instanceof HTMLLabelElement || isControl(ancestor));
  // A control's label passes a press on, unless it lands on a link or another control inside the label.
  if (taker instanceof HTMLLabelElement && taker.control === element) return true;
  // Text or an icon is pressed through the control that it belongs to.
  return (
    taker !== null &&
    !isControl(element) &&
    closest(element, (ancestor) => ancestor === taker || isControl(ancestor)) === taker
  );
}

/** One box per line of a wrapped link; for an element with no box of its own, those of its content. */
export function boxesOf(element: Element): DOMRect[] {
  // Firefox gives an image map's area the box of its whole image.
  const own = element instanceof HTMLAreaElement ? [] : [...element.getClientRects()].filter(hasArea);
  const drawn = own.length === 0 && drawnBox(element);
  if (drawn) return [drawn];
  if (own.length > 0) return own;
  return childrenOf(element).flatMap((child) =>
    child instanceof Text ? textRects(child) : child instanceof Element ? boxesOf(child) : [],
  );
}

export function isInViewport({ x, y }: Point): boolean {
  const { left, top, right, bottom } = screenBox();
  return x >= left && y >= top && x < right && y < bottom;
}

/** The part of the viewport that is on the screen. A phone pans over a page that is wider than it. */
export function screenBox(): DOMRect {
  const { offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  return new DOMRect(offsetLeft, offsetTop, width, height);
}

/** Input is placed from the screen's corner. */
export function onScreen({ x, y }: Point): Point {
  const screen = screenBox();
  return { x: x - screen.x, y: y - screen.y };
}

/** The first nearly always serves, so the others are worked out only when they are asked for. */
function* spotsOn(surface: Element): Generator<Point> {
  const screen = screenBox();
  const shown = boxesOf(surface)
    .map((box) => ({
      left: Math.max(box.left, screen.left),
      top: Math.max(box.top, screen.top),
      right: Math.min(box.right, screen.right),
      bottom: Math.min(box.bottom, screen.bottom),
    }))
    .filter(({ left, top, right, bottom }) => right > left && bottom > top);
  for (const { left, top, right, bottom } of shown.slice(0, MOST_BOXES))
    for (const y of SHARES) for (const x of SHARES) yield { x: left + (right - left) * x, y: top + (bottom - top) * y };
  yield* spotsAlong(surface);
}

/** What is pressed for `element`: itself, or one of its labels when it takes no pointer. */
export function surfacesOf(element: Element): Element[] {
  return [element, ...labelsOf(element)].filter((surface) => boxesOf(surface).length > 0);
}

/** Whether the point is on the element, covered or not. */
export function liesAt(element: Element, { x, y }: Point): boolean {
  const holds = (box: DOMRect): boolean => x >= box.left - 1 && x <= box.right && y >= box.top - 1 && y <= box.bottom;
  return boxesOf(element).some(holds) || labelsOf(element).flatMap(boxesOf).some(holds);
}

/** A ring, a curve or a pie's slice fills little of its box. */
function spotsAlong(shape: Element): Point[] {
  const matrix = shape instanceof SVGGeometryElement && shape.getScreenCTM();
  if (!matrix) return [];
  const length = shape.getTotalLength();
  return OUTLINE_SPOTS.map((share) => shape.getPointAtLength(share * length).matrixTransform(matrix))
    .map(({ x, y }) => ({ x, y }))
    .filter(isInViewport);
}

/** `position` counts from the element's top left corner. Without it, this is the element's middle. */
export function pointOn(element: Element, position: Point | undefined): Point {
  const box = element.getBoundingClientRect();
  return { x: box.left + (position?.x ?? box.width / 2), y: box.top + (position?.y ?? box.height / 2) };
}

/** A point that reaches the element. Otherwise what is in the way, or null when no part of it is in view. */
export function findPoint(element: Element, position: Point | undefined, centreOnly: boolean): Point | Element | null {
  let cover: Element | null = null;
  for (const surface of position ? [element] : surfacesOf(element)) {
    for (const spot of position ? [pointOn(surface, position)].filter(isInViewport) : spotsOn(surface)) {
      const hit = elementAt(spot.x, spot.y);
      // Over an image map Firefox names the image, though it sends the press to the area. The guard sees which.
      if (reaches(element, hit) || (element instanceof HTMLAreaElement && hit === imageOf(element))) return spot;
      cover ??= hit;
      if (centreOnly) break;
    }
  }
  return cover;
}
