import type { Protocol } from "devtools-protocol";
import type { Deadline } from "../../base/time/deadline.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type GuardKind, type NotReady, type Point, type Verdict } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { Query } from "../targets/query.ts";
import { summarize, withElement } from "../targets/element.ts";
import { aimAt, type Spot } from "./aiming.ts";
import { deliverTo } from "./delivery.ts";
import { holding } from "./keyboard.ts";
import { modifierBits, modifierNamed } from "./keys.ts";

export interface ClickOptions {
  button?: "left" | "middle" | "right";
  clicks?: number;
  modifiers?: string[];
  position?: Point;
}

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
export const MISSED: NotReady = { notReady: "was moved, covered or replaced each time it was about to be pressed" };

export function mouseEvent(
  page: Page,
  type: Protocol.Input.DispatchMouseEventRequest["type"],
  { x, y }: Point,
  more: Partial<Protocol.Input.DispatchMouseEventRequest> = {},
): Promise<unknown> {
  page.pointer = { x, y };
  return page.session.send("Input.dispatchMouseEvent", { type, x, y, ...more });
}

/** Sent together: the press flushes the move, which would otherwise wait for a frame. */
function sendClick(
  page: Page,
  point: Point,
  { button = "left", clicks = 1, modifiers: names = [] }: ClickOptions,
): Promise<void> {
  const held = names.map(modifierNamed);
  const modifiers = modifierBits(held);
  return holding(page, held, () => {
    const events = [mouseEvent(page, "mouseMoved", point, { modifiers })];
    for (let clickCount = 1; clickCount <= clicks; clickCount++) {
      events.push(
        mouseEvent(page, "mousePressed", point, {
          button,
          buttons: BUTTON_BITS[button],
          clickCount,
          modifiers,
          force: 0.5,
        }),
        mouseEvent(page, "mouseReleased", point, { button, buttons: 0, clickCount, modifiers }),
      );
    }
    return Promise.all(events);
  });
}

/** Clicks a spot. A miss was swallowed, and may be tried again. */
export async function clickSpot(
  spot: Spot,
  deadline: Deadline,
  options: ClickOptions = {},
): Promise<Verdict | NotReady> {
  const { page } = spot.element.world.frame;
  const verdict = await deliverTo(spot.surface, { kind: "press" }, deadline, () => sendClick(page, spot, options));
  return verdict.outcome === "hit" ? verdict : MISSED;
}

function pointerAction(
  page: Page,
  query: Query,
  deadline: Deadline,
  { kind, waitingTo, position }: { kind: GuardKind; waitingTo: string; position?: Point },
  send: (point: Point) => Promise<unknown>,
): Promise<ElementSummary> {
  return withElement(page, query, deadline, { waitingTo, acting: true }, async (element) => {
    const spot = await aimAt(
      element,
      query,
      { purpose: kind === "hover" ? "hover" : "press", position, guard: kind },
      deadline,
    );
    if (isNotReady(spot)) return spot;
    const { outcome } = await deliverTo(spot.surface, { kind, armed: spot.armed }, deadline, () => send(spot));
    return outcome === "hit" ? summarize(element, spot) : MISSED;
  });
}

export function click(
  page: Page,
  query: Query,
  deadline: Deadline,
  options: ClickOptions = {},
): Promise<ElementSummary> {
  options.modifiers?.forEach(modifierNamed);
  const action = { kind: "press", waitingTo: "to take a click", position: options.position } as const;
  return pointerAction(page, query, deadline, action, (point) => sendClick(page, point, options));
}

export function hover(page: Page, query: Query, deadline: Deadline, position?: Point): Promise<ElementSummary> {
  return pointerAction(page, query, deadline, { kind: "hover", waitingTo: "to take the pointer", position }, (point) =>
    mouseEvent(page, "mouseMoved", point),
  );
}

export async function tap(page: Page, query: Query, deadline: Deadline, position?: Point): Promise<ElementSummary> {
  await page.drawWhole();
  return pointerAction(
    page,
    query,
    deadline,
    { kind: "tap", waitingTo: "to take a tap", position },
    async ({ x, y }) => {
      await Promise.all([
        page.session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] }),
        page.session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] }),
      ]);
      // The browser makes the click from the touch only after the page has handled that.
      await page.main.call("nextFrame");
      await page.main.call("nextFrame");
    },
  );
}
