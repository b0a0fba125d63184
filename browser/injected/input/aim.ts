// Actionability: attached, visible, enabled, in view, still and uncovered.
import type { Aim, AimRequest, ControlKind } from "../../input/input-api.ts";
import type { NodeId, NotReady, PageApi, Point, Rect } from "../../model/page-api.ts";
import {
  controlFor,
  FIELD_KINDS,
  isEditable,
  isEnabled,
  isSecretField,
  isShownControl,
  isTextField,
  kindOf,
  opensList,
} from "./controls.ts";
import { bounded, markupOf } from "../targets/describe.ts";
import { boxesOf, findPoint, isInViewport, onScreen } from "./hit.ts";
import { editorFedBy, followsCaret, isClippedField, isUnseen, NO_EDITOR, TUCKED_AWAY_PX } from "../dom/editors.ts";
import { styleOf } from "../dom/look.ts";
import { isStill } from "../dom/motion.ts";
import { captionOf } from "../targets/names.ts";
import { attachedElement, DETACHED, frameOwner, idOf } from "../dom/nodes.ts";
import { bringIntoReach, centre, isPoint, layerOver, pointOn, scrollFromUnder, scrollTo } from "./reach.ts";
import { roleOf } from "../targets/roles.ts";
import { shownText } from "../dom/text.ts";
import { closest, contains, elementAt, parentOf, subtree } from "../dom/tree.ts";
import { isInert, isVisible } from "../dom/visibility.ts";

const FACE_LEVELS = 2;
const EDITOR_LEVELS = 3;
const TALLEST_FACE_PX = 100;
const MOVING: NotReady = { notReady: "is still moving" };
export const INERT: NotReady = { notReady: "is inert, behind a modal dialog or inside an inert element" };

const CONTROL_FOR: Partial<Record<AimRequest["purpose"], [kinds: readonly ControlKind[], inner: boolean]>> = {
  fill: [FIELD_KINDS, true],
  type: [FIELD_KINDS, false],
  select: [["select"], true],
  check: [["checkable"], true],
};

const viewport = (): Aim["viewport"] => ({ width: innerWidth, height: innerHeight });

function obstacle(element: Element, purpose: AimRequest["purpose"]): NotReady | undefined {
  if (!element.isConnected) return DETACHED;
  const typing = (purpose === "fill" || purpose === "type") && FIELD_KINDS.includes(kindOf(element));
  if (!isShownControl(element) && !(typing && isClippedField(element))) return { notReady: "is not visible" };
  if (isInert(element)) return INERT;
  if (purpose !== "hover" && purpose !== "drop" && !isEnabled(element)) return { notReady: "is disabled" };
  return typing && !isEditable(element) ? { notReady: "is read-only" } : undefined;
}

function covered(element: Element, cover: Element | null): NotReady {
  if (!cover) return { notReady: "is outside the viewport and cannot be scrolled into it" };
  if (styleOf(element).pointerEvents === "none") return { notReady: "takes no pointer events (pointer-events: none)" };
  // The layer that the cover belongs to says more than the paragraph that happens to be hit.
  const layer = layerOver(element, cover) ?? cover;
  const text = contains(layer, element) ? "" : bounded(shownText(layer));
  return { notReady: "is covered by", detail: `${markupOf(layer)} ${text}`.trim() };
}

/** During a drag, the thing dragged often covers its destination. */
function bringIntoView(element: Element, position: Point | undefined): { place: Point | null; scrolled: boolean } {
  const point = (): Point => pointOn(element, position);
  const isClipped = (hit: Element | null): boolean =>
    !hit || (hit !== element && contains(hit, element) && styleOf(element).pointerEvents !== "none");
  if (!isInViewport(point()) || isClipped(elementAt(point().x, point().y))) scrollTo(element, 0);
  return { place: isInViewport(point()) ? point() : null, scrolled: false };
}

