import type { VNode } from "preact";
import type { Meant } from "../../../base/index.ts";
import type { StepResult } from "../../../dsl/index.ts";
import { lastFailedAttempt } from "../../../reporters/html/page/index.ts";
import type { Details, Mendable } from "../../protocol.ts";
import { Action } from "../shell/action.tsx";
import { acceptBaseline, retarget } from "../state/actions.ts";

export interface Failure {
  step: StepResult;
  mendable?: Mendable;
  /** The repair that can be accepted. */
  meant?: Meant;
}

/** A pause is at the last step that failed, since earlier ones may have gone on after their errors. */
export function failureIn({ result, mendable: all, pause }: Details): Failure | undefined {
  const failed = (result && lastFailedAttempt(result))?.steps.filter(({ ok }) => !ok) ?? [];
  const step = pause ? failed.at(-1) : failed[0];
  const mendable = all.find((candidate) => candidate.step === step?.index);
  return step && { step, mendable, meant: mendable?.target === undefined ? undefined : step.error?.meant };
}

/** What one click can mend. */
export function Mends({
  id,
  failure: {
    step: { index: step },
    mendable,
    meant,
  },
  then,
}: {
  id: string;
  failure: Failure;
  then: "resume" | "run";
}): VNode | null {
  if (meant) {
    return (
      <div class={`callout mend ${meant.doubt ? "flaky" : "project"}`} role="group" aria-label="Repair">
        <div class="grows">
          <p>
            Step {step + 1} {meant.doubt ? "may mean" : "probably means"} <code>{meant.target}</code>
          </p>
          <p class="soft">{meant.why}</p>
          {meant.doubt && <p class="doubt">Look first: {meant.doubt}</p>}
        </div>
        <Action
          look={meant.doubt ? "" : "primary"}
          icon="check"
          onClick={() => retarget({ id, step, target: meant.target }, then)}
        >
          Accept and {then}
        </Action>
      </div>
    );
  }
  if (mendable?.baseline === undefined) return null;
  return (
    <div class="callout mend project" role="group" aria-label="Baseline">
      <div class="grows">
        <p>If this is how it should be now, make it the baseline.</p>
        <p class="soft">{mendable.baseline}</p>
      </div>
      <Action look="primary" icon="check" onClick={() => acceptBaseline({ id, step }, then)}>
        Accept and {then}
      </Action>
    </div>
  );
}
