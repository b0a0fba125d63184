// What only the page can show about whether a check for absence could have failed.
import { SnaprefError, Unmet } from "../../base/index.ts";
import { isNotReady, locate, type Query, retry } from "../../browser/index.ts";
import type { ReadyStep } from "../engine/observer.ts";
import { checksAbsence } from "../step/absence.ts";
import type { StepContext } from "../step/context.ts";
import type { Verb } from "../step/verb.ts";
import { unknownTagWarnings } from "./words-as-css.ts";
import { conditionWarnings, targetsOf } from "./written-step.ts";

const EMPTY_DOCUMENT = "<html><head></head><body></body></html>";

type Looking = Pick<StepContext, "page" | "deadline" | "warn">;

async function pageHasAny(signs: Query[], { page: currentTab, deadline }: Looking): Promise<boolean> {
  const page = await currentTab();
  for (const sign of signs) {
    const query = { ...sign, includeHidden: true };
    if (await retry(page, deadline, "the page", async () => (await locate(page, query, deadline)).elements.length > 0))
      return true;
  }
  return false;
}

/**
 * Runs `look`, and warns of a tag in `targets` that is not standard and that the page had neither before nor after.
 * A spinner that is waited away is there only before.
 */
export async function warningOfUnknownTags<T>(targets: Query[], context: Looking, look: () => Promise<T>): Promise<T> {
  const missing = [];
  for (const each of targets.flatMap(unknownTagWarnings))
    if (!(await pageHasAny(each.signs, context))) missing.push(each);
  const result = await look();
  for (const { signs, warning } of missing) {
    if (!context.deadline.isUp && (await pageHasAny(signs, context))) continue;
    context.warn(warning);
    break;
  }
  return result;
}

export async function hasLoadedNothing(context: Looking): Promise<boolean> {
  const page = await context.page();
  if (page.url !== "about:blank") return false;
  // A script may have written into the blank page.
  const html = await retry(page, context.deadline, "the page", async () => {
    const read = await page.main.call("html");
    return isNotReady(read) ? new Unmet(() => page.notAnswering()) : read;
  });
  return html === EMPTY_DOCUMENT;
}

/** Asked once the check has held, because a popup may be blank at first and the check may be waiting for it to load. */
async function refuseBlankTab(verb: Verb, context: StepContext): Promise<void> {
  // Requests are those of all tabs.
  if (verb.effect === "network" && (await context.browser()).requests.entries.length > 0) return;
  if (!(await hasLoadedNothing(context))) return;
  throw new SnaprefError("usage", `this tab has loaded nothing, so ${verb.name} could not fail`, {
    hint: 'put a step such as "navigate: /" before it; a user named by `as` has a tab of their own',
  });
}

/** Runs a step's verb. A check for absence counts only if the page could have made it fail. */
export async function runChecked(
  { verb, fields, step }: ReadyStep,
  matchers: Record<string, unknown> | undefined,
  context: StepContext,
): Promise<unknown> {
  for (const warning of conditionWarnings(step.when)) context.warn(warning);
  const run = async (): Promise<unknown> => verb.run(fields as never, context);
  if (!checksAbsence(verb, fields, matchers)) return run();
  return warningOfUnknownTags(targetsOf(verb, fields), context, async () => {
    const value = await run();
    await refuseBlankTab(verb, context);
    return value;
  });
}
