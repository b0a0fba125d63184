import type { Deadline } from "../../base/index.ts";
import { type DurableTarget, isNotReady } from "../model/page-api.ts";
import type { ElementHandle } from "../model/world.ts";
import { locate } from "./locate.ts";
import { provenTarget } from "./proven.ts";

/** A target whose one match in the whole tab is `element`, at this moment. Undefined if none could be proven. */
export function durableTarget(element: ElementHandle, deadline: Deadline): Promise<DurableTarget | undefined> {
  const { page } = element.world.frame;
  return provenTarget(element, {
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
}
