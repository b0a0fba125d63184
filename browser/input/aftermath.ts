// Looking at the page just after an action.
import { type Deadline, poll, Unmet } from "../../base/index.ts";
import { unlessDialog } from "../model/dialogs.ts";
import type { Page } from "../model/page.ts";
import type { ElementHandle } from "../model/world.ts";
import { locate } from "../targets/locate.ts";
import { holdsRef, type Query } from "../targets/query.ts";

/** A controlled field may show its new value only after its store has. */
export const PATIENCE_MS = 1000;

/** The one element that the target finds in the same document, now that `gone` has left it. */
export async function successorOf(
  gone: ElementHandle,
  query: Query,
  deadline: Deadline,
): Promise<ElementHandle | undefined> {
  if (!gone.world.isCurrent || holdsRef(query)) return undefined;
  const { elements } = await locate(gone.world.frame.page, query, deadline);
  return elements.length === 1 ? elements[0] : undefined;
}

/** Gives an effect a moment to show. A dialog or the tab's end counts as one. */
export function showsSoon(
  page: Page,
  deadline: Deadline,
  shows: () => Promise<boolean>,
  patienceMs: number = PATIENCE_MS,
): Promise<boolean> {
  const patience = performance.now() + Math.min(patienceMs, deadline.remainingMs / 2);
  return poll(deadline, "the page to show the effect", { pausesMs: [50] }, async () => {
    if (page.ended || (await shows().catch(unlessDialog)) !== false) return true;
    return performance.now() < patience && !deadline.isUp && new Unmet(() => page.notAnswering());
  });
}
