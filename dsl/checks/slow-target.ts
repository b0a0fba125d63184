import { SnaprefError } from "../../base/errors.ts";
import { isMap } from "../../base/plain-data.ts";
import { Deadline } from "../../base/time/deadline.ts";
import { SLOW_PATTERN_HINT } from "../../base/time/slow-pattern.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import { unblock } from "../../browser/model/unblock.ts";
import type { Query } from "../../browser/targets/query.ts";
import { withScopes } from "./words-as-css.ts";

const UNBLOCK_MS = 2000;

const hasPattern = (query: Query): boolean => Object.values(query).some((part) => isMap(part) && "source" in part);

/**
 * A target's pattern runs in the page, where it would outlast its step and block the tab. Call this when a step's time
 * has run out: it stops such a pattern, and then throws an error that says so.
 */
export async function stopSlowTarget(targets: Query[], browser: BrowserContext | undefined): Promise<void> {
  if (!browser || browser.dialogs.current || !targets.flatMap(withScopes).some(hasPattern)) return;
  if (!(await Deadline.run(UNBLOCK_MS, "the page", (deadline) => unblock(browser, deadline)))) return;
  throw new SnaprefError("timeout", "the page does not answer, perhaps because of the target's regular expression", {
    hint: SLOW_PATTERN_HINT,
  });
}
