import { randomUUID } from "node:crypto";
import type { AttemptResult, StepResult } from "../../dsl/index.ts";
import { redactorFor } from "../../project/index.ts";
import type { Job } from "./protocol.ts";
import type { LostJob } from "./thread.ts";

/** The record of an attempt whose thread died: the steps that it finished, then a failed one that says why it ended. */
export function lostAttempt({ playbook, setup }: Job, { lost, beganAt, steps }: LostJob): AttemptResult {
  const endedAt = new Date();
  const startedAt = beganAt ?? endedAt;
  const duration = Math.max(0, endedAt.getTime() - startedAt.getTime());
  const unexplained = Math.max(0, duration - steps.reduce((sum, step) => sum + step.duration_ms, 0));
  const redactor = redactorFor(
    [setup.vars, setup.setupVars, playbook.vars, playbook.row?.values, setup.givenVars],
    [...(setup.secrets ?? []), ...playbook.secrets],
  );
  const last: StepResult = {
    index: steps.length,
    verb: "playbook",
    title: "playbook",
    ok: false,
    started_at: new Date(endedAt.getTime() - unexplained).toISOString(),
    duration_ms: unexplained,
    error: { ...lost.toData(), message: redactor.text(lost.message) },
  };
  return {
    run_id: randomUUID(),
    session: playbook.session ?? "run",
    ok: false,
    started_at: startedAt.toISOString(),
    ended_at: endedAt.toISOString(),
    duration_ms: duration,
    steps: [...steps, last],
    warnings: [],
  };
}
