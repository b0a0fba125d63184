import type { Deadline } from "../../base/index.ts";
import { type DurableTarget, isNotReady } from "../model/page-api.ts";
import type { Query } from "./query.ts";
import type { ElementHandle } from "../model/world.ts";
import { locate } from "./locate.ts";

/** How many of its own document's targets are tried against the other frames. */
const MOST_TRIES = 5;

const inside = (query: Query, frame: Query): Query => ({
  ...query,
  within: query.within ? inside(query.within, frame) : frame,
});

/** A target whose one match in the whole tab is `element`, at this moment. Undefined if none could be proven. */
export async function durableTarget(element: ElementHandle, deadline: Deadline): Promise<DurableTarget | undefined> {
  const { world, node } = element;
  const { page, parent, id } = world.frame;
  const matches = async (query: Query): Promise<ElementHandle[]> =>
    (await locate(page, query, deadline, { inReach: true })).elements;
  const isIt = (match: ElementHandle): boolean => match.world === world && match.node === node;
  const isProven = async (query: Query): Promise<boolean> => {
    const found = await matches(query);
    return found.length === 1 && found.every(isIt);
  };
  const mayCutSecret = ({ cutFrom, within }: Query): boolean =>
    (cutFrom !== undefined && page.context.options.redactor.reveals(cutFrom)) ||
    (within !== undefined && mayCutSecret(within));
  const frameTarget = async (): Promise<DurableTarget | undefined> => {
    const outer = parent?.currentWorld;
    const owner = await outer?.call("frameElement", id);
    if (!outer || !owner || isNotReady(owner)) return undefined;
    return durableTarget({ world: outer, node: owner.node }, deadline);
  };

  for (let skip = 0; ; skip++) {
    const found = await world.call("durableTarget", node, skip < MOST_TRIES ? skip : Number.MAX_SAFE_INTEGER);
    if (isNotReady(found)) return undefined;
    if (mayCutSecret(found.query)) continue;
    if (page.frames.all().length === 1 || (await isProven(found.query))) return found;
    const frame = await frameTarget();
    if (frame && (await isProven(inside(found.query, frame.query))))
      return { query: inside(found.query, frame.query), positional: found.positional || frame.positional };
    if (!found.positional) continue;
    const nth = (await matches({ ...found.query, nth: undefined })).findIndex(isIt);
    return nth < 0 ? undefined : { query: { ...found.query, nth }, positional: true };
  }
}
