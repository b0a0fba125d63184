import { type Deadline, SnaprefError } from "../../base/index.ts";
import { describeQuery } from "./describe-query.ts";
import { isNotReady, type Match, type NodeId } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { Query } from "./query.ts";
import type { ElementHandle, World } from "../model/world.ts";
import { gather } from "./frames.ts";
import { holding } from "./holding.ts";
import { closestTo } from "./nearness.ts";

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
  /** The step will send input: refs must still be what the user was shown. */
  acting?: boolean;
  /** Search only inside these, as a `within` would. */
  scopes?: ElementHandle[];
  /** A document's only match comes with its `sighting`. */
  sights?: boolean;
}

/** The nodes of `scopes` in one frame, or null when all of that frame lies within one. */
export function scopesIn(
  world: World,
  path: { inScope: boolean }[],
  scopes: ElementHandle[] | undefined,
): NodeId[] | null {
  if (!scopes || path.some(({ inScope }) => inScope)) return null;
  return scopes.filter((scope) => scope.world === world).map(({ node }) => node);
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
  { sights, ...options }: LocateOptions = {},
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

  const { found, complete } = await gather<Match>(
    page,
    deadline,
    async (world, path) => {
      const answer = await world.call("query", level, scopesIn(world, path, outer?.elements ?? options.scopes), sights);
      if ("invalid" in answer) throw invalidTarget(query, answer.invalid);
      return answer;
    },
    (frame) => frame.visible || query.includeHidden === true,
  );
  const candidates: ElementHandle[] = found.map(({ item: { node, sighting }, world }) => ({
    world,
    node,
    ...(sighting && { sighting }),
  }));
  let located: Located = { elements: candidates, complete: complete && outer?.complete !== false };
  if (has && candidates.length > 0) {
    // All that a hidden element holds is hidden too.
    const inner = { includeHidden: query.includeHidden, ...has };
    located = await holding(located, inner, (part, scopes) => locate(page, part, deadline, { scopes }));
  }
  if (options.inReach) {
    const isInert = found.map(({ item, path }) => item.inert === true || path.some(({ inert }) => inert));
    const inert = new Set(candidates.filter((_, index) => isInert[index]));
    const reachable = located.elements.filter((element) => !inert.has(element));
    if (reachable.length > 0) located.elements = reachable;
  }
  if (near && located.elements.length > 0) {
    // Two forms may have the same captions, and the one that is meant lies in the same scope.
    const scopes = outer?.elements ?? options.scopes;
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
