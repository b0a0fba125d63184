import { type Warning, withoutUnset } from "../../base/index.ts";
import type { Step } from "../playbook/playbook.ts";
import { type Masking, maskStep, maskWarning } from "../results/masking.ts";
import type { Attachment, StepResult } from "../results/result.ts";
import type { Call } from "./call.ts";

const MOST_WARNINGS = 100;

export type OpenRecord = Omit<StepResult, "index" | "ok" | "duration_ms">;

/** What is known about a step before it runs. */
export function openRecord({ verb, label, position }: Step, { teardown, inner, retries }: Call): OpenRecord {
  return { verb, title: verb, ...withoutUnset({ label, position, teardown, inner, retries }) };
}

/** The steps of one call, kept unmasked and uncut so that a secret learnt later is masked in all of them. */
export class StepLog {
  readonly masking: Masking;
  readonly #steps: StepResult[] = [];
  readonly #warnings = new Map<string, Warning>();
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

  /** Drops the steps of a try that is about to be repeated, or a failure that a resumed test goes on from. */
  forgetFrom(index: number): void {
    this.#steps.length = index;
    this.#ok = this.#steps.every(({ ok }) => ok);
  }

  /** The step's file was edited after it ran. */
  move(index: number, position: Step["position"]): void {
    const step = this.#steps[index];
    if (step) step.position = position;
  }

  attach(index: number, attachment: Attachment): void {
    const step = this.#steps[index];
    if (step) step.attachments = [...(step.attachments ?? []), attachment];
  }

  /** Keeps a warning that belongs to a line of the playbook but to no step, once however often the line runs. */
  warn(warning: Warning): void {
    if (this.#warnings.size < MOST_WARNINGS) this.#warnings.set(JSON.stringify(warning), warning);
  }

  /** `earlier` are those that were found at load. */
  warnings(earlier: Warning[] = []): Warning[] {
    const all = new Map([...earlier.map((warning) => [JSON.stringify(warning), warning] as const), ...this.#warnings]);
    return [...all.values()].map((warning) => maskWarning(warning, this.masking.redactor));
  }

  results(): StepResult[] {
    return this.#steps.map((step) => maskStep(step, this.masking));
  }
}
