// script-run-v2. Its readers reject any other field, so each one is listed here and nothing is spread in.
import { describeError, type ErrorClass, shownPath, VERSION } from "../../base/index.ts";
import type { Playbook } from "../playbook/playbook.ts";
import type { AttemptResult, ScreenshotMode, StepResult } from "./result.ts";

export interface ReceiptStep extends Pick<
  StepResult,
  "index" | "verb" | "ok" | "duration_ms" | "label" | "skipped" | "captured" | "assert"
> {
  schema_version: 2;
  build_version: string;
  screenshot?: string;
  screenshot_mode?: ScreenshotMode;
  screenshot_width_px?: number;
  screenshot_height_px?: number;
  error?: string;
  error_class?: ErrorClass;
}

export interface Receipt extends Pick<
  AttemptResult,
  "run_id" | "session" | "started_at" | "ended_at" | "ok" | "outputs" | "vars"
> {
  schema_version: 2;
  build_version: string;
  plan: string;
  plan_hash: string;
  source: Playbook["source"] | "sdk";
  steps: ReceiptStep[];
}

export interface PlaybookInfo {
  name: string;
  hash: string;
  source: Receipt["source"];
}

const VERSIONS = { schema_version: 2, build_version: VERSION } as const;

export function toReceipt(playbook: PlaybookInfo, attempt: AttemptResult): Receipt {
  const { run_id, session, started_at, ended_at, ok, outputs, vars } = attempt;
  const plan = { plan: playbook.name, plan_hash: playbook.hash, source: playbook.source };
  return {
    ...VERSIONS,
    run_id,
    ...plan,
    session,
    started_at,
    ended_at,
    ok,
    steps: attempt.steps.map(toReceiptStep),
    outputs,
    vars,
  };
}

export function toReceiptStep(step: StepResult): ReceiptStep {
  const { index, verb, label, ok, skipped, captured, assert, screenshot, error } = step;
  return {
    ...VERSIONS,
    index,
    verb,
    label,
    ok,
    skipped,
    duration_ms: Math.max(0, Math.round(step.duration_ms)),
    captured,
    assert,
    screenshot: screenshot?.path,
    screenshot_mode: screenshot?.mode,
    screenshot_width_px: screenshot?.width,
    screenshot_height_px: screenshot?.height,
    error: error && [describeError(error), ...placesOf(error)].join("\n"),
    error_class: error?.class,
  };
}

/** A receipt has no field for where a step failed, so its error text ends with that. */
function placesOf({ position, trace = [] }: NonNullable<StepResult["error"]>): string[] {
  return [...(position ? [position] : []), ...trace].map(
    ({ file, line, column }, index) =>
      `${index === 0 ? "at" : "from"} ${shownPath(process.cwd(), file)}:${line}:${column}`,
  );
}
