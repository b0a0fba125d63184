// A step's last call to the page can also ask what the next action would have to ask first, which saves a call.
import type { Deadline } from "../../base/index.ts";
import { type ClosingMethod, isNotReady, type NotReady, type PageApi } from "../model/page-api.ts";
import type { Result, World } from "../model/world.ts";
import type { WorkQuestion } from "./work-api.ts";

/** A page that had no work longer ago than this is asked again. */
const FRESH_MS = 50;

type Asking = [question: WorkQuestion, nextAction: number];

const wanted = new WeakMap<Deadline, { method: ClosingMethod; asking: Asking }>();
const foundIdle = new WeakMap<World, { asking: Asking; askedAt: number; calls: number }>();

/** `deadline` is that of the step before the action, and `method` the call with which that step probably ends. */
export function askAhead(deadline: Deadline, method: ClosingMethod, ...asking: Asking): void {
  wanted.set(deadline, { method, asking });
}

/** As `world.call`, for a call that may be the last of its step. */
export function closingCall<Method extends ClosingMethod>(
  world: World,
  deadline: Deadline,
  method: Method,
  ...args: Parameters<PageApi[Method]>
): Promise<Result<Method> | NotReady> {
  const ahead = wanted.get(deadline);
  // One frame can give another work, so those of a tab must be asked together.
  if (ahead?.method !== method || world.frame.parent || world.frame.children.size > 0)
    return world.call(method, ...args);
  const answering = world.call("afterAskingForWork", ...ahead.asking, method, args);
  const asked = { asking: ahead.asking, askedAt: performance.now(), calls: world.calls };
  return answering.then((both) => {
    if (isNotReady(both)) return both;
    if (both.isIdle) foundIdle.set(world, asked);
    return both.answer as Result<Method>;
  });
}

/** When the document was asked this and had no work, if that was a moment ago and in the last call to it. */
export function takeIdleMoment(world: World, ...asking: Asking): number | undefined {
  const idle = foundIdle.get(world);
  foundIdle.delete(world);
  const isFresh = idle?.calls === world.calls && performance.now() - idle.askedAt < FRESH_MS;
  return isFresh && JSON.stringify(idle.asking) === JSON.stringify(asking) ? idle.askedAt : undefined;
}
