// What there is to look at for a step.
import type { Attachment, AttemptResult, StepResult } from "../../../../dsl/index.ts";
import { filesOf } from "../../../results.ts";

export type View = { name: string } & (
  { kind: "page"; side: "before" | "after" } | { kind: "picture" | "video"; path: string; caption: string }
);

const COMPARED: Partial<Record<Attachment["role"], string>> = {
  expected: "Expected",
  actual: "Actual",
  diff: "Difference",
};

const isPicture = (path: string): boolean => /\.(png|jpe?g)$/i.test(path);
const picture = (name: string, path: string | undefined, caption: string): View[] =>
  path !== undefined && isPicture(path) ? [{ name, kind: "picture", path, caption }] : [];
const fileOf = (step: StepResult | undefined, role: string): string | undefined =>
  step?.attachments?.find((file) => file.role === role)?.path;

/** The first release's traces are a picture after each step. */
function pageViews({ trace, steps }: AttemptResult, step: StepResult): View[] {
  if (trace === undefined) {
    return [
      ...picture("Before", fileOf(steps[steps.indexOf(step) - 1], "trace"), "The page before the step"),
      ...picture("After", fileOf(step, "trace"), "The page after the step"),
    ];
  }
  return [
    { name: "Before", kind: "page", side: "before" },
    { name: "After", kind: "page", side: "after" },
  ];
}

export function viewsOf(attempt: AttemptResult, step: StepResult): View[] {
  const pages = pageViews(attempt, step);
  const failed = attempt.steps.find(({ ok }) => !ok);
  const failure = step === failed || pages.length === 0 ? attempt.failure_screenshot : undefined;
  const videos = filesOf(attempt).filter(({ role }) => role === "video");
  return [
    ...pages,
    ...Object.entries(COMPARED).flatMap(([role, name]) => picture(name, fileOf(step, role), fileOf(step, role) ?? "")),
    ...picture("Screenshot", step.screenshot?.path, step.screenshot?.path ?? ""),
    ...picture("Failure", failure, `The page when step ${(failed?.index ?? 0) + 1} failed`),
    ...videos.map(({ path }, index): View => ({
      name: index > 0 ? `Video ${index + 1}` : "Video",
      kind: "video",
      path,
      caption: path,
    })),
  ];
}

export function viewNamed(views: View[], wanted: string | undefined): View | undefined {
  const named = (name: string | undefined): View | undefined => views.find((view) => view.name === name);
  return named(wanted) ?? named("After") ?? named("Difference") ?? views[0];
}

export function hasViews(attempt: AttemptResult): boolean {
  return (
    attempt.trace !== undefined ||
    filesOf(attempt).some(({ role, path }) => role === "video" || (role !== "download" && isPicture(path)))
  );
}
