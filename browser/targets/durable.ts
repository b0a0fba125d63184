import type { Deadline } from "../../base/index.ts";
import { type DurableTarget, isNotReady } from "../model/page-api.ts";
import { type ElementHandle, keyOf } from "../model/world.ts";
import { mayBeOnlyShown } from "./by-line.ts";
import { basisOfCss } from "./lasting.ts";
import { handleOf, listPage } from "./listed.ts";
import { locate } from "./locate.ts";
import { provenTarget } from "./proven.ts";
import type { Query } from "./query.ts";

const LONGEST_NAME = 120;
const PATH_START = /^(?:[^\s"]|"(?:\\.|[^"\\])*")+(?= > )/;

/** Its line in a snapshot may name it where the page alone cannot, as with a diagram's node and the label in it. */
async function targetByLine(
  element: ElementHandle,
  { css = "" }: Query,
  deadline: Deadline,
): Promise<DurableTarget | undefined> {
  const { page } = element.world.frame;
  const isIt = (other: ElementHandle): boolean => keyOf(other) === keyOf(element);
  const request = { hidden: false, rects: false, selectors: false, text: false };
  const { items } = await listPage(page, request, undefined, deadline);
  const line = items.find((listed) => listed.item.kind === "element" && isIt(handleOf(listed)))?.line;
  const query = line && { role: line.role, name: line.name };
  if (!query || mayBeOnlyShown(query) || query.name.length > LONGEST_NAME) return undefined;
  // A path by position starts at the nearest element that has a lasting name.
  const start = PATH_START.exec(css)?.[0];
  const scoped = start && basisOfCss(start) === "stable" ? [{ ...query, within: { css: start } }] : [];
  for (const each of [query, ...scoped]) {
    const { elements } = await locate(page, each, deadline, { inReach: true, prefersLines: true });
    if (elements.length === 1 && elements.every(isIt)) return { query: each, positional: false };
  }
  return undefined;
}

/** A target whose one match in the whole tab is `element`, at this moment. Undefined if none could be proven. */
export async function durableTarget(element: ElementHandle, deadline: Deadline): Promise<DurableTarget | undefined> {
  const { page } = element.world.frame;
  const proven = await provenTarget(element, {
    hasFrames: () => page.frames.all().length > 1,
    async targetOf({ world, node }, skip) {
      const found = await world.call("durableTarget", node, skip);
      return isNotReady(found) ? undefined : found;
    },
    matches: async (query) => (await locate(page, query, deadline, { inReach: true })).elements,
    isSame: (one, other) => one.world === other.world && one.node === other.node,
    async frameOf({ world: { frame } }) {
      const world = frame.parent?.currentWorld;
      const owner = await world?.call("frameElement", frame.id);
      return world && owner && !isNotReady(owner) ? { world, node: owner.node } : undefined;
    },
    isUnfit: ({ cutFrom }) => cutFrom !== undefined && page.context.options.redactor.reveals(cutFrom),
  });
  return ((proven?.positional || proven?.numbered) && (await targetByLine(element, proven.query, deadline))) || proven;
}
