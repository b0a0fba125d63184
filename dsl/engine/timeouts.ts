// How long a step and a playbook may take: their own timeout, else the config's, else the default; then the scale.
import { parseDuration } from "../../base/index.ts";
import type { Step } from "../playbook/playbook.ts";
import type { Verb } from "../step/verb.ts";
import { LONG_TIMEOUT_MS } from "../verbs/common-fields.ts";
import type { StepConfig } from "./settings.ts";

export const DEFAULT_TIMEOUT_MS = 10_000;
const TEST_TIMEOUT_MS = 120_000;

type Timing = Pick<StepConfig, "timeouts" | "timeoutScale">;

const msOf = (written: string | undefined): number | undefined =>
  written === undefined ? undefined : parseDuration(written);

export function scaled(ms: number, { timeoutScale = 1 }: Timing): number {
  return ms * timeoutScale;
}

/** Some verbs, such as `snapshot`, load a page only when they are given its URL. */
export function loadsPage({ effect, fields: known }: Verb, { fields }: Step): boolean {
  if (effect !== "navigation") return effect === "reload";
  return Object.keys(known).length === 0 || "url" in fields || "reload" in fields;
}

/** For a step that states no timeout of its own. */
export function defaultStepTimeout(verb: Verb, step: Step, timing: Timing): number {
  const [usual, chosen] = [verb.timeoutMs ?? DEFAULT_TIMEOUT_MS, msOf(timing.timeouts?.step)];
  const atLeastUsual = Math.max(usual, chosen ?? 0);
  if (loadsPage(verb, step)) return scaled(msOf(timing.timeouts?.navigation) ?? atLeastUsual, timing);
  // A verb that is slow by its nature, as `record` is, is not cut short by a timeout that was chosen for clicks.
  const isSlow = verb.isUsers ? verb.timeoutMs !== undefined : usual > LONG_TIMEOUT_MS;
  return scaled(isSlow ? atLeastUsual : (chosen ?? usual), timing);
}

/** For one look at the page that is no step, such as a script's `visible()`. */
export function lookTimeout(timing: Timing): number {
  return scaled(msOf(timing.timeouts?.step) ?? DEFAULT_TIMEOUT_MS, timing);
}

/** `ownMs` is the playbook's `timeout`. */
export function testTimeout(ownMs: number | undefined, timing: Timing): number {
  return scaled(ownMs ?? msOf(timing.timeouts?.test) ?? TEST_TIMEOUT_MS, timing);
}
