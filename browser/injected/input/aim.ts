// Actionability: attached, visible, enabled, in view, still and uncovered.
import type { Aim, AimRequest, ControlKind } from "../../input/input-api.ts";
import type { NodeId, NotReady, Point } from "../../model/page-api.ts";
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
import { bounded, markupOf } from "../dom/quoting.ts";
import { boxesOf, findPoint, isInViewport, onScreen, pointOn } from "./hit.ts";
import { editorFedBy, followsCaret, isClippedField, isUnseen, NO_EDITOR, TUCKED_AWAY_PX } from "../dom/editors.ts";
import { styleOf } from "../dom/look.ts";
import { isStill } from "../dom/motion.ts";
import { captionOf } from "../targets/names.ts";
import { attachedElement, DETACHED, idOf } from "../dom/nodes.ts";
import { bringIntoReach, isPoint, layerOver, scrollTo } from "./reach.ts";
import { roleOf } from "../targets/roles.ts";
import { shownText } from "../dom/text.ts";
import { contains, elementAt, parentOf, subtree } from "../dom/tree.ts";
import { isInert, isVisible } from "../dom/visibility.ts";

const FACE_LEVELS = 2;
const EDITOR_LEVELS = 3;
const TALLEST_FACE_PX = 100;
export const MOVING: NotReady = { notReady: "is still moving" };
export const INERT: NotReady = { notReady: "is inert, behind a modal dialog or inside an inert element" };

const CONTROL_FOR: Partial<Record<AimRequest["purpose"], [kinds: readonly ControlKind[], inner: boolean]>> = {
  fill: [FIELD_KINDS, true],
  type: [FIELD_KINDS, false],
  select: [["select"], true],
  check: [["checkable"], true],
};

export const viewport = (): Aim["viewport"] => ({ width: innerWidth, height: innerHeight });

function obstacle(element: Element, purpose: AimRequest["purpose"]): NotReady | undefined {
  if (!element.isConnected) return DETACHED;
  const typing = (purpose === "fill" || purpose === "type") && FIELD_KINDS.includes(kindOf(element));
  if (!isShownControl(element) && !(typing && isClippedField(element))) return { notReady: "is not visible" };
  if (isInert(element)) return INERT;
  if (purpose !== "hover" && purpose !== "drop" && !isEnabled(element)) return { notReady: "is disabled" };
  return typing && !isEditable(element) ? { notReady: "is read-only" } : undefined;
}

export function covered(element: Element, cover: Element | null): NotReady {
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
