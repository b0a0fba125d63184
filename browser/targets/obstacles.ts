// Lets a step get something out of its action's way each time that the action looks for its element.
import type { Deadline } from "../../base/index.ts";
import type { Page } from "../model/page.ts";
import type { ElementHandle } from "../model/world.ts";
import type { Query } from "./query.ts";

/** `elements` are the matches of `query`. True means that the page has changed, and must be looked at again. */
export type ClearWay = (page: Page, query: Query, elements: ElementHandle[]) => Promise<boolean>;

const waiting = new WeakMap<Deadline, ClearWay>();

/** `deadline` is the step's. */
export function beforeAiming(deadline: Deadline, clearWay: ClearWay): void {
  waiting.set(deadline, clearWay);
}

/** Only the first element that a step looks for gets it. After that, as in a drag, its input is under way. */
export function takeClearWay(deadline: Deadline): ClearWay | undefined {
  const clearWay = waiting.get(deadline);
  waiting.delete(deadline);
  return clearWay;
}
