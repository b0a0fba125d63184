import { collapseSpace, type Deadline, type ErrorClass, SnaprefError, Unmet, withoutIcons } from "../../base/index.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { type CallOf, type ElementCall, type ElementMethod, isNotReady, type NotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { type AnswerOf, callOn, type ElementHandle } from "../model/world.ts";
import { watcherOf } from "../trace/step-watch.ts";
import { describeQuery } from "./describe-query.ts";
import { ambiguous, dialogHint, missing } from "./explain.ts";
import { locate } from "./locate.ts";
import { takeClearWay } from "./obstacles.ts";
import type { Query } from "./query.ts";
import { impatienceOf, isAtRest } from "./rest.ts";
import { isFollowed, tellFollower } from "./sightings.ts";

export interface ElementNeed {
  /** Completes "waited for TARGET …", such as "to take a click". */
  waitingTo: string;
  acting?: boolean;
  /** With no visible match, take a hidden one: file inputs and styled checkboxes often are. */
  orHidden?: boolean;
  /** With no visible match, take a code editor's field that is clipped away. */
  forKeys?: boolean;
  /** The class of the error when the element is missing or not ready. */
  errorClass?: ErrorClass;
  /** What `work` does first, through `callOn`. Where it can be, it is done in the call that finds the element. */
  firstCall?: ElementCall;
}

/**
 * Finds the one element of `query` and runs `work` on it, afresh on each try, until `work` is done. Once its input has
 * landed, `work` must not ask for another try.
 */
export function withElement<T>(
  page: Page,
  query: Query,
  deadline: Deadline,
  { waitingTo, acting, orHidden, forKeys, errorClass = "selector", firstCall }: ElementNeed,
  work: (element: ElementHandle, tries: number) => Promise<T | NotReady | Unmet>,
): Promise<T> {
  const target = describeQuery(query);
  const clearWay = takeClearWay(deadline);
  const call = clearWay ? undefined : firstCall;
  const how = { inReach: true, prefersLines: true, acting, sights: isFollowed(deadline), call };
  const find = async (relaxed: Query): Promise<ElementHandle[]> =>
    (await locate(page, relaxed, deadline, how)).elements;
  // A page that redraws all the time often loses the element at the last look; the reason before that says more.
  let lastReason: NotReady | undefined;
  const impatience = impatienceOf(deadline);
  let hasRested = false;
  return retry(page, deadline, `${target} ${waitingTo}`, async (tries): Promise<T | Unmet> => {
    let elements = await find(query);
    while (await clearWay?.(page, query, elements)) elements = await find(query);
    if (elements.length === 0 && orHidden) elements = await find({ ...query, includeHidden: true });
    if (elements.length === 0 && forKeys) elements = await find({ ...query, clippedFields: true });
    const [element] = elements;
    if (!element) return new Unmet(() => missing(page, query, deadline, errorClass));
    if (elements.length > 1 && !query.firstMatch) {
      const explain = (): Promise<SnaprefError> => ambiguous(page, query, elements, errorClass, impatience?.withRefs);
      if (hasRested) throw await explain();
      if (impatience) hasRested = await isAtRest(elements, impatience);
      return new Unmet(explain);
    }
    watcherOf(deadline)?.found(query, element);
    tellFollower(deadline, query, element);
    const result = await work(element, tries);
    if (!isNotReady(result)) return result;
    if (result.gone && query.ref !== undefined) await page.context.refs.unchanged(query.ref, page);
    const { notReady, detail } = (lastReason = result.gone && lastReason ? lastReason : result);
    const message = (): string => `${target} ${notReady}${detail ? ` ${page.context.show(detail, 400)}` : ""}`;
    return new Unmet(async () => new SnaprefError(errorClass, message(), { hint: await dialogHint(page, element) }));
  });
}

/** As `withElement`, for work that needs the answer to one call about the element. */
export function withAnswer<Method extends ElementMethod, T>(
  page: Page,
  query: Query,
  deadline: Deadline,
  need: ElementNeed,
  call: CallOf<Method>,
  work: (answer: AnswerOf<Method>, element: ElementHandle) => T | Promise<T | NotReady | Unmet>,
): Promise<T> {
  return withElement(page, query, deadline, { ...need, firstCall: call }, async (element) => {
    const answer = await callOn(element, call);
    return isNotReady(answer) ? answer : work(answer, element);
  });
}

/** The element that a step acted on, for its record. */
export function summarize(element: ElementHandle, { role, name }: { role: string; name: string }): ElementSummary {
  const { context } = element.world.frame.page;
  return { ref: context.refs.resolved(element), role, name: context.show(collapseSpace(withoutIcons(name))) };
}
