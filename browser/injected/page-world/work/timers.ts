// Follows timers and animation frames.
import { begin, end, finish, putInBackground, type Work } from "./ledger.ts";
import { apply, type Native, real, sourceOf, watch } from "./natives.ts";

/** The delay and source of each interval that has outlived its first tick. */
const repeating = new Set<string>();

/** An interval is no work, but RxJS, for one, makes its timeouts of intervals that it clears at their first tick. */
function endFirstTick(work: Work, goesOn: boolean): void {
  if (goesOn) {
    repeating.add(`${work.delayMs} ${work.name}`);
    [work, ...(work.offspring ?? [])].forEach(putInBackground);
  }
  work.offspring = undefined;
}

/** `setTimeout`, `setInterval` or `requestAnimationFrame`. */
function watchScheduler(kind: Work["kind"], name: string, scheduled: Map<unknown, Work>): void {
  watch(window, name, (call, args) => {
    const [callback, delay] = args;
    const wanted = kind === "timer" && typeof delay !== "object" ? Math.max(0, Number(delay) || 0) : 0;
    const isOwn = callback instanceof real.Function;
    const isInterval = name === "setInterval";
    if (!isOwn && isInterval) return call(args);
    const source = isOwn ? apply(sourceOf, callback, []) : "";
    function run(this: unknown, ...given: unknown[]): unknown {
      if (!work.offspring) scheduled.delete(id);
      void finish(work);
      try {
        return isOwn ? apply(callback as Native, this, given) : undefined;
      } finally {
        if (work.offspring) endFirstTick(work, scheduled.delete(id));
      }
    }
    // Code in a text, or another frame's function, must reach the browser as it is. Our own callback then follows it.
    const id = call(isOwn ? [run, ...args.slice(1)] : args);
    if (!isOwn) call([run, wanted]);
    const work = begin(kind, source, wanted);
    if (isInterval && repeating.has(`${wanted} ${source}`)) putInBackground(work);
    if (work.isBackground) return id;
    if (isInterval) work.offspring = [];
    scheduled.set(id, work);
    return id;
  });
}

function watchCancelling(name: string, scheduled: Map<unknown, Work>): void {
  watch(window, name, (call, args) => {
    const id = typeof args[0] === "string" ? Number(args[0]) : args[0];
    end(scheduled.get(id));
    scheduled.delete(id);
    return call(args);
  });
}

export function watchTimers(): void {
  const [timers, animations] = [new Map<unknown, Work>(), new Map<unknown, Work>()];
  for (const name of ["setTimeout", "setInterval"]) watchScheduler("timer", name, timers);
  for (const name of ["clearTimeout", "clearInterval"]) watchCancelling(name, timers);
  watchScheduler("animation", "requestAnimationFrame", animations);
  watchCancelling("cancelAnimationFrame", animations);
}
