// Tells whoever follows a step what its targets found.
import type { Deadline } from "../../base/index.ts";
import { isNotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { ElementHandle } from "../model/world.ts";
import { askAllFrames } from "./frames.ts";
import type { Query } from "./query.ts";
import type { Sighting } from "./sighting-api.ts";

/** Called at each look that finds the element. The promise never rejects. */
export type TargetFollower = (query: Query, seen: Sighting | Promise<Sighting | undefined>) => void;

export interface SightedElement {
  element: ElementHandle;
  sighting: Sighting;
}

const followers = new WeakMap<Deadline, TargetFollower>();

/** A step is known by its deadline. */
export function followTargets(deadline: Deadline, follower: TargetFollower): void {
  followers.set(deadline, follower);
}

export function isFollowed(deadline: Deadline): boolean {
  return followers.has(deadline);
}

export async function sight({ world, node }: ElementHandle): Promise<SightedElement | undefined> {
  const found = await world.call("sighted", node);
  return isNotReady(found) ? undefined : { element: { world, node: found.node }, sighting: found.sighting };
}

/** A document's only match came with its sighting. Another's is asked for, and the step does not wait for the answer. */
export function tellFollower(deadline: Deadline, query: Query, element: ElementHandle): void {
  followers.get(deadline)?.(
    query,
    element.sighting ??
      sight(element).then(
        (found) => found?.sighting,
        () => undefined,
      ),
  );
}

/** The elements of every frame that may be the one seen earlier. */
export async function sightLike(page: Page, earlier: Sighting, deadline: Deadline): Promise<SightedElement[]> {
  const answers = await askAllFrames(page, deadline, async (world) => {
    const found = await world.call("sightedLike", earlier);
    return isNotReady(found) ? [] : found.map(({ node, sighting }) => ({ element: { world, node }, sighting }));
  });
  return answers.flatMap((answer) => answer ?? []);
}
