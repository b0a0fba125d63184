// How a trace hears of the element that a step has found, and of the moment before its input is sent.
import type { Deadline } from "../../base/index.ts";
import type { Point } from "../model/page-api.ts";
import type { ElementHandle } from "../model/world.ts";
import type { Query } from "../targets/query.ts";

export interface StepWatcher {
  found(query: Query, element: ElementHandle): void;
  /** The element is in view and ready. `point` is absent for input that needs no pointer. */
  aimed(query: Query, element: ElementHandle, point: Point | undefined): Promise<void>;
}

const watchers = new WeakMap<Deadline, StepWatcher>();

/** A step is known by its deadline. */
export function watchStep(deadline: Deadline, watcher: StepWatcher): void {
  watchers.set(deadline, watcher);
}

export function watcherOf(deadline: Deadline): StepWatcher | undefined {
  return watchers.get(deadline);
}
