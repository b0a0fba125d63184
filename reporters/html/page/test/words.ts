import type { StepResult } from "../../../../dsl/index.ts";
import type { TestInfo, TestResult } from "../../../events.ts";
import { lastFailedAttempt, titleOf } from "../../../results.ts";

/** The page gives a test's project a badge of its own. */
export const nameOf = (test: TestResult): string => titleOf({ ...test, project: undefined });

/** `playbooks/cart.yaml`, with `:14` for one of its tests and `#2` for a row, as the search takes it. */
export function placeOfTest({ file, row, line }: TestInfo): string {
  return `${file}${line === undefined ? "" : `:${line}`}${row === undefined ? "" : `#${row}`}`;
}

/** Why a test is neither plainly passed nor plainly failed. */
export function standingOf(test: TestResult): string | undefined {
  const { quarantine, skip, status, attempts } = test;
  const step = lastFailedAttempt(test)?.steps.find(({ ok }) => !ok);
  const sentences = [
    status === "flaky" && step && `Failed at step ${step.index + 1}, then passed on attempt ${attempts.length}.`,
    status === "resumed" && "It passed only after a pause. Run it from its start to be sure of it.",
    quarantine && `In quarantine until ${quarantine.until}: ${quarantine.reason}`,
    skip && `Skipped: ${skip}`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

export function statusOf(step: StepResult): "skipped" | "passed" | "failed" {
  return step.skipped ? "skipped" : step.ok ? "passed" : "failed";
}
