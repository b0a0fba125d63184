// The one loop that looks, pauses and looks again.
import type { SnaprefError } from "../errors.ts";
import type { Deadline } from "./deadline.ts";
import type { Signal } from "./signal.ts";

/** "Not yet". If it is still so when time runs out, `explain` gives the error. */
export class Unmet {
  readonly explain: () => SnaprefError | Promise<SnaprefError>;

  constructor(explain: Unmet["explain"]) {
    this.explain = explain;
  }
}

/** `tries` counts the earlier looks. */
export type Look<T> = (tries: number) => Promise<T | Unmet> | T | Unmet;

export interface Pace {
  /** The longest pause after each look. The last one is repeated. */
  pausesMs: readonly number[];
  /** Makes the next pause this long, if that is longer: the last look has learnt that nothing is due sooner. */
  quietMs?: () => number;
  /** A change ends the pause early, also one that came during the look. */
  changes?: Signal;
  /** Pauses for at most `ms`, in place of a plain timer. */
  pause?: (ms: number, tries: number) => Promise<unknown>;
}

/** Repeats `look` until it is met. The last look always finishes, so the error describes how things really were. */
export function poll<T>(deadline: Deadline, what: string, pace: Pace, look: Look<T>): Promise<T> {
  const { pausesMs, quietMs, changes, pause } = pace;
  return deadline.finishing(async () => {
    for (let tries = 0; ; tries++) {
      const changed = changes?.next();
      const result = await look(tries);
      if (!(result instanceof Unmet)) return result;
      if (deadline.isUp) throw deadline.withWait(await result.explain(), what);
      const wanted = Math.max(pausesMs[tries] ?? pausesMs.at(-1) ?? 0, quietMs?.() ?? 0);
      const ms = Math.min(wanted, Math.ceil(deadline.remainingMs) + 1);
      if (ms > 0) await (pause?.(ms, tries) ?? (changed ? deadline.atMost(ms, changed) : deadline.sleep(ms)));
    }
  });
}
