import { isVisible, type Query } from "../../browser/index.ts";
import { warningOfUnknownTags } from "../checks/absence-on-page.ts";
import { refuseWords } from "../checks/words-as-css.ts";
import { judge } from "../matchers/match.ts";
import { readMatchers } from "../matchers/read-matchers.ts";
import type { StepContext } from "../step/context.ts";
import type { TargetReading } from "../targets/parse-text.ts";
import { parseTarget } from "../targets/parse.ts";

/**
 * Checks a step's `when` once. The value comes first, so a step that it rules out opens no browser.
 * Its targets are added to `lookedFor`.
 */
export async function conditionHolds(
  when: Record<string, unknown>,
  reading: TargetReading,
  context: StepContext,
  awaitWork: () => Promise<void>,
  lookedFor: Query[],
): Promise<boolean> {
  const { visible, hidden, value, ...matchers } = when;
  if (value !== undefined) {
    const check = { matchers: readMatchers(matchers, reading.substitution), deadline: context.deadline };
    if ((await judge(reading.substitution.value(value), check, context.redactor)).error) return false;
  }
  const shows = async (query: Query): Promise<boolean> => {
    context.policy.checkTarget?.(query);
    refuseWords(query);
    lookedFor.push(query);
    return warningOfUnknownTags([query], context, async () => isVisible(await context.page(), query, context.deadline));
  };
  if ((visible ?? hidden) !== undefined) await awaitWork();
  if (visible !== undefined && !(await shows(parseTarget(visible, reading)))) return false;
  return hidden === undefined || !(await shows(parseTarget(hidden, reading)));
}
