// What a run tells its reporters, and the shape of report.json (schemas/report.schema.json). Plain data, already masked.
import type { ErrorData, Warning } from "../base/index.ts";
import type { AttemptResult, StepResult } from "../dsl/index.ts";

export const REPORT_FORMAT = "snapref.report";
export const REPORT_VERSION = 1;

/** The first three are always on. */
export const REPORTER_NAMES = ["terminal", "receipt", "json", "junit", "html", "github"] as const;
export type ReporterName = (typeof REPORTER_NAMES)[number];

const TEST_STATUSES = ["passed", "failed", "flaky", "resumed", "skipped", "invalid"] as const;
/** `flaky` passed on a retry, and `resumed` after a pause. `invalid` is a file that could not be loaded. */
export type TestStatus = (typeof TEST_STATUSES)[number];

export interface TestInfo {
  /** From `testId`: the same in every run, on every machine and for every repeat. */
  id: string;
  name: string;
  /** Relative to the run's `root`, with forward slashes. */
  file: string;
  /** Which of its file's `tests` it is: a key made from its name, and the line that it starts on. */
  entry?: string;
  line?: number;
  /** The config's project that it ran under. */
  project?: string;
  /** Absent for Chromium. */
  browser?: "firefox";
  /** The `each` row, counted from 0. */
  row?: number;
  /** Which run of `--repeat` this is, counted from 1. Absent when the test runs once. */
  repeat?: number;
  tags: string[];
  description?: string;
  /** The playbook's format and hash. Absent when its file is invalid. */
  source?: "yaml" | "json" | "star";
  hash?: string;
}

export interface TestResult extends TestInfo {
  status: TestStatus;
  /** Why it was skipped. */
  skip?: string;
  /** Set while the test is in quarantine: its failure is shown, but does not fail the run. */
  quarantine?: { reason: string; until: string };
  /** Why it is invalid. */
  errors?: ErrorData[];
  /** For a skipped test, the warnings from loading its playbook. Those of any other test are in its attempts. */
  playbook_warnings?: Warning[];
  /** Oldest first. Empty when it is skipped or invalid. */
  attempts: AttemptResult[];
  /** Of all its attempts. */
  duration_ms: number;
  /** The `snapref run …` command that runs this test again. */
  rerun: string;
  /** Its receipt, relative to the output folder. The reporters write it and set this, unless it is set already. */
  receipt?: string;
  /** Set by the reporters when texts or lists were cut to keep the report small. This does not affect the receipt. */
  truncated?: boolean;
}

/** A test that may not have been run yet, and so may have no status and no attempt. */
export type KnownTest = TestInfo & Pick<TestResult, "attempts" | "errors" | "quarantine" | "playbook_warnings">;

export interface RunInfo {
  /** The absolute folder that the run was started in. */
  root: string;
  started_at: string;
  /** How many results to expect, skipped and invalid ones included. */
  planned: number;
  /** How many tests may run at once. If that adapts, it is a first guess, and the report has the most that did. */
  workers: number;
  workers_adapt?: boolean;
  base_url?: string;
  /** `index` counts from 1. `split` is a hash of which shard has which test, and so the same on every shard. */
  shard?: { index: number; total: number; split?: string };
}

/** What only the runner knows when the last test has ended. */
export interface RunOutcome {
  /** Whether the run exits with 0. */
  ok: boolean;
  interrupted: boolean;
  /** Replaces the run's. */
  workers?: number;
  /** The browser. Absent when none was needed. */
  runtime?: { name: string; version: string };
  /** The other browsers, when projects have used several. */
  other_runtimes?: { name: string; version: string }[];
  /** The tests that `--bail`, an interrupt or an error left out. Older reports only count them. */
  not_run?: TestInfo[];
  /** Errors outside any test, such as an app that did not start. */
  errors: ErrorData[];
  /** About the run as a whole. Each test has its own. */
  warnings: string[];
  /** What is worth knowing and is no fault, such as that the server was already up. */
  notices?: string[];
  /** Any warning makes the run fail. */
  fail_on_warning?: boolean;
  /** Defaults to now. */
  ended_at?: string;
}

/** A failure in quarantine counts as `quarantined`, not as `failed`. `not_run` were cut off by `--bail` or Ctrl-C. */
export type Counts = Record<Exclude<TestStatus, "resumed"> | "quarantined" | "not_run", number> & { resumed?: number };

/** The content of report.json. */
export interface Report extends RunInfo, Omit<RunOutcome, "workers"> {
  format: typeof REPORT_FORMAT;
  version: typeof REPORT_VERSION;
  build_version: string;
  ended_at: string;
  duration_ms: number;
  counts: Counts;
  /** Ordered by file, line, row, project and repeat. */
  tests: TestResult[];
}

/**
 * A step that has just ended. It is masked by the secrets known so far. What it captured and compared is left out,
 * because a later step may show that to be secret; the test's result has it.
 */
export interface StepEvent extends Omit<StepResult, "captured" | "assert" | "also_matched"> {
  /** Which try of the test this is, counted from 1. */
  attempt: number;
}

/** A test that waits with its browser open. */
export interface PauseEvent {
  /** The named session that holds it. */
  session: string;
  /** As it would be reported if it ended now. */
  test: TestResult;
  /** `--pause-at` stopped it, and not a failure. */
  at_line: boolean;
}

/** Every hook is optional. Calls never overlap: a returned promise is awaited before the next one. */
export interface Reporter {
  /** `output` is the absolute output folder, to which the paths in results are relative. */
  onRunStart?(run: RunInfo & { output: string }): void | Promise<void>;
  /** Once per test, however many attempts it takes. Not called for skipped and invalid tests. */
  onTestStart?(test: TestInfo): void | Promise<void>;
  /** As each step ends, inner steps too. */
  onStepEnd?(step: StepEvent, test: TestInfo): void | Promise<void>;
  onTestPause?(pause: PauseEvent): void | Promise<void>;
  onTestEnd?(test: TestResult): void | Promise<void>;
  onRunEnd?(report: Report): void | Promise<void>;
}

/**
 * `playbooks/cart.yaml`, followed by `::adds-an-item` for one of its `tests`, `#2` for the `each` row at index 2, and
 * `@phone` for a project.
 */
export function testId({ file, entry, row, project }: Pick<TestInfo, "file" | "entry" | "row" | "project">): string {
  const part = (mark: string, value: string | number | undefined): string => (value === undefined ? "" : mark + value);
  return file + part("::", entry) + part("#", row) + part("@", project);
}
