import type { Deadline } from "../../base/index.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type Point } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { Query } from "../targets/query.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize, withElement } from "../targets/element.ts";
import { aimAt } from "./aiming.ts";
import { deliver, deliverTo, dispatch, type Warn } from "./delivery.ts";
import { watchEffect } from "./drag-effect.ts";
import { MISSED } from "./pointer.ts";

const MOVES = 8;
/** Past the distance at which browsers and libraries take a press for a drag, and short enough to start on the element. */
const FIRST_MOVE_PX = 6;
/** Sortable lists decide on a timer where the item would land. */
const REST_MS = 100;

export interface Drag {
  to?: Query;
  by?: Partial<Point>;
  position?: Point;
  toPosition?: Point;
  warn?: Warn;
}

export async function drag(
  page: Page,
  query: Query,
  { to, by, position, toPosition, warn }: Drag,
  deadline: Deadline,
): Promise<ElementSummary> {
  const destination = (target: Query): Promise<Point> =>
    withElement(page, target, deadline, { waitingTo: "to take the drop", acting: true }, (element) =>
      aimAt(element, target, { purpose: "drop", position: toPosition }, deadline),
    );
  await page.drawWhole();
  const pointer = await page.driver.input.beginDrag();
  const glide = async (from: Point, end: Point, moves: number): Promise<void> => {
    for (let move = 1; move <= moves; move++) {
      const point = { x: from.x + ((end.x - from.x) * move) / moves, y: from.y + ((end.y - from.y) * move) / moves };
      // What a move sets off, such as an HTML5 drag, is only known after the next frame.
      await dispatch(page, deadline, () => pointer.moveTo(point).then(() => page.main.call("nextFrame")));
    }
  };
  let held = false;
  try {
    const { from, summary, hadEffect } = await withElement(
      page,
      query,
      deadline,
      { waitingTo: "to be picked up", acting: true },
      async (element) => {
        const spot = await aimAt(element, query, { purpose: "press", position }, deadline);
        if (isNotReady(spot)) return spot;
        const hadEffect = await watchEffect(element, !to, deadline);
        held =
          (await deliverTo(spot.surface, { kind: "press" }, deadline, () => pointer.press(spot))).outcome === "hit";
        if (held) return { from: spot, summary: summarize(element, spot), hadEffect };
        await deliverTo(spot.surface, { kind: "press", swallow: true }, deadline, () => pointer.release());
        return MISSED;
      },
    );
    const offset = { x: by?.x ?? 0, y: by?.y ?? 0 };
    const share = to ? 0 : Math.min(1, FIRST_MOVE_PX / Math.hypot(offset.x, offset.y));
    // The drag starts before the destination is looked for: it may appear only then, or need scrolling to.
    const first = to
      ? { x: from.x + FIRST_MOVE_PX, y: from.y + FIRST_MOVE_PX }
      : { x: from.x + offset.x * share, y: from.y + offset.y * share };
    await glide(from, first, 2);
    const end = to ? await destination(to) : { x: from.x + offset.x, y: from.y + offset.y };
    await glide(first, end, MOVES);
    await deadline.sleep(REST_MS);
    await glide(end, end, 1);
    held = false;
    await deliver(page, deadline, () => pointer.release());
    if (!(await hadEffect()))
      warn?.(
        `${describeQuery(query)} was dragged, but nothing took it${to ? ` at ${describeQuery(to)}` : ""}; check that it can be dragged there`,
      );
    return summary;
  } finally {
    if (held) pointer.cancel();
    pointer.end();
  }
}
