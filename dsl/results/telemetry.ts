import type { TelemetryEvent } from "../../base/index.ts";
import type { AttemptResult } from "./result.ts";

/** One attempt's telemetry lines. Fields, values and messages stay out, since they can hold typed text. */
export function attemptEvents(plan: string, attempt: AttemptResult): TelemetryEvent[] {
  const { run_id, session, steps } = attempt;
  const stepEvents = steps.map(({ index, verb, ok, skipped, duration_ms, error }): TelemetryEvent => ({
    kind: "browser.step",
    session,
    status: { run_id, index, verb, ok, skipped, duration_ms },
    error_class: error?.class,
  }));
  const scriptEvent: TelemetryEvent = {
    kind: "browser.script",
    session,
    status: { run_id, ok: attempt.ok, steps: steps.length, duration_ms: attempt.duration_ms },
    target: { plan, url: attempt.evidence?.url },
    error_class: steps.find((step) => step.error)?.error?.class,
  };
  return [...stepEvents, scriptEvent];
}
