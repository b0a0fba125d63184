// Lets a step give up on an ambiguous target once the page is at rest, where its caller can simply try another.
import type { Deadline } from "../../base/index.ts";
import type { ElementHandle } from "../model/world.ts";

interface Impatience {
  /** Waits for the page to finish what it is doing. */
  awaitRest(): Promise<unknown>;
  /** The error lists the matches with refs. */
  withRefs: boolean;
}

const impatient = new WeakMap<Deadline, Impatience>();

/** `deadline` is the step's. */
export function failAmbiguousAtRest(deadline: Deadline, impatience: Impatience): void {
  impatient.set(deadline, impatience);
}

export const impatienceOf = (deadline: Deadline): Impatience | undefined => impatient.get(deadline);

/** One of the matches may be fading out, and be gone when that ends. */
export async function isAtRest(matches: ElementHandle[], impatience: Impatience): Promise<boolean> {
  const worlds = [...new Set(matches.map(({ world }) => world))];
  if ((await Promise.all(worlds.map((world) => world.call("isAnimating")))).includes(true)) return false;
  await impatience.awaitRest();
  return true;
}
