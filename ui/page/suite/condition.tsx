import type { VNode } from "preact";
import { Icon, Mark, type Verdict, VERDICTS, wordsFor } from "../../../reporters/html/page/index.ts";
import type { ListedTest, Standing } from "../../protocol.ts";
import type { Standings } from "../state/server.ts";

/** What a test is doing, or else how it last went. */
export type Condition = NonNullable<Standing["doing"]> | Verdict | "not_run";

/** A group of tests shows the first of these that any of them is in. */
const BY_WEIGHT: Condition[] = ["recording", "paused", "running", "queued", ...VERDICTS, "not_run"];

/** How it last went, whatever it is doing now. */
export function outcomeOf(test: ListedTest, standings: Standings): Verdict | "not_run" {
  const { status, quarantined } = standings.get(test.id) ?? {};
  if (test.errors?.length) return "invalid";
  if (test.skip !== undefined) return "skipped";
  return status === "failed" && quarantined ? "quarantined" : (status ?? "not_run");
}

export function conditionOf(tests: ListedTest[], standings: Standings): Condition {
  const found = new Set(tests.map((test) => standings.get(test.id)?.doing ?? outcomeOf(test, standings)));
  if (found.has("not_run")) found.delete("skipped");
  return BY_WEIGHT.find((condition) => found.has(condition)) ?? "not_run";
}

export const hasFailed = (test: ListedTest, standings: Standings): boolean =>
  ["failed", "invalid"].includes(outcomeOf(test, standings));

function wordsOf(condition: Condition): string {
  return isOutcome(condition) ? wordsFor(condition) : condition;
}

function isOutcome(condition: Condition): condition is Verdict | "not_run" {
  return BY_WEIGHT.indexOf(condition) > BY_WEIGHT.indexOf("queued");
}

export function ConditionMark({ of }: { of: Condition }): VNode {
  if (isOutcome(of) && of !== "not_run") return <Mark kind={of} />;
  return (
    <span class={`mark ${of === "running" ? "spinner" : of}`} role="img" aria-label={wordsOf(of)}>
      {of === "paused" && <Icon name="pause" />}
    </span>
  );
}
