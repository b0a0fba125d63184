import { type Deadline, SnaprefError } from "../../base/index.ts";
import { describeQuery } from "./describe-query.ts";
import { type ElementCall, isNotReady, type Match } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { Query } from "./query.ts";
import type { ElementHandle, World } from "../model/world.ts";
import { queryIn } from "../work/ask-ahead.ts";
import { type Found, gather, scopesIn } from "./frames.ts";
import { elementsOfLine, mayBeOnlyShown, readsLikeLine } from "./by-line.ts";
import { holding } from "./holding.ts";
import { closestTo } from "./nearness.ts";

/** A step can also be interrupted, long before its time is up. */
const CALL_PATIENCE_MS = 1000;

export interface Located {
  /** In document order, across frames. */
  elements: ElementHandle[];
  /** False when a frame could not be asked, so that more may be there. */
  complete: boolean;
  /** The target of a `near` that matches nothing, so that no element can be called the closest. */
  lostAnchor?: Query;
}

export interface LocateOptions {
  /** The step needs one element: what a modal has made inert does not compete with what is in reach. */
  inReach?: boolean;
  /** Of several matches, take those whose line in a snapshot reads as the target does, if there are any. */
  prefersLines?: boolean;
  /** The step will send input: refs must still be what the user was shown. */
  acting?: boolean;
  /** Search only inside these, as a `within` would. */
  scopes?: ElementHandle[];
  /** A document's only match comes with its `sighting`. */
  sights?: boolean;
  /** Made of the match in the same call, if that is sure to be the only element of the answer. */
  call?: ElementCall;
}

async function locateRef(
  page: Page,
  ref: string,
  { includeHidden }: Query,
  { acting }: LocateOptions,
): Promise<Located> {
  if (acting) return { elements: [await page.context.refs.unchanged(ref, page)], complete: true };
  const element = page.context.refs.element(ref, page);
  const visible = await element.world.call("visible", element.node);
  return { elements: !isNotReady(visible) && (visible.read || includeHidden) ? [element] : [], complete: true };
}

function invalidTarget(query: Query, reason: string): SnaprefError {
  const quoted = query.css?.includes('"') && !query.css.includes("[");
  const hint = quoted
    ? 'a target starts with a role, or with text, label, placeholder, testid or xpath: button "Save"'
    : undefined;
  const what =
    query.css === undefined ? reason.replace(/^Failed to execute '\w+' on '\w+': /, "") : "it is not valid CSS";
  return new SnaprefError("usage", `cannot use the target ${describeQuery(query)}: ${what}`, { hint });
}

/** Every element that `query` matches at this moment. */
export async function locate(
  page: Page,
  query: Query,
  deadline: Deadline,
  { sights, call, prefersLines, ...options }: LocateOptions = {},
): Promise<Located> {
  if (query.ref !== undefined) return locateRef(page, query.ref, query, options);
  const { within, has, near, nth, ...level } = query;
  const outer =
    within &&
    (await locate(
      page,
      { includeHidden: query.includeHidden && within.ref !== undefined, ...within },
      deadline,
      options,
    ));
  if (outer?.elements.length === 0) return outer;

  const scopes = outer?.elements ?? options.scopes;
  if (query.details) return elementsOfLine(page, query, scopes, deadline);

  // The call may scroll or take the focus, so nothing may be left that could choose another element.
  const isDecidedInPage = (world: World): boolean =>
    !has && !near && nth === undefined && !world.frame.parent && world.frame.children.size === 0;
  const callBy = call && Date.now() + Math.min(deadline.remainingMs, CALL_PATIENCE_MS);
  const { found: all, complete } = await gather<Match>(
    page,
    deadline,
    async (world, path) => {
      const forOnlyMatch = { sights, call: isDecidedInPage(world) ? call : undefined, callBy };
      const answer = await queryIn(world, deadline, level, scopesIn(world, path, scopes), forOnlyMatch);
      if ("invalid" in answer) throw invalidTarget(query, answer.invalid);
      return answer;
    },
    (frame) => frame.visible || query.includeHidden === true,
  );
  const isFirstChoice = ({ item }: Found<Match>): boolean => !item.lastResort;
  const found = all.some(isFirstChoice) ? all.filter(isFirstChoice) : all;
  const candidates: ElementHandle[] = found.map(({ item: { node, sighting, answer }, world }) => ({
    world,
    node,
    ...(sighting && { sighting }),
    ...(call && answer !== undefined && { answered: { call, answer } }),
  }));
  let located: Located = { elements: candidates, complete: complete && outer?.complete !== false };
  if (has && candidates.length > 0) {
    // All that a hidden element holds is hidden too.
    const inner = { includeHidden: query.includeHidden, ...has };
    located = await holding(located, inner, (part, holders) => locate(page, part, deadline, { scopes: holders }));
  }
  if (options.inReach) {
    const isInert = found.map(({ item, path }) => item.inert === true || path.some(({ inert }) => inert));
    const inert = new Set(candidates.filter((_, index) => isInert[index]));
    const reachable = located.elements.filter((element) => !inert.has(element));
    if (reachable.length > 0) located.elements = reachable;
  }
  const { length } = located.elements;
  // `text "Save"` stays ambiguous between a paragraph and a button.
  const isAmbiguous = length > 1 && prefersLines === true && query.role !== undefined;
  if ((isAmbiguous || (length === 0 && mayBeOnlyShown(query))) && readsLikeLine(query)) {
    const byLine = await elementsOfLine(page, query, scopes, deadline);
    if (byLine.elements.length > 0) return byLine;
  }
  if (near && located.elements.length > 0) {
    // Two forms may have the same captions, and the one that is meant lies in the same scope.
    const inScope = scopes && (await locate(page, near, deadline, { ...options, scopes }));
    const anchors = inScope?.elements.length
      ? inScope
      : await locate(page, near, deadline, { ...options, scopes: undefined });
    located = await closestTo(located, near, anchors);
  }
  if (nth === undefined) return located;
  // A position among only some of the matches would be another element's.
  const picked = located.complete ? located.elements.at(nth) : undefined;
  return { ...located, elements: picked ? [picked] : [] };
}
