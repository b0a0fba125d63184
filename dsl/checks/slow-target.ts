import { Deadline, isMap, SLOW_PATTERN_HINT, SnaprefError } from "../../base/index.ts";
import { type BrowserContext, type Query, unblock, withInnerTargets } from "../../browser/index.ts";

const UNBLOCK_MS = 2000;

const hasPattern = (query: Query): boolean => Object.values(query).some((part) => isMap(part) && "source" in part);

/**
 * A target's pattern runs in the page, where it would outlast its step and block the tab. Call this when a step's time
 * has run out: it stops such a pattern, and then throws an error that says so.
 */
export async function stopSlowTarget(targets: Query[], browser: BrowserContext | undefined): Promise<void> {
  if (!browser || browser.dialogs.current || !targets.flatMap(withInnerTargets).some(hasPattern)) return;
  if (!(await Deadline.run(UNBLOCK_MS, "the page", (deadline) => unblock(browser, deadline)))) return;
  throw new SnaprefError("timeout", "the page does not answer, perhaps because of the target's regular expression", {
    hint: SLOW_PATTERN_HINT,
  });
}
