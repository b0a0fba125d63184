// The mouse in parts: a press, moves and a release, which a drag and the `mouse` verb are made of.
import { type Deadline, SnaprefError } from "../../base/index.ts";
import type { Button } from "../driver/input.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type NotReady, type Point } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { summarize } from "../targets/element.ts";
import { askAllFrames } from "../targets/frames.ts";
import type { Query } from "../targets/query.ts";
import { type Spot, withSpot } from "./aiming.ts";
import { deliver, deliverTo, dispatch, MISSED, type Warn } from "./delivery.ts";

export const MOVES = 8;

export function refuseHeldButton(page: Page, button: Button): void {
  if (!page.driver.input.buttonsDown.includes(button)) return;
  throw new SnaprefError("usage", `the ${button} mouse button is already down`, {
    hint: "let go of it with mouse: up",
  });
}

/** Moves the mouse in a straight line. */
export async function glide(page: Page, end: Point, moves: number, deadline: Deadline): Promise<void> {
  const { input } = page.driver;
  const from = input.pointer;
  for (let move = 1; move <= moves; move++) {
    const point = { x: from.x + ((end.x - from.x) * move) / moves, y: from.y + ((end.y - from.y) * move) / moves };
    // What a move sets off, such as an HTML5 drag, is only known after the next frame.
    await dispatch(page, deadline, () => input.moveTo(point).then(() => page.main.call("nextFrame")));
  }
}

/** Presses a button on a spot and keeps it down. A miss was swallowed, and may be tried again. */
export async function pressSpot(spot: Spot, button: Button, deadline: Deadline): Promise<NotReady | undefined> {
  const { input } = spot.element.world.frame.page.driver;
  const { outcome } = await deliverTo(spot.surface, { kind: "press" }, deadline, () => input.buttonDown(button, spot));
  if (outcome === "hit") return undefined;
  const release = (): Promise<unknown> => input.buttonUp(button);
  await deliverTo(spot.surface, { kind: "press", swallow: true }, deadline, release);
  // The page may have gone before the release could be sent.
  if (input.buttonsDown.includes(button)) await deliver(spot.element.world.frame.page, deadline, release);
  return MISSED;
}

/** Lets go of a button so that the page sees the release, but neither a drop nor a click. */
export async function abandonPress(page: Page, button: Button, deadline: Deadline): Promise<void> {
  const guarded = await askAllFrames(page, deadline, (world) => world.call("guard", "click", null).then(() => world));
  try {
    await deliver(page, deadline, () => page.driver.input.buttonUp(button, { cancel: true }));
  } finally {
    for (const world of guarded) world?.post("endGuard");
  }
}

/** Where something that is being dragged should go. It may cover the element itself. */
export function destinationOf(
  page: Page,
  target: Query,
  position: Point | undefined,
  deadline: Deadline,
): Promise<Spot> {
  return withSpot(page, target, deadline, { waitingTo: "to take the drop", purpose: "drop", position }, (spot) => spot);
}

/** With nothing, where the mouse is. Without `target`, `position` is in the viewport. */
export interface MousePlace {
  target?: Query;
  position?: Point;
  by?: Partial<Point>;
}

async function pointOf(page: Page, place: MousePlace, deadline: Deadline): Promise<Spot | Point | undefined> {
  const { target, position, by } = place;
  const { pointer, buttonsDown } = page.driver.input;
  if (target && buttonsDown.length > 0) return destinationOf(page, target, position, deadline);
  if (target)
    return withSpot(
      page,
      target,
      deadline,
      { waitingTo: "to take the pointer", purpose: "hover", position },
      (spot) => spot,
    );
  await retry(page, deadline, "the page", () => Promise.resolve());
  return by ? { x: pointer.x + (by.x ?? 0), y: pointer.y + (by.y ?? 0) } : position;
}

export async function moveMouse(
  page: Page,
  place: MousePlace,
  deadline: Deadline,
): Promise<ElementSummary | undefined> {
  await page.drawWhole();
  const end = await pointOf(page, place, deadline);
  if (!end) return undefined;
  const moves = page.driver.input.buttonsDown.length > 0 ? MOVES : 1;
  await deliver(page, deadline, () => glide(page, end, moves, deadline));
  return "element" in end ? summarize(end.element, end) : undefined;
}

/** A drag may leave the window, but a press out there reaches nothing. */
async function refuseOffScreen(page: Page): Promise<void> {
  const [{ x, y }, metrics] = [page.driver.input.pointer, await page.main.call("metrics")];
  if (isNotReady(metrics)) return;
  const { width, height } = metrics.viewport;
  if (x >= 0 && y >= 0 && x < width && y < height) return;
  throw new SnaprefError("usage", `the mouse is at ${x}, ${y}, which is outside the viewport of ${width}x${height}`, {
    hint: "give the step a target, which is scrolled into view, and a position on that",
  });
}

export async function mouseDown(
  page: Page,
  place: MousePlace,
  button: Button,
  deadline: Deadline,
): Promise<ElementSummary | undefined> {
  const { target, position } = place;
  refuseHeldButton(page, button);
  if (!target) {
    await moveMouse(page, place, deadline);
    await refuseOffScreen(page);
    await deliver(page, deadline, () => page.driver.input.buttonDown(button));
    return undefined;
  }
  await page.drawWhole();
  const need = { waitingTo: "to take a press", purpose: "press", position } as const;
  return withSpot(page, target, deadline, need, async (spot, element) => {
    return (await pressSpot(spot, button, deadline)) ?? summarize(element, spot);
  });
}

/** Without `named`, it lets go of the button that was pressed last. */
export async function mouseUp(
  page: Page,
  place: MousePlace,
  named: Button | undefined,
  deadline: Deadline,
  warn: Warn,
): Promise<ElementSummary | undefined> {
  const { input } = page.driver;
  const button = named ?? input.buttonsDown.at(-1) ?? "left";
  if (!input.buttonsDown.includes(button))
    warn(`the ${button} mouse button was not down in this tab: put a mouse: down before it`);
  const summary = await moveMouse(page, place, deadline);
  await deliver(page, deadline, () => input.buttonUp(button));
  return summary;
}
