import { count, type Deadline, Unmet } from "../../base/index.ts";
import type { Place } from "../driver/input.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type Point } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import type { ElementHandle } from "../model/world.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize, withElement } from "../targets/element.ts";
import { missing } from "../targets/explain.ts";
import { locate } from "../targets/locate.ts";
import type { Query } from "../targets/query.ts";
import { withSpot } from "./aiming.ts";
import { deliver } from "./delivery.ts";

/** Each turn of the wheel leaves some of the last view in sight, so that no row is skipped. */
const STEP_OF_VIEW = 0.7;
/** A long list takes many turns, and draws its rows a frame after each. */
const QUIET_FRAMES = { atEnd: 3, betweenTurns: 2 };

interface WheelPlace {
  point: Place;
  /** The height of what scrolls there. */
  height: number;
  element?: ElementHandle;
  summary?: ElementSummary;
}

export function scrollIntoView(page: Page, query: Query, deadline: Deadline): Promise<ElementSummary> {
  return withElement(
    page,
    query,
    deadline,
    { waitingTo: "to be scrolled into view", acting: true },
    async (element) => {
      const placed = await element.world.call("scrollIntoView", element.node);
      if (isNotReady(placed)) return placed;
      const identity = await element.world.call("identify", element.node, false);
      return summarize(element, isNotReady(identity) ? { role: "generic", name: "" } : identity);
    },
  );
}

function wheelPlace(page: Page, query: Query | undefined, deadline: Deadline): Promise<WheelPlace> {
  if (!query) {
    return retry(page, deadline, "the page", async () => {
      const metrics = await page.main.call("metrics");
      if (isNotReady(metrics)) return new Unmet(() => page.notAnswering());
      const { settings } = page.context.emulator;
      // A popup may have a size of its own.
      const { width, height } = settings.mobile ? settings : metrics.viewport;
      const centre = { x: width / 2, y: height / 2 };
      return { point: { ...centre, frameId: page.id, inFrame: centre }, height };
    });
  }
  return withSpot(
    page,
    query,
    deadline,
    { waitingTo: "to take the wheel", purpose: "hover" },
    async (spot, element) => {
      const height = await element.world.call("scrollerHeight", element.node);
      return isNotReady(height) ? height : { point: spot, height, element, summary: summarize(element, spot) };
    },
  );
}

function turnWheel(
  page: Page,
  { point, element }: WheelPlace,
  by: Partial<Point>,
  deadline: Deadline,
  quietFrames: number,
): Promise<void> {
  const frame = element?.world.frame ?? page.main;
  return deliver(page, deadline, async () => {
    await page.drawWhole();
    await page.driver.input.wheel(point, { x: by.x ?? 0, y: by.y ?? 0 });
    await frame.call("scrollEnded", quietFrames);
  });
}

export async function scrollBy(
  page: Page,
  query: Query | undefined,
  by: Partial<Point>,
  deadline: Deadline,
): Promise<ElementSummary | undefined> {
  const place = await wheelPlace(page, query, deadline);
  await turnWheel(page, place, by, deadline, QUIET_FRAMES.atEnd);
  return place.summary;
}

/** Turns the wheel until `until` shows, as a virtual list needs, then brings that into view. */
export async function scrollUntil(
  page: Page,
  query: Query | undefined,
  until: Query,
  by: Partial<Point> | undefined,
  deadline: Deadline,
): Promise<ElementSummary | undefined> {
  const place = await wheelPlace(page, query, deadline);
  const turn = by ? { x: by.x ?? 0, y: by.y ?? 0 } : { x: 0, y: Math.ceil(place.height * STEP_OF_VIEW) };
  await retry(page, deadline, `${describeQuery(until)} to show while scrolling`, async () => {
    for (let turns = 0; ; turns++) {
      const [found] = (await locate(page, until, deadline)).elements;
      if (found) {
        const placed = await found.world.call("scrollIntoView", found.node);
        if (!isNotReady(placed)) return undefined;
      }
      if (deadline.isUp)
        return new Unmet(async () => {
          const error = await missing(page, until, deadline, "selector");
          const frame = place.element?.world.frame ?? page.main;
          const hasEnded = (await frame.call("isAtScrollEnd", place.point.inFrame, turn)) === true;
          const advice = hasEnded ? ", and the list has ended" : "; a longer list needs a longer `timeout`";
          const turned = `the wheel was turned ${count(turns, "time")}${advice}`;
          const upward = by ? undefined : "`by: {y: -300}` turns it upward";
          error.details.hint = [error.details.hint, turned, upward].filter(Boolean).join("; ");
          return error;
        });
      if (!found) await turnWheel(page, place, turn, deadline, QUIET_FRAMES.betweenTurns);
    }
  });
  return place.summary;
}
