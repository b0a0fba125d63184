// What running a playbook yields: plain data, already masked and bounded. Receipts and reports are made from it.
import type { ErrorData, SourcePosition, Warning } from "../../base/index.ts";
import type { ElementSummary, PageEvidence, Waited } from "../../browser/index.ts";

export type ScreenshotMode = "full-page" | "viewport";

/** A file that a step wrote. In results, `path` is relative to the output folder when inside it. */
export interface Attachment {
  role: "download" | "expected" | "actual" | "diff" | "trace" | "video";
  path: string;
}

/** What a verb adds to its step's record. Verbs give absolute paths. */
export interface StepNotes {
  element?: ElementSummary;
  screenshot?: { path: string; mode: ScreenshotMode; width: number; height: number };
  attachments?: Attachment[];
  /** The work of earlier steps that it waited for. That time is a part of its duration. */
  waited?: Waited;
  warnings?: string[];
  /** What is worth knowing and is no fault, such as why the step was skipped. */
  notices?: string[];
}

export interface RetryGroup {
  /** The index of the group's first step. */
  first: number;
  /** Which try this was, counted from 1. Earlier ones are not on record. */
  try: number;
}

export interface OverlayRound {
  when: string;
  steps: Pick<StepResult, "title" | "ok">[];
}

export interface StepResult extends StepNotes {
  index: number;
  verb: string;
  /** The step on one line, such as `click button "Save"`. */
  title: string;
  label?: string;
  ok: boolean;
  skipped?: boolean;
  teardown?: boolean;
  /** Only in a live event: a verb ran it as a part of itself, and `index` is that verb's step. */
  inner?: boolean;
  /** The `retry` groups that it ran in, outermost first. */
  retries?: RetryGroup[];
  /** The overlays that were in its way, each with the steps that dismissed it. */
  overlays?: OverlayRound[];
  /** An ISO 8601 time. The reports of the first release do not have it. */
  started_at?: string;
  duration_ms: number;
  position?: SourcePosition;
  captured?: Record<string, unknown>;
  assert?: { ok: boolean; mode: string; expected: string; actual: string };
  /** When the step has several matchers, those that held, apart from the one in `assert`. They saw the same value. */
  also_matched?: { mode: string; expected: string }[];
  error?: ErrorData;
}

/** One run of one test in one fresh session. */
export interface AttemptResult {
  run_id: string;
  session: string;
  ok: boolean;
  /** It was paused and went on, so it is no proof that its playbook passes from the start. */
  resumed?: boolean;
  /** Set when it ran under `--fast`. `reused`: an earlier test had its context. `not_kept`: why no later test gets it. */
  fast?: { reused: boolean; not_kept?: string };
  started_at: string;
  ended_at: string;
  duration_ms: number;
  /** A failure outside any step is a last failed step, so a failed attempt always has one. */
  steps: StepResult[];
  outputs?: Record<string, unknown>[];
  vars?: Record<string, string>;
  warnings: string[];
  /** Warnings about a line of the playbook that are no step's own, such as those found when it was loaded. */
  playbook_warnings?: Warning[];
  /** What a script printed. */
  notices?: string[];
  /** Absent when no browser was used. After a failure it is from that moment, before teardown. */
  evidence?: PageEvidence;
  /** The viewport at the first failure. */
  failure_screenshot?: string;
  /** The file that holds the attempt's `Trace`. */
  trace?: string;
  /** With a trace: the attribute that `testid` targets read, if the config names one. */
  test_id_attribute?: string;
  attachments?: Attachment[];
}

/** Sorts by time, and is safe as a file's name. */
export function newRunId(startedAt: Date): string {
  return `${startedAt.toISOString().replace(/[-:]|\.\d+/g, "")}-${crypto.randomUUID().slice(0, 8)}`;
}
