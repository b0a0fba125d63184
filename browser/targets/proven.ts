// Makes a durable target of one document into one that holds in the whole tab. No I/O: the HTML report uses this too.
import type { DurableTarget } from "../model/page-api.ts";
import type { Query } from "./query.ts";

/** How many of its own document's targets are tried against the other frames. */
const MOST_TRIES = 5;

/** A live tab, or the replay of one. */
export interface TabSearch<Handle> {
  hasFrames(): boolean;
  /** The element's best target in its own document, after the first `skip`. Undefined if the element has gone. */
  targetOf(element: Handle, skip: number): Promise<DurableTarget | undefined>;
  /** What a step would choose from, in every frame. */
  matches(query: Query): Promise<Handle[]>;
  isSame(one: Handle, other: Handle): boolean;
  /** The element that holds this one's document. */
  frameOf(element: Handle): Promise<Handle | undefined>;
  /** Whether one level of a query must not be written down. */
  isUnfit(level: Query): boolean;
}

export const inside = (query: Query, frame: Query): Query => ({
  ...query,
  within: query.within ? inside(query.within, frame) : frame,
});

/** A target whose one match in the whole tab is `element`, at this moment. Undefined if none could be proven. */
export async function provenTarget<Handle>(
  element: Handle,
  tab: TabSearch<Handle>,
): Promise<DurableTarget | undefined> {
  const isIt = (match: Handle): boolean => tab.isSame(match, element);
  const isProven = async (query: Query): Promise<boolean> => {
    const found = await tab.matches(query);
    return found.length === 1 && found.every(isIt);
  };
  const isUnfit = (query: Query | undefined): boolean =>
    query !== undefined && (tab.isUnfit(query) || isUnfit(query.within));

  for (let skip = 0; ; skip++) {
    const found = await tab.targetOf(element, skip < MOST_TRIES ? skip : Number.MAX_SAFE_INTEGER);
    if (!found || (found.positional && isUnfit(found.query))) return undefined;
    if (isUnfit(found.query)) continue;
    if (!tab.hasFrames() || (await isProven(found.query))) return found;
    const owner = await tab.frameOf(element);
    const frame = owner && (await provenTarget(owner, tab));
    if (frame && (await isProven(inside(found.query, frame.query))))
      return {
        ...frame,
        ...found,
        query: inside(found.query, frame.query),
        positional: found.positional || frame.positional,
      };
    if (!found.positional) continue;
    const nth = (await tab.matches({ ...found.query, nth: undefined })).findIndex(isIt);
    return nth < 0 ? undefined : { query: { ...found.query, nth }, positional: true };
  }
}
