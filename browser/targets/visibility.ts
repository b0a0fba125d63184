import { type Deadline, type ErrorClass, SnaprefError, Unmet } from "../../base/index.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { describeQuery } from "./describe-query.ts";
import { listElements, missing } from "./explain.ts";
import { locate, type Located } from "./locate.ts";
import type { Query } from "./query.ts";

const visibleOnly = (query: Query): Query => ({ ...query, includeHidden: false });

/** For a check that nothing more is there, which a frame that could not be asked leaves open. */
export function incomplete(page: Page, query: Query, errorClass: ErrorClass): Unmet {
  return new Unmet(() => {
    const frame = page.frames.all().find(({ busy }) => busy);
    const why = frame ? `the frame ${page.context.showUrl(frame.url)} does not answer` : "the page kept changing";
    return new SnaprefError(errorClass, `cannot tell what matches ${describeQuery(query)}: ${why}`);
  });
}

/** Whether any match is visible now. It waits only for the page to be there to look at. */
export function isVisible(page: Page, query: Query, deadline: Deadline): Promise<boolean> {
  return retry(page, deadline, "the page", async () => {
    const { elements, complete } = await locate(page, visibleOnly(query), deadline);
    return elements.length > 0 || (complete ? false : incomplete(page, query, "timeout"));
  });
}

export function waitUntilVisible(
  page: Page,
  query: Query,
  deadline: Deadline,
  errorClass: ErrorClass,
): Promise<Located> {
  return retry(page, deadline, `${describeQuery(query)} to be visible`, async () => {
    const located = await locate(page, visibleOnly(query), deadline);
    return located.elements.length > 0
      ? located
      : new Unmet(() => missing(page, visibleOnly(query), deadline, errorClass));
  });
}

export function waitUntilHidden(page: Page, query: Query, deadline: Deadline, errorClass: ErrorClass): Promise<void> {
  const target = describeQuery(query);
  return retry(page, deadline, `${target} to be hidden`, async () => {
    const { elements, complete } = await locate(page, visibleOnly(query), deadline);
    if (elements.length === 0) return complete ? undefined : incomplete(page, query, errorClass);
    return new Unmet(
      async () =>
        new SnaprefError(errorClass, `${target} is visible`, { candidates: await listElements(page, elements) }),
    );
  });
}
