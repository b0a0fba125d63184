import type { ErrorData, SourcePosition, Warning } from "../../base/index.ts";
import type { BrowserName, Emulation, HttpSettings } from "../../browser/index.ts";
import type { Call } from "../engine/call.ts";
import type { ScreenshotMode } from "../results/result.ts";

/** A step in one normal form, validated as far as its variables allow. Plain data. */
export interface Step {
  verb: string;
  fields: Record<string, unknown>;
  matchers?: Record<string, unknown>;
  label?: string;
  timeout?: string | number;
  on_error?: "continue" | "stop";
  capture?: string;
  pick?: string;
  when?: Record<string, unknown>;
  as?: string;
  wait_for_work?: boolean | string;
  position?: SourcePosition;
  /** A short form such as `viewport: ${size}`, which can be read into fields only once its variables are known. */
  short?: string;
  /** What the step groups, or what it includes when its path was known at load. */
  fragment?: Fragment;
  /** In place of steps to group: the function of a script or a program, which runs them on the call that it is given. */
  body?: (call: Call) => Promise<unknown>;
}

/** Steps to run when something is in an action's way. */
export interface Overlay {
  /** A target, as written. */
  when: unknown;
  steps: Step[];
  /** The playbook or config that holds it. */
  file: string | undefined;
  position?: SourcePosition;
}

/** A file of steps for `include`. Its `vars` are defaults. */
export interface Fragment {
  vars: Record<string, unknown>;
  secrets: string[];
  steps: Step[];
}

/** One test, ready to run. Plain data, so that it can be sent to a worker. A file gives one for each of its `tests` and `each` rows. */
export interface Playbook {
  /** Absolute. */
  file: string;
  source: "yaml" | "json" | "star";
  name: string;
  /** `sha256:` and hex; the same whatever the variables. */
  hash: string;
  description?: string;
  tags: string[];
  /** The reason, when it is skipped. */
  skip?: string;
  /** In any other it is skipped. */
  browsers?: BrowserName[];
  retries?: number;
  timeoutMs?: number;
  session?: string;
  login?: string;
  /** The login that each of these `as` names starts from. */
  users?: Record<string, string>;
  /** Tests that share one of these never run at the same time. */
  locks?: string[];
  overlays?: Overlay[];
  /** Which of its file's `tests` it is. `key` comes from its name, and the lines are those that it is written on. */
  entry?: { key: string; line: number; lastLine: number };
  emulate?: Emulation;
  /** It may hold `${…}`. */
  http?: HttpSettings;
  pageErrors?: "warn" | "fail" | "ignore";
  waitForWork?: boolean;
  screenshotMode?: ScreenshotMode;
  vars: Record<string, unknown>;
  secrets: string[];
  /** The `each` row, counted from 0, and its values. */
  row?: { index: number; values: Record<string, unknown> };
  steps: Step[];
  teardown: Step[];
  /** For Starlark, in place of steps: the source of the script and of each module it loads, by absolute path. */
  modules?: Record<string, string>;
  /** What loading found that is probably a slip. */
  warnings?: Warning[];
  /** Names in `secrets` that the playbook does not set, each with the warning to give if a run does not either. */
  unsetSecrets?: { name: string; warning: Warning }[];
}

export interface LoadedFile {
  /** Empty when there are errors. */
  playbooks: Playbook[];
  errors: ErrorData[];
  /** Every file that was or would be read: fragments, modules, data tables, uploads. For watch mode. */
  dependencies: string[];
}

/** The steps, each followed by those that it includes. */
export function allSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => [step, ...allSteps(step.fragment?.steps ?? [])]);
}

/** Every step that the playbook may run, as far as is known at load. */
export function stepsOf({ steps, teardown, overlays = [] }: Playbook): Step[] {
  return allSteps([...steps, ...teardown, ...overlays.flatMap((overlay) => overlay.steps)]);
}
