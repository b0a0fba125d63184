import vm from "node:vm";
import { SnaprefError } from "../errors.ts";
import { formatDuration } from "./duration.ts";

/** A step's last look at the page may come as its time ends, and must still be judged. */
const SHORTEST_MS = 500;
/** Nothing else on the thread runs meanwhile, so a step with a long timeout does not get all of it. */
const LONGEST_MS = 10_000;

export const SLOW_PATTERN_HINT =
  "a repeat inside a repeat, as in (a+)+, can take for ever on a text that does not match";

let context: vm.Context | undefined;

/** Runs `match`, which applies a user's regular expression. A timer cannot interrupt a slow one, but `node:vm` can. */
export function matchWithin<T>(ms: number, match: () => T): T {
  const timeout = Math.ceil(Math.min(Math.max(ms, SHORTEST_MS), LONGEST_MS));
  context ??= vm.createContext();
  context.match = match;
  try {
    return vm.runInContext("match()", context, { timeout }) as T;
  } catch (error) {
    // The error belongs to the other context, so it is no instance of our Error.
    if (Reflect.get(Object(error), "code") !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new SnaprefError("timeout", `the regular expression was stopped after ${formatDuration(timeout)}`, {
      hint: SLOW_PATTERN_HINT,
    });
  } finally {
    context.match = undefined;
  }
}
