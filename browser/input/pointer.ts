import type { Deadline } from "../../base/index.ts";
import type { Button, Place } from "../driver/input.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import type { NotReady, Point } from "../model/page-api.ts";
import type { GuardKind, GuardReport } from "./input-api.ts";
import type { Page } from "../model/page.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize } from "../targets/element.ts";
import type { Query } from "../targets/query.ts";
import { type Spot, withSpot } from "./aiming.ts";
import { deliverTo, MISSED, type Warn } from "./delivery.ts";
import { modifierNamed } from "./keys.ts";
import { moveMouse, refuseHeldButton } from "./mouse.ts";

export interface ClickOptions {
  button?: Button;
  clicks?: number;
  modifiers?: string[];
  position?: Point;
  warn?: Warn;
}

function sendClick(page: Page, place: Place, options: ClickOptions): Promise<unknown> {
  const { button = "left", clicks = 1, modifiers = [] } = options;
  refuseHeldButton(page, button);
  return page.driver.input.click(place, { button, clicks, held: modifiers.map(modifierNamed) });
}

/** Clicks a spot. A miss was swallowed, and may be tried again. */
export async function clickSpot(
  spot: Spot,
  deadline: Deadline,
  options: ClickOptions = {},
): Promise<GuardReport | NotReady> {
  const { page } = spot.element.world.frame;
  const report = await deliverTo(spot.surface, { kind: "press" }, deadline, () => sendClick(page, spot, options));
  return report.outcome === "hit" ? report : MISSED;
}

function pointerAction(
  page: Page,
  query: Query,
  deadline: Deadline,
  { kind, waitingTo, position, warn }: { kind: GuardKind; waitingTo: string; position?: Point; warn?: Warn },
  send: (place: Place) => Promise<unknown>,
): Promise<ElementSummary> {
  const need = { waitingTo, purpose: kind === "hover" ? "hover" : "press", position, guard: kind } as const;
  return withSpot(page, query, deadline, need, async (spot, element) => {
    const { outcome, unclicked } = await deliverTo(spot.surface, { kind, armed: spot.armed }, deadline, () =>
      send(spot),
    );
    if (outcome === "hit" && unclicked)
      warn?.(
        `${describeQuery(query)} was drawn again when it was pressed, so it got the press but no click; that is a fault of the page unless it acts on the press`,
      );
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
  const action = {
    kind: "press",
    waitingTo: "to take a click",
    position: options.position,
    warn: options.warn,
  } as const;
  return pointerAction(page, query, deadline, action, (place) => sendClick(page, place, options));
}

export function hover(
  page: Page,
  query: Query,
  deadline: Deadline,
  position?: Point,
): Promise<ElementSummary | undefined> {
  // What is being dragged may cover the element, or take its events.
  if (page.driver.input.buttonsDown.length > 0) return moveMouse(page, { target: query, position }, deadline);
  return pointerAction(page, query, deadline, { kind: "hover", waitingTo: "to take the pointer", position }, (place) =>
    page.driver.input.hover(place),
  );
}

export async function tap(
  page: Page,
  query: Query,
  deadline: Deadline,
  position?: Point,
  warn?: Warn,
): Promise<ElementSummary> {
  await page.drawWhole();
  return pointerAction(
    page,
    query,
    deadline,
    { kind: "tap", waitingTo: "to take a tap", position, warn },
    async (place) => {
      await page.driver.input.tap(place);
      // The browser makes the click from the touch only after the page has handled that.
      await page.nextDrawn();
    },
  );
}
