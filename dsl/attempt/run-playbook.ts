import type { CallOptions } from "../engine/call.ts";
import type { Session } from "../engine/session.ts";
import type { Playbook } from "../playbook/playbook.ts";
import type { AttemptResult } from "../results/result.ts";
import { Attempt } from "./attempt.ts";
import type { Pausing } from "./paused-test.ts";
import type { Program } from "./program.ts";

export interface PlaybookParts {
  /** Runs in place of the playbook's steps. */
  code?: Program;
  pausing?: Pausing;
}

/** Runs a playbook, with variables of its own, on a session that stays open. Every failure is in the result. */
export async function runPlaybook(
  playbook: Playbook,
  session: Session,
  options: CallOptions,
  { code, pausing }: PlaybookParts = {},
): Promise<AttemptResult> {
  const attempt = await Attempt.of(playbook, session, options);
  if (await attempt.setUp(code)) {
    if (pausing) await (await import("./paused-test.ts")).runWithPauses(attempt, pausing);
    else await attempt.runSteps();
    await attempt.tearDown();
  }
  await attempt.finish();
  return attempt.result();
}
