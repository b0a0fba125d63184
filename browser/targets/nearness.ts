// A target's `near`.
import { isNotReady, type Rect } from "../model/page-api.ts";
import { type ElementHandle, keyOf } from "../model/world.ts";
import { askAbout } from "./frames.ts";
import type { Located } from "./locate.ts";
import { inTab } from "./pointing.ts";
import type { Query } from "./query.ts";

/** Layout rounds, so distances that differ by less are the same. */
const TIE_PX = 1;
/** In a tight list, the button of the row above may touch a word, while the word's own stands a space away. */
const OTHER_LINE_PX = 10;

/** The length that two stretches share. It is negative when there is a gap between them. */
const overlap = (start: number, length: number, otherStart: number, otherLength: number): number =>
  Math.min(start + length, otherStart + otherLength) - Math.max(start, otherStart);

function measure(anchor: Rect, box: Rect): { gap: number; distance: number; isInColumn: boolean } {
  const [across, down] = [overlap(anchor.x, anchor.w, box.x, box.w), overlap(anchor.y, anchor.h, box.y, box.h)];
  const gap = Math.hypot(Math.min(across, 0), Math.min(down, 0));
  const isOnLine = down >= Math.min(anchor.h, box.h) / 2;
  return { gap, distance: isOnLine ? gap : gap + OTHER_LINE_PX, isInColumn: across > 0 };
}

/** Those of `boxes` that are closest to the anchor: several if none is plainly closer than the others. */
function closestOf(boxes: Map<ElementHandle, Rect>, anchor: Rect): ElementHandle[] {
  const measured = [...boxes].map(([element, box]) => ({ element, ...measure(anchor, box) }));
  const [best] = measured.toSorted((a, b) => a.distance - b.distance);
  if (!best) return [];
  return measured
    .filter(
      ({ distance, gap, isInColumn }) =>
        distance - best.distance < TIE_PX || (isInColumn && Math.abs(gap - best.gap) < TIE_PX),
    )
    .map(({ element }) => element);
}

/** For each match of `near`, the closest candidate. A tie keeps all who share it, so that nothing is chosen unseen. */
export async function closestTo(candidates: Located, near: Query, anchors: Located): Promise<Located> {
  // The closest of only some elements may be the wrong one.
  if (!candidates.complete || !anchors.complete)
    return { elements: [], complete: false, lostAnchor: candidates.lostAnchor ?? anchors.lostAnchor };
  if (anchors.elements.length === 0) return { elements: [], complete: false, lostAnchor: near };
  const all = [...anchors.elements, ...candidates.elements];
  // Measured in one call, so that a page that moves cannot come between the two.
  const boxes = await askAbout(all, async (world, nodes) => {
    const words = near.text === undefined ? 0 : anchors.elements.filter((anchor) => anchor.world === world).length;
    const own = await world.call("boxes", nodes.slice(0, words), nodes.slice(words));
    return isNotReady(own) ? own : inTab(world.frame, own);
  });
  if (!boxes) return { elements: [], complete: false };
  const anchorBoxes = boxes.splice(0, anchors.elements.length);
  const rivals = new Map(candidates.elements.map((element, index) => [element, boxes[index] as Rect]));
  const anchorKeys = new Set(anchors.elements.map(keyOf));
  for (const element of candidates.elements) if (anchorKeys.has(keyOf(element))) rivals.delete(element);
  const closest = new Set(anchorBoxes.flatMap((anchor) => closestOf(rivals, anchor)));
  return { elements: candidates.elements.filter((element) => closest.has(element)), complete: true };
}
