import type { Deadline, Unmet } from "../../base/index.ts";
import type { Place } from "../driver/input.ts";
import { isNotReady, type NotReady } from "../model/page-api.ts";
import type { Aim, AimRequest } from "./input-api.ts";
import { callOn, DOCUMENT_GONE, type ElementHandle } from "../model/world.ts";
import type { Page } from "../model/page.ts";
import { withElement } from "../targets/element.ts";
import type { Query } from "../targets/query.ts";
import { watcherOf } from "../trace/step-watch.ts";

/** An element that is ready for input, and where to point at it. `element` is the control that takes the input. */
export interface Spot extends Aim, Place {
  element: ElementHandle;
  /** What a pointer must land on. */
  surface: ElementHandle;
  /** The guard that was asked for is up. */
  armed: boolean;
}

/** A centred element may still lie under an outer frame's sticky header. */
const SCROLL_WAYS = 3;

async function throughFrames(element: ElementHandle, aim: Aim, mayScroll: boolean): Promise<(Aim & Place) | NotReady> {
  let place = aim;
  for (let frame = element.world.frame; frame.parent; frame = frame.parent) {
    const { x, y, viewport } = place;
    const outer = await frame.parent.call(
      "aimAtFrame",
      frame.id,
      { x: x / viewport.width, y: y / viewport.height },
      mayScroll,
    );
    if (isNotReady(outer)) return outer;
    place = { ...aim, ...outer };
  }
  return { ...place, frameId: element.world.frame.id, inFrame: { x: aim.x, y: aim.y } };
}

/** Checks that the element can take input, in its own frame and in each around it, scrolling where needed. */
export async function aimAt(
  element: ElementHandle,
  query: Query,
  request: AimRequest,
  deadline: Deadline,
): Promise<Spot | NotReady> {
  const { world } = element;
  const { page } = world.frame;
  // With no further check to make, what follows needs no call of its own.
  const isLastCheck = !world.frame.parent && query.ref === undefined;
  const own = isLastCheck ? request : { ...request, guard: undefined, typing: undefined };
  let result: (Aim & Place) | NotReady = DOCUMENT_GONE;
  for (let way = -1; way < SCROLL_WAYS; way++) {
    // An aim that has been made may have put the guard up, which only the delivery takes down.
    if (!element.answered) deadline.throwIfEnded();
    const aim = await callOn(element, ["aim", way < 0 ? own : { ...own, scroll: way }]);
    if (isNotReady(aim)) return aim;
    result = await throughFrames(element, aim, way === SCROLL_WAYS - 1);
    if (!isNotReady(result) || result.gone) break;
  }
  if (isNotReady(result)) return result;
  const usesPointer = !["fill", "type", "select"].includes(request.purpose);
  await watcherOf(deadline)?.aimed(query, element, usesPointer ? { x: result.x, y: result.y } : undefined);
  // Aiming may have taken a few frames, in which the page can give the element another meaning.
  if (query.ref !== undefined) await page.context.refs.unchanged(query.ref, page);
  return {
    ...result,
    element: { world, node: result.node },
    surface: { world, node: result.face },
    armed: own.guard !== undefined,
  };
}

/** As `withElement`, for work that begins once the element is ready for input. */
export function withSpot<T>(
  page: Page,
  query: Query,
  deadline: Deadline,
  { waitingTo, ...request }: AimRequest & { waitingTo: string },
  work: (spot: Spot, element: ElementHandle) => T | Promise<T | NotReady | Unmet>,
): Promise<T> {
  return withElement(
    page,
    query,
    deadline,
    { waitingTo, acting: true, firstCall: ["aim", request] },
    async (element) => {
      const spot = await aimAt(element, query, request, deadline);
      return isNotReady(spot) ? spot : work(spot, element);
    },
  );
}
