import type { Deadline } from "../../base/index.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import type { Point } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { Query } from "../targets/query.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize } from "../targets/element.ts";
import { withSpot } from "./aiming.ts";
import { deliver, type Warn } from "./delivery.ts";
import { watchEffect } from "./drag-effect.ts";
import { destinationOf, glide, MOVES, pressSpot, refuseHeldButton } from "./mouse.ts";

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
  const { input } = page.driver;
  refuseHeldButton(page, "left");
  await page.drawWhole();
  try {
    const { from, summary, hadEffect } = await withSpot(
      page,
      query,
      deadline,
      { waitingTo: "to be picked up", purpose: "press", position },
      async (spot, element) => {
        const hadEffect = await watchEffect(element, !to, deadline);
        return (
          (await pressSpot(spot, "left", deadline)) ?? { from: spot, summary: summarize(element, spot), hadEffect }
        );
      },
    );
    const offset = { x: by?.x ?? 0, y: by?.y ?? 0 };
    const share = to ? 0 : Math.min(1, FIRST_MOVE_PX / Math.hypot(offset.x, offset.y));
    // The drag starts before the destination is looked for: it may appear only then, or need scrolling to.
    const first = to
      ? { x: from.x + FIRST_MOVE_PX, y: from.y + FIRST_MOVE_PX }
      : { x: from.x + offset.x * share, y: from.y + offset.y * share };
    await glide(page, first, 2, deadline);
    const end = to
      ? await destinationOf(page, to, toPosition, deadline)
      : { x: from.x + offset.x, y: from.y + offset.y };
    await glide(page, end, MOVES, deadline);
    await deadline.sleep(REST_MS);
    await glide(page, end, 1, deadline);
    await deliver(page, deadline, () => input.buttonUp("left"));
    if (!(await hadEffect()))
      warn?.(
        `${describeQuery(query)} was dragged, but nothing took it${to ? ` at ${describeQuery(to)}` : ""}; check that it can be dragged there`,
      );
    return summary;
  } finally {
    if (input.buttonsDown.includes("left")) input.buttonUp("left", { cancel: true }).catch(() => {});
  }
}
