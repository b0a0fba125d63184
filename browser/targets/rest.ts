// Lets a step give up on an ambiguous target once the page is at rest, where its caller can simply try another.
import type { Deadline } from "../../base/index.ts";
import type { ElementHandle } from "../model/world.ts";

/** Waits for the page to finish what it is doing. */
type AwaitRest = () => Promise<unknown>;

const impatient = new WeakMap<Deadline, AwaitRest>();

/** `deadline` is the step's. Its error then lists the matches with refs. */
export function failAmbiguousAtRest(deadline: Deadline, awaitRest: AwaitRest): void {
  impatient.set(deadline, awaitRest);
}

export const restWaiterOf = (deadline: Deadline): AwaitRest | undefined => impatient.get(deadline);

/** One of the matches may be fading out, and be gone when that ends. */
export async function isAtRest(matches: ElementHandle[], awaitRest: AwaitRest): Promise<boolean> {
  const worlds = [...new Set(matches.map(({ world }) => world))];
  if ((await Promise.all(worlds.map((world) => world.call("isAnimating")))).includes(true)) return false;
  await awaitRest();
  return true;
}
