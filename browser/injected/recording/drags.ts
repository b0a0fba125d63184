// Where a drag ended, in words that hold before it begins: a replay looks for its destination first.
import { collapseSpace } from "../../../base/text.ts";
import type { Point } from "../../model/page-api.ts";
import type { PageStep, Seen } from "../../recording/recording-api.ts";
import { type Query, type TextPattern, withInnerTargets } from "../../targets/query.ts";
import { styleOf } from "../dom/look.ts";
import { textTest, writtenText } from "../dom/text.ts";
import { allElements, closest, contains, parentOf, subtree } from "../dom/tree.ts";
import { roleOf } from "../targets/roles.ts";
import { isWeak, see } from "./seen.ts";

/** A drop within this share of an element's size from its middle is a drop on its middle. */
const MIDDLE = { share: 0.15, px: 20 };
const MOST_ANCESTORS = 4;

/** Where every element was as the drag began. Lists make room as it goes on. */
export type Layout = Map<Element, DOMRect>;

export const layoutNow = (): Layout =>
  new Map(allElements().map((element) => [element, element.getBoundingClientRect()]));

const holds = (box: DOMRect | undefined, { x, y }: Point): boolean =>
  box !== undefined && x >= box.left && x < box.right && y >= box.top && y < box.bottom;

export const offsetIn = (box: DOMRect, { x, y }: Point): Point => ({
  x: Math.round(x - box.x),
  y: Math.round(y - box.y),
});

export function isMiddle(box: DOMRect, { x, y }: Point): boolean {
  const isNear = (offset: number, size: number): boolean =>
    Math.abs(offset - size / 2) <= Math.max(2, Math.min(MIDDLE.px, size * MIDDLE.share));
  return isNear(x - box.x, box.width) && isNear(y - box.y, box.height);
}

function hasMoved(element: Element, layout: Layout): boolean {
  const [was, now] = [layout.get(element), element.getBoundingClientRect()];
  return !was || Math.abs(was.x - now.x) > 2 || Math.abs(was.y - now.y) > 2;
}

function elementsAt(root: Document | ShadowRoot, point: Point): Element[] {
  return root
    .elementsFromPoint(point.x, point.y)
    .filter((hit) => hit.getRootNode() === root)
    .flatMap((hit) => [...(hit.shadowRoot ? elementsAt(hit.shadowRoot, point) : []), hit]);
}

/** What lay at the point as the drag began, with its box at that time. */
function destinationAt(point: Point, source: Element, layout: Layout): { element: Element; box: DOMRect } | undefined {
  const isOther = (element: Element): boolean => layout.has(element) && !contains(source, element);
  const under = elementsAt(document, point).filter(isOther);
  const still = under.find((element) => !hasMoved(element, layout));
  const hasScrolled =
    still?.matches("html,body") !== false && document.body !== null && hasMoved(document.body, layout);
  const [top] = under;
  if (hasScrolled || !still) return top && { element: top, box: top.getBoundingClientRect() };
  const lay = (element: Element): boolean =>
    isOther(element) &&
    holds(layout.get(element), point) &&
    styleOf(element).pointerEvents !== "none" &&
    element.checkVisibility({ visibilityProperty: true });
  const element = subtree(still).findLast((part) => lay(part) && hasMoved(part, layout)) ?? still;
  return { element, box: layout.get(element) ?? element.getBoundingClientRect() };
}

/** Whether the target goes by words of the dragged element's, which are not there until it has been dropped. */
function quotes(query: Query, source: Element): boolean {
  const own = collapseSpace(writtenText(source));
  const isOwn = (words: TextPattern | undefined): boolean =>
    words !== undefined && (textTest(words, true)(own) || (typeof words === "string" && words.includes(own)));
  return own !== "" && withInnerTargets(query).some(({ name, text, hasText }) => [name, text, hasText].some(isOwn));
}

/** The nearest element around the destination that has a name. What is dragged over a column may change its text. */
function named(destination: Element, source: Element): { element: Element; seen: Seen } | undefined {
  let element: Element | null = destination;
  for (let level = 0; element && element !== document.body && level <= MOST_ANCESTORS; level++) {
    const seen = see(element, (query) => !quotes(query, source));
    if (!isWeak(seen)) return { element, seen };
    element = parentOf(element);
  }
  return undefined;
}

export interface Dragged {
  source: Element;
  from: Point;
  layout: Layout;
  /** It is the browser's own kind of drag, which ends on an element. */
  isNative: boolean;
}

/** The fields that say where it went. */
export function wayOf({ source, from, layout, isNative }: Dragged, end: Point): Pick<PageStep, "targets" | "fields"> {
  const [x, y] = [Math.round(end.x - from.x), Math.round(end.y - from.y)];
  const byDistance = { targets: {}, fields: { by: { x: x || undefined, y: y || undefined } } };
  const isHandle = closest(source, (part) => /^(slider|separator|scrollbar)$/.test(roleOf(part))) !== null;
  if (!isNative && (isHandle || source.matches("canvas") || /resize/.test(styleOf(source).cursor))) return byDistance;
  const destination = destinationAt(end, source, layout);
  if (!destination) return byDistance;
  const to = named(destination.element, source);
  if (!to && !isNative) return byDistance;
  const { element, seen } = to ?? { element: destination.element, seen: see(destination.element) };
  const box = element === destination.element ? destination.box : (layout.get(element) ?? destination.box);
  // It was moved about on the surface that it lay on, as a slider's thumb or a diagram's node is.
  if (!isNative && holds(box, from)) return byDistance;
  return { targets: { to: seen }, fields: { to_position: isMiddle(box, end) ? undefined : offsetIn(box, end) } };
}
