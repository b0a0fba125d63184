import { type Deadline, type ErrorClass, SnaprefError, Unmet } from "../../base/index.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { watcherOf } from "../trace/step-watch.ts";
import { describeQuery } from "./describe-query.ts";
import { listElements, missing } from "./explain.ts";
import { locate, type Located } from "./locate.ts";
import type { Query } from "./query.ts";
import { isFollowed, tellFollower } from "./sightings.ts";

const visibleOnly = (query: Query): Query => ({ ...query, includeHidden: false });

/** For a check that nothing more is there, which a search that was not complete leaves open. */
export function incomplete(page: Page, query: Query, errorClass: ErrorClass, { lostAnchor }: Located): Unmet {
  return new Unmet(() => {
    if (lostAnchor) {
      const why = `nothing matches ${describeQuery(lostAnchor)}`;
      return new SnaprefError(errorClass, `cannot tell what matches ${describeQuery(query)}: ${why}`, {
        hint: "`near` measures from an element that is in the page; if that is meant to be gone, check for its own absence",
      });
    }
    const frame = page.frames.all().find(({ busy }) => busy);
    const why = frame ? `the frame ${page.context.showUrl(frame.url)} does not answer` : "the page kept changing";
    return new SnaprefError(errorClass, `cannot tell what matches ${describeQuery(query)}: ${why}`);
  });
}

/** Whether any match is visible now. It waits only for the page to be there to look at. */
export function isVisible(page: Page, query: Query, deadline: Deadline): Promise<boolean> {
  return retry(page, deadline, "the page", async () => {
    const located = await locate(page, visibleOnly(query), deadline);
    if (located.elements.length > 0) return true;
    return located.complete || located.lostAnchor ? false : incomplete(page, query, "timeout", located);
  });
}

export function waitUntilVisible(
  page: Page,
  query: Query,
  deadline: Deadline,
  errorClass: ErrorClass,
): Promise<Located> {
  return retry(page, deadline, `${describeQuery(query)} to be visible`, async () => {
    const located = await locate(page, visibleOnly(query), deadline, { sights: isFollowed(deadline) });
    const [element] = located.elements;
    if (!element) return new Unmet(() => missing(page, visibleOnly(query), deadline, errorClass));
    watcherOf(deadline)?.found(query, element);
    tellFollower(deadline, query, element);
    return located;
  });
}

export function waitUntilHidden(page: Page, query: Query, deadline: Deadline, errorClass: ErrorClass): Promise<void> {
  const target = describeQuery(query);
  return retry(page, deadline, `${target} to be hidden`, async () => {
    const located = await locate(page, visibleOnly(query), deadline);
    const { elements, complete } = located;
    if (elements[0]) watcherOf(deadline)?.found(query, elements[0]);
    if (elements.length === 0) return complete ? undefined : incomplete(page, query, errorClass, located);
    return new Unmet(
      async () =>
        new SnaprefError(errorClass, `${target} is visible`, { candidates: await listElements(page, elements) }),
    );
  });
}
