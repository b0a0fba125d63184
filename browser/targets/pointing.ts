// Between places on a tab's screen and the elements that are there, in whichever frame.
import type { Deadline } from "../../base/index.ts";
import type { Place } from "../driver/input.ts";
import type { Frame } from "../model/frame.ts";
import { isNotReady, type NotReady, type Point, type Rect } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { ElementHandle } from "../model/world.ts";
import { askAbout, askFrame } from "./frames.ts";

/** Turns boxes in a frame's viewport into boxes in the tab's. */
export async function inTab(own: Frame, boxes: Rect[]): Promise<Rect[] | NotReady> {
  for (let frame = own; frame.parent; frame = frame.parent) {
    const [place, metrics] = await Promise.all([frame.parent.call("frameRect", frame.id), frame.call("metrics")]);
    if (isNotReady(place)) return place;
    if (isNotReady(metrics)) return metrics;
    const [across, down] = [place.w / metrics.viewport.width || 0, place.h / metrics.viewport.height || 0];
    boxes = boxes.map(({ x, y, w, h }) => ({
      x: place.x + x * across,
      y: place.y + y * down,
      w: w * across,
      h: h * down,
    }));
  }
  return boxes;
}

/** The part of the tab's viewport that is on the screen. A phone pans over a page that is wider than it. */
export async function screenOf(page: Page): Promise<Rect | undefined> {
  const metrics = await page.main.call("metrics");
  if (isNotReady(metrics)) return undefined;
  const { visual, scroll } = metrics;
  return { x: visual.x - scroll.x, y: visual.y - scroll.y, w: visual.width, h: visual.height };
}

/** Undefined if one of the elements has gone. */
export async function boxesOnScreen(page: Page, elements: ElementHandle[]): Promise<Rect[] | undefined> {
  const [screen, boxes] = await Promise.all([
    screenOf(page),
    askAbout(elements, async (world, nodes) => {
      const own = await world.call("boxes", [], nodes);
      return isNotReady(own) ? own : inTab(world.frame, own);
    }),
  ]);
  return screen && boxes?.map((box) => ({ ...box, x: box.x - screen.x, y: box.y - screen.y }));
}

export interface Pointed {
  element: ElementHandle;
  place: Place;
}

/** What a person means by pointing at this place on the screen. */
export async function pointedAt(page: Page, point: Point, deadline: Deadline): Promise<Pointed | undefined> {
  const screen = await screenOf(page);
  if (!screen) return undefined;
  let inFrame = { x: point.x + screen.x, y: point.y + screen.y };
  for (let frame = page.main; ;) {
    const found = await askFrame(frame, deadline, async (world) => {
      await world.linkChildFrames();
      const hit = await world.call("pointedAt", inFrame);
      return hit && !isNotReady(hit) ? { world, ...hit } : undefined;
    });
    if (!found) return undefined;
    const child = found.frame === undefined ? undefined : page.frames.get(found.frame);
    const own = { element: { world: found.world, node: found.node }, place: { ...point, frameId: frame.id, inFrame } };
    if (!child) return own;
    const [box, inner] = await Promise.all([
      found.world.call("frameRect", child.id),
      askFrame(child, deadline, (world) => world.call("metrics")),
    ]);
    if (isNotReady(box) || !inner || isNotReady(inner)) return own;
    const [across, down] = [(inFrame.x - box.x) / box.w, (inFrame.y - box.y) / box.h];
    // The point is on the frame's border.
    if (!(across >= 0 && across < 1 && down >= 0 && down < 1)) return own;
    [frame, inFrame] = [child, { x: across * inner.viewport.width, y: down * inner.viewport.height }];
  }
}
