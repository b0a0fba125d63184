// A check's query can also ask what the next action would have to ask first, which saves a call to the page.
// An action's last call must not do the same. It comes so soon after the input that a chain of tasks which we cannot
// follow, as through `window.postMessage`, would more often still be on its way to its request.
import type { Deadline } from "../../base/index.ts";
import { isNotReady, type Matches, type PageApi } from "../model/page-api.ts";
import type { World } from "../model/world.ts";
import type { WorkQuestion } from "./work-api.ts";

/** An older answer is not used. */
const FRESH_MS = 50;

type Asking = [question: WorkQuestion, nextAction: number];

const wanted = new WeakMap<Deadline, Asking>();
const foundIdle = new WeakMap<World, { asking: Asking; askedAt: number; calls: number }>();

/** One frame can give another work, so those of a tab must be asked together. */
const isOnlyDocument = ({ frame }: World): boolean => !frame.parent && frame.children.size === 0;

/** `deadline` is that of the check before the action. */
export function askAhead(deadline: Deadline, ...asking: Asking): void {
  wanted.set(deadline, asking);
}

/** Runs a query in one document for the step of `deadline`. */
export async function queryIn(
  world: World,
  deadline: Deadline,
  ...args: Parameters<PageApi["query"]>
): Promise<Matches> {
  const asking = wanted.get(deadline);
  if (!asking || !isOnlyDocument(world)) return world.call("query", ...args);
  const answering = world.call("workAndQuery", ...asking, ...args);
  const asked = { asking, askedAt: performance.now(), calls: world.calls };
  const answer = await answering;
  if (isNotReady(answer)) return answer;
  if (answer.isIdle) foundIdle.set(world, asked);
  return answer.matches;
}

/**
 * When the document was asked this and had no work, if that was a moment ago and in the last call to it.
 * Each answer is given only once.
 */
export function takeIdleMoment(world: World, ...asking: Asking): number | undefined {
  const idle = foundIdle.get(world);
  foundIdle.delete(world);
  const isFresh = idle?.calls === world.calls && isOnlyDocument(world) && performance.now() - idle.askedAt < FRESH_MS;
  return isFresh && JSON.stringify(idle.asking) === JSON.stringify(asking) ? idle.askedAt : undefined;
}
