import type { Protocol } from "devtools-protocol";
import type { Deadline } from "../../base/time/deadline.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type Point } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { Query } from "../targets/query.ts";
import { summarize, withElement } from "../targets/element.ts";
import { aimAt } from "./aiming.ts";
import { deliver, deliverTo, dispatch } from "./delivery.ts";
import { MISSED, mouseEvent } from "./pointer.ts";

const MOVES = 8;
/** Past the distance at which browsers and libraries take a press for a drag, and short enough to start on the element. */
const FIRST_MOVE_PX = 6;
/** Sortable lists decide on a timer where the item would land. */
const REST_MS = 100;
const HELD = { button: "left", buttons: 1 } as const;

export interface Drag {
  to?: Query;
  by?: Partial<Point>;
  position?: Point;
  toPosition?: Point;
}

/** A held mouse button. When the page starts an HTML5 drag, the browser hands it to us and moves become drag events. */
class HeldPointer {
  readonly #page: Page;
  readonly #deadline: Deadline;
  #data: Protocol.Input.DragData | undefined;
  #entered = false;

  constructor(page: Page, deadline: Deadline) {
    this.#page = page;
    this.#deadline = deadline;
  }

  /** Returns a function that lets go of whatever is still held. */
  async intercept(): Promise<() => void> {
    const { session } = this.#page;
    const stopListening = session.on("Input.dragIntercepted", ({ data }) => (this.#data = data));
    await session.send("Input.setInterceptDrags", { enabled: true });
    return () => {
      stopListening();
      session.post("Input.setInterceptDrags", { enabled: false });
    };
  }

  async glideTo(to: Point, moves: number): Promise<void> {
    const from = this.#page.pointer;
    for (let move = 1; move <= moves; move++) {
      const point = { x: from.x + ((to.x - from.x) * move) / moves, y: from.y + ((to.y - from.y) * move) / moves };
      await dispatch(this.#page, this.#deadline, () => this.#moveTo(point));
    }
  }

  async release(): Promise<unknown> {
    if (this.#data) await this.#dragEvent("drop", this.#data);
    return mouseEvent(this.#page, "mouseReleased", this.#page.pointer, { button: "left", buttons: 0, clickCount: 1 });
  }

  cancel(): void {
    if (this.#data) this.#dragEvent("dragCancel", this.#data).catch(() => {});
    mouseEvent(this.#page, "mouseReleased", this.#page.pointer, { button: "left", buttons: 0 }).catch(() => {});
  }

  async #moveTo(point: Point): Promise<unknown> {
    if (!this.#data) {
      await mouseEvent(this.#page, "mouseMoved", point, HELD);
      // The news of a drag comes by another route than the move's answer.
      return this.#page.main.call("nextFrame");
    }
    this.#page.pointer = point;
    if (!this.#entered) await this.#dragEvent("dragEnter", this.#data);
    this.#entered = true;
    await this.#dragEvent("dragOver", this.#data);
    return this.#page.main.call("nextFrame");
  }

  #dragEvent(type: "dragEnter" | "dragOver" | "drop" | "dragCancel", data: Protocol.Input.DragData): Promise<unknown> {
    return this.#page.session.send("Input.dispatchDragEvent", { type, data, ...this.#page.pointer });
  }
}

export async function drag(
  page: Page,
  query: Query,
  { to, by, position, toPosition }: Drag,
  deadline: Deadline,
): Promise<ElementSummary> {
  const destination = (target: Query): Promise<Point> =>
    withElement(page, target, deadline, { waitingTo: "to take the drop", acting: true }, (element) =>
      aimAt(element, target, { purpose: "drop", position: toPosition }, deadline),
    );
  await page.drawWhole();
  const pointer = new HeldPointer(page, deadline);
  const stopIntercepting = await pointer.intercept();
  let held = false;
  try {
    const { from, summary } = await withElement(
      page,
      query,
      deadline,
      { waitingTo: "to be picked up", acting: true },
      async (element) => {
        const spot = await aimAt(element, query, { purpose: "press", position }, deadline);
        if (isNotReady(spot)) return spot;
        const press = (): Promise<unknown> =>
          Promise.all([
            mouseEvent(page, "mouseMoved", spot),
            mouseEvent(page, "mousePressed", spot, { ...HELD, clickCount: 1 }),
          ]);
        held = (await deliverTo(spot.surface, { kind: "press" }, deadline, press)).outcome === "hit";
        if (held) return { from: spot, summary: summarize(element, spot) };
        await deliverTo(spot.surface, { kind: "press", swallow: true }, deadline, () => pointer.release());
        return MISSED;
      },
    );
    const offset = { x: by?.x ?? 0, y: by?.y ?? 0 };
    const share = to ? 0 : Math.min(1, FIRST_MOVE_PX / Math.hypot(offset.x, offset.y));
    // The drag starts before the destination is looked for: it may appear only then, or need scrolling to.
    await pointer.glideTo(
      to
        ? { x: from.x + FIRST_MOVE_PX, y: from.y + FIRST_MOVE_PX }
        : { x: from.x + offset.x * share, y: from.y + offset.y * share },
      2,
    );
    const end = to ? await destination(to) : { x: from.x + offset.x, y: from.y + offset.y };
    await pointer.glideTo(end, MOVES);
    await deadline.sleep(REST_MS);
    await pointer.glideTo(end, 1);
    held = false;
    await deliver(page, deadline, () => pointer.release());
    return summary;
  } finally {
    if (held) pointer.cancel();
    stopIntercepting();
  }
}
