// What `has` and `near` need to know of one document. They may span frames, so Node decides.
import type { PageApi, Rect } from "../../model/page-api.ts";
import { attachedElement, DETACHED, frameOwner } from "../dom/nodes.ts";
import { childrenOf, closest, parentOf, subtree } from "../dom/tree.ts";
import { textRects } from "../dom/visibility.ts";
import { boxesOf } from "../input/hit.ts";

const areAttached = (elements: (Element | undefined)[]): elements is Element[] => elements.every(Boolean);

export const holds: PageApi["holds"] = (nodes, parts, frames) => {
  const [elements, inner, owners] = [nodes.map(attachedElement), parts.map(attachedElement), frames.map(frameOwner)];
  if (!areAttached(elements) || !areAttached(inner) || !areAttached(owners)) return DETACHED;
  const around = new Set<Element>();
  for (let above of [...inner.map(parentOf), ...owners])
    for (; above && !around.has(above); above = parentOf(above)) around.add(above);
  return elements.map((element) => around.has(element));
};

function boxAround(rects: DOMRect[]): Rect | undefined {
  if (rects.length === 0) return undefined;
  const [x, y] = [Math.min(...rects.map(({ left }) => left)), Math.min(...rects.map(({ top }) => top))];
  const w = Math.max(...rects.map(({ right }) => right)) - x;
  return { x, y, w, h: Math.max(...rects.map(({ bottom }) => bottom)) - y };
}

/** A hidden element, as a file input often is, lies where the nearest drawn thing around it does. */
function boxOf(element: Element): Rect {
  const drawn = closest(element, (candidate) => boxesOf(candidate).length > 0);
  return boxAround(drawn ? boxesOf(drawn) : []) ?? { x: 0, y: 0, w: 0, h: 0 };
}

/** A caption's element may be as wide as the page, and so close to everything below it. */
function boxOfWords(element: Element): Rect {
  const texts = subtree(element).flatMap((part) => childrenOf(part).filter((child) => child instanceof Text));
  return boxAround(texts.flatMap(textRects)) ?? boxOf(element);
}

export const boxes: PageApi["boxes"] = (words, nodes) => {
  const [captions, elements] = [words.map(attachedElement), nodes.map(attachedElement)];
  return areAttached(captions) && areAttached(elements)
    ? [...captions.map(boxOfWords), ...elements.map(boxOf)]
    : DETACHED;
};
