import type { AttemptResult, StepResult } from "../../dsl/results/result.ts";
import type { TestResult } from "../../reporters/events.ts";

export const step = (more: Partial<StepResult> = {}): StepResult => ({
  index: 0,
  verb: "click",
  title: "click a",
  ok: !more.error,
  duration_ms: 5,
  ...more,
});

export const attempt = (steps: StepResult[], more: Partial<AttemptResult> = {}): AttemptResult => ({
  run_id: "r",
  session: "s",
  ok: steps.every(({ ok }) => ok),
  started_at: "2030-01-01T00:00:00Z",
  ended_at: "2030-01-01T00:00:01Z",
  duration_ms: 1000,
  steps,
  warnings: [],
  ...more,
});

export const result = (attempts: AttemptResult[], more: Partial<TestResult> = {}): TestResult => ({
  id: "p/a.yaml",
  name: "a",
  file: "p/a.yaml",
  tags: [],
  status: attempts.at(-1)?.ok ? "passed" : "failed",
  attempts,
  duration_ms: 1000,
  rerun: "snapref run p/a.yaml",
  ...more,
});