function takerOf(target: Element, purpose: AimRequest["purpose"]): Element {
  const wanted = CONTROL_FOR[purpose];
  if (purpose === "select") {
    if (roleOf(target) === "listbox") return target;
    const [list, ...others] = subtree(target).filter((part) => opensList(part) && isVisible(part));
    if (list && (list === target || others.length === 0)) return list;
  }
  return wanted ? controlFor(target, ...wanted) : target;
}

/** Widget libraries keep the real input of a combobox or slider out of sight, under or inside what they draw for it. */
function faceOf(control: Element): Element {
  if (isClippedField(control)) return editorFedBy(control) ?? control;
  if (!(control instanceof HTMLInputElement)) return control;
  const isReached = (part: Element): boolean => isPoint(findPoint(part, undefined, false));
  let face: Element | null = control;
  for (let level = 0; face && level <= FACE_LEVELS; level++, face = parentOf(face)) {
    const isWidget = face.getBoundingClientRect().height <= TALLEST_FACE_PX && face !== document.body;
    if (!isWidget || subtree(face).some((part) => part !== control && isTextField(part))) break;
    if (isReached(face)) return face;
  }
  return control;
}

/** A code editor takes the keys in a field that nobody sees, and draws the text over it. */
function editorAround(field: Element): Element | undefined {
  if (!(isTextField(field) && isUnseen(field)) && !followsCaret(field)) return undefined;
  let editor = parentOf(field);
  for (let level = 0; editor && level < EDITOR_LEVELS; level++, editor = parentOf(editor)) {
    if (editor.matches(NO_EDITOR)) break;
    const { place } = bringIntoReach(editor, undefined);
    if (!place || place instanceof Element) continue;
    return layerOver(field, elementAt(place.x, place.y)) ? undefined : editor;
  }
  return undefined;
}

/** What lies over a control that keys are meant for. One that is only tucked away, as a skip link is, has no cover. */
export function coverOver(control: Element): NotReady | undefined {
  const face = faceOf(control);
  if (!boxesOf(face).some(({ width, height }) => Math.min(width, height) > TUCKED_AWAY_PX)) return undefined;
  const { place } = bringIntoReach(face, undefined);
  const isCovered = place instanceof Element && !contains(place, face) && !editorAround(control);
  return isCovered ? covered(control, place) : undefined;
}

export function frameInertness(frame: string): NotReady | null {
  const owner = frameOwner(frame);
  return owner && isInert(owner) ? INERT : null;
}

export async function aim(node: NodeId, { purpose, position, scroll }: AimRequest): Promise<Aim | NotReady> {
  const target = attachedElement(node);
  if (!target) return DETACHED;
  const element = takerOf(target, purpose);
  const blocked = obstacle(element, purpose);
  if (blocked) return blocked;

  if (scroll !== undefined) scrollTo(element, scroll);
  const typing = purpose === "fill" || purpose === "type";
  const hasFace =
    (purpose === "select" && opensList(element)) || roleOf(element) === "slider" || (typing && isClippedField(element));
  let face = hasFace ? faceOf(element) : element;
  let { place, scrolled } = purpose === "drop" ? bringIntoView(element, position) : bringIntoReach(face, position);
  const editor = !isPoint(place) && typing && editorAround(element);
  if (editor) [face, place, scrolled] = [editor, findPoint(editor, undefined, false), false];
  if (place === null || place instanceof Element) return covered(element, place);
  if (!(await isStill(element, scrolled || scroll !== undefined))) return element.isConnected ? MOVING : DETACHED;
  // Scrolling can give a virtual list's rows other content, so the target is looked up again.
  if (scrolled && scroll === undefined) return MOVING;
  return (
    obstacle(element, purpose) ?? {
      ...onScreen(place),
      node: idOf(element),
      face: idOf(face),
      kind: kindOf(element),
      secret: isSecretField(element),
      opensList: opensList(element),
      role: roleOf(element),
      name: bounded(captionOf(element)),
      viewport: viewport(),
    }
  );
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
