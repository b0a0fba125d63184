import type { ComponentChildren, VNode } from "preact";
import { count, formatDuration } from "../../../../base/index.ts";
import type { Counts, TestResult } from "../../../events.ts";
import { passedOnlyWithoutFast, verdictOf, wordsFor } from "../../../results.ts";
import { warningsOfTest } from "../../../warnings.ts";
import { Icon, type IconName } from "./icon.tsx";

const MARKS: Record<keyof Counts, IconName> = {
  passed: "check",
  failed: "cross",
  invalid: "bang",
  flaky: "wave",
  resumed: "wave",
  quarantined: "pause",
  skipped: "dash",
  not_run: "dash",
};

export function Mark({ kind }: { kind: keyof Counts }): VNode {
  return (
    <span class={`mark ${kind}`} role="img" aria-label={wordsFor(kind)}>
      <Icon name={MARKS[kind]} />
    </span>
  );
}

export function Badge({ tone = "plain", children }: { tone?: string; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Time({ ms }: { ms: number }): VNode {
  return <span class="time">{formatDuration(Math.round(ms))}</span>;
}

export function TestBadges({ test }: { test: TestResult }): VNode {
  const verdict = verdictOf(test);
  const warnings = warningsOfTest(test).length;
  return (
    <span class="badges">
      {verdict !== "passed" && verdict !== "failed" && <Badge tone={verdict}>{wordsFor(verdict)}</Badge>}
      {passedOnlyWithoutFast(test.attempts) && <Badge tone="flaky">only without --fast</Badge>}
      {warnings > 0 && <Badge tone="flaky">{count(warnings, "warning")}</Badge>}
      {test.project !== undefined && <Badge tone="project">{test.project}</Badge>}
      {test.tags.map((tag) => (
        <Badge>@{tag}</Badge>
      ))}
    </span>
  );
}
