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
    const { target, why, doubt } = meant;
    return (
      <div class={`callout mend ${doubt ? "flaky" : "project"}`} role="group" aria-label="Repair">
        <p>
          Step {step + 1} {doubt ? "may mean" : "probably means"} <code>{target}</code>
        </p>
        <Action look={doubt ? "" : "primary"} icon="check" onClick={() => retarget({ id, step, target }, then)}>
          Accept and {then}
        </Action>
        <div class="why">
          {doubt && <p class="doubt">Look before you accept: {doubt}</p>}
          <p class="soft">Why: {why}</p>
        </div>
      </div>
    );
  }
  if (mendable?.baseline === undefined) return null;
  return (
    <div class="callout mend project" role="group" aria-label="Baseline">
      <p>If the change is intended, make it the new baseline.</p>
      <Action look="primary" icon="check" onClick={() => acceptBaseline({ id, step }, then)}>
        Accept and {then}
      </Action>
      <p class="why soft">It replaces {mendable.baseline}</p>
    </div>
  );
}
