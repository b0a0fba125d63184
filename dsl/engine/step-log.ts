import type { Step } from "../playbook/playbook.ts";
import { type Masking, maskStep } from "../results/masking.ts";
import type { Attachment, StepResult } from "../results/result.ts";
import { withoutUnset } from "../../base/plain-data.ts";
import type { Call } from "./call.ts";

export type OpenRecord = Omit<StepResult, "index" | "ok" | "duration_ms">;

/** What is known about a step before it runs. */
export function openRecord({ verb, label, position }: Step, { teardown, inner }: Call): OpenRecord {
  return { verb, title: verb, ...withoutUnset({ label, position, teardown, inner }) };
}

/** The steps of one call, kept unmasked and uncut so that a secret learnt later is masked in all of them. */
export class StepLog {
  readonly masking: Masking;
  readonly #steps: StepResult[] = [];
  #ok = true;

  constructor(masking: Masking) {
    this.masking = masking;
  }

  get ok(): boolean {
    return this.#ok;
  }

  get length(): number {
    return this.#steps.length;
  }

  /** Returns the step as it may be shown now. */
  add(step: Omit<StepResult, "index">): StepResult {
    const shown = this.preview(step);
    this.#steps.push({ index: shown.index, ...step });
    this.#ok &&= step.ok;
    return shown;
  }

  /** As `add`, without recording the step. */
  preview(step: Omit<StepResult, "index">): StepResult {
    return maskStep({ index: this.#steps.length, ...step }, this.masking);
  }

  attach(index: number, attachment: Attachment): void {
    const step = this.#steps[index];
    if (step) step.attachments = [...(step.attachments ?? []), attachment];
  }

  results(): StepResult[] {
    return this.#steps.map((step) => maskStep(step, this.masking));
  }
}
