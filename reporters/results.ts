// Questions that every reporter asks of a result. No I/O: the HTML report's page uses them too.
import { type ErrorData, formatDuration } from "../base/index.ts";
import type { RequestEntry } from "../browser/index.ts";
import type { Attachment, AttemptResult, StepResult } from "../dsl/index.ts";
import type { Counts, KnownTest, RunOutcome, TestInfo, TestResult, TestStatus } from "./events.ts";

/** A test's status, with a failure in quarantine told apart. */
export type Verdict = TestStatus | "quarantined";

/** Worst first. */
export const VERDICTS: readonly Verdict[] = [
  "failed",
  "invalid",
  "flaky",
  "resumed",
  "quarantined",
  "passed",
  "skipped",
];

export function verdictOf(test: TestResult): Verdict {
  return test.status === "failed" && test.quarantine ? "quarantined" : test.status;
}

/** The counts that are not zero, worst first, each with its words: `2 failed`. */
export function countsInWords(counts: Counts): { kind: keyof Counts; words: string }[] {
  return [...VERDICTS, "not_run" as const]
    .filter((kind) => counts[kind])
    .map((kind) => ({ kind, words: `${counts[kind]} ${wordsFor(kind)}` }));
}

export function wordsFor(kind: keyof Counts): string {
  return kind === "resumed" ? "passed after resume" : kind.replace("_", " ");
}

export function countIn(counts: Counts, test: TestResult): void {
  counts[verdictOf(test)] = (counts[verdictOf(test)] ?? 0) + 1;
}

export function titleOf(test: Pick<TestInfo, "name" | "project" | "repeat">): string {
  const name = test.project === undefined ? test.name : `[${test.project}] ${test.name}`;
  return test.repeat === undefined ? name : `${name} (repeat ${test.repeat})`;
}

export function lastFailedAttempt(test: KnownTest): AttemptResult | undefined {
  return test.attempts.findLast((attempt) => !attempt.ok);
}

/** The errors of an attempt in order. One with no position of its own is at its step. */
export function errorsIn(attempt: AttemptResult | undefined): ErrorData[] {
  return (attempt?.steps ?? []).flatMap(({ error, position }) =>
    error ? [{ ...error, position: error.position ?? position }] : [],
  );
}

/** The first line of what an error says, with `…` if it goes on. */
export function headlineOf({ message, candidates = [] }: ErrorData): string {
  const [first = "", ...more] = message.split("\n", 2);
  return more.length + candidates.length > 0 ? `${first} …` : first;
}

/** Why a test is invalid, or why it last failed. */
export function errorsOf(test: KnownTest): ErrorData[] {
  return test.errors?.length ? test.errors : errorsIn(lastFailedAttempt(test));
}

/** Every file that an attempt refers to, its failure's screenshot first. */
export function filesOf(attempt: AttemptResult): { role: Attachment["role"] | "screenshot"; path: string }[] {
  const screenshot = (path: string | undefined): { role: "screenshot"; path: string }[] =>
    path === undefined ? [] : [{ role: "screenshot", path }];
  return [
    ...screenshot(attempt.failure_screenshot),
    ...attempt.steps.flatMap((step) => [...screenshot(step.screenshot?.path), ...(step.attachments ?? [])]),
    ...(attempt.attachments ?? []),
  ];
}

/** A warning for each path at which several tests saved a screenshot, as all but one then point at another's picture. */
export function overwrittenScreenshots(tests: readonly TestResult[]): string[] {
  const writers = new Map<string, Set<string>>();
  for (const { id, attempts } of tests) {
    for (const { screenshot } of attempts.flatMap(({ steps }) => steps)) {
      if (screenshot) writers.set(screenshot.path, (writers.get(screenshot.path) ?? new Set<string>()).add(id));
    }
  }
  return [...writers]
    .filter(([, ids]) => ids.size > 1)
    .map(
      ([file]) => `several tests saved a screenshot as ${file}, so only one is kept: give each its own path, or none`,
    );
}

/** How a request ended: `404`, the network error, or `pending`. */
export function outcomeOf(request: RequestEntry): string {
  return `${request.failure ?? request.status ?? "pending"}${request.mocked ? " (mocked)" : ""}`;
}

/** In milliseconds: until its last byte if a trace knows that, and otherwise until the answer began. */
export function timeTakenBy({
  duration_ms,
  time,
  end,
}: RequestEntry & { time?: number; end?: number }): number | undefined {
  return time !== undefined && end !== undefined ? end - time : duration_ms;
}

/** Tests that went wrong, worst first. The repeats of a test that failed the same way share one entry. */
export function problemsIn(tests: readonly TestResult[]): { test: TestResult; times: number }[] {
  const problems = new Map<string, { test: TestResult; times: number }>();
  for (const test of tests) {
    const [error] = errorsOf(test);
    if (!error) continue;
    const key = JSON.stringify([test.id, test.status, error.class, error.position?.line, error.message, error.actual]);
    const known = problems.get(key);
    if (known) known.times += 1;
    else problems.set(key, { test, times: 1 });
  }
  const rank = ({ test }: { test: TestResult }): number => VERDICTS.indexOf(verdictOf(test));
  return [...problems.values()].sort((a, b) => rank(a) - rank(b));
}

/** Whether a test fails the run because of the machine, as when a step found no ffmpeg. */
export function blamesMachine(test: TestResult): boolean {
  return verdictOf(test) === "failed" && errorsOf(test).some(({ environment }) => environment);
}

/** `text` with each URL of the site that `pageUrl` is on given by its path. */
export function withPaths(text: string, pageUrl = ""): string {
  const site = /^https?:\/\/[^/]+\//.exec(pageUrl)?.[0];
  return site ? text.replaceAll(site, "/") : text;
}

/** `waited 412ms for POST /orders`. */
export function waitInWords(
  { duration_ms, for: work, gave_up_on: left }: NonNullable<StepResult["waited"]>,
  pageUrl = "",
): string {
  return `waited ${formatDuration(duration_ms)} for ${withPaths((left ?? work).join(", "), pageUrl)}${left ? ", then went on without it" : ""}`;
}

/** A retry never runs under `--fast`. If only a later retry passed, the test fails without it too. */
export function passedOnlyWithoutFast(attempts: AttemptResult[]): boolean {
  const [first, second] = attempts;
  return first?.fast !== undefined && second?.ok === true && !second.resumed;
}

/** The browsers of a run, as in `headless-shell 150.0.1 and firefox 153.0`. Empty if it needed none. */
export function runtimesInWords({ runtime, other_runtimes = [] }: RunOutcome): string {
  return [...(runtime ? [runtime] : []), ...other_runtimes]
    .map(({ name, version }) => `${name} ${version}`)
    .join(" and ");
}

export function withEachRuntimeOnce(
  used: NonNullable<RunOutcome["runtime"]>[],
): Pick<RunOutcome, "runtime" | "other_runtimes"> {
  const [runtime, ...others] = used.filter(({ name }, at) => used.findIndex((other) => other.name === name) === at);
  return { runtime, other_runtimes: others.length > 0 ? others : undefined };
}
