// What `snapref fix` found, as plain data.
import type { ErrorData } from "../../base/index.ts";
import type { FileChange } from "./editing/file-change.ts";

export interface Repair {
  /** Absolute: a playbook, a fragment, or for a named target the config. */
  file: string;
  line: number;
  from: string;
  to: string;
  why: string;
}

export interface RemainingFailure {
  /** The test's id. */
  test: string;
  name: string;
  why: string;
  /** How its replay failed, if it did. */
  error?: ErrorData;
  /** The repairs that its replay tried. One with an `obstacle` has to be made by hand. */
  tried: (Repair & { obstacle?: string })[];
}

/** Masked, apart from `changes`, which is for `applyRepairs` and not to be shown. */
export interface FixResult {
  /** No failure remains in the files as they are now. */
  ok: boolean;
  applied: boolean;
  /** Paths are shown from here. */
  root: string;
  /** Each with the ids of the tests that pass with it. */
  repairs: (Repair & { tests: string[] })[];
  /** Unified, of the changed lines alone. */
  diff: string;
  /** The ids of the tests that passed their replay with no repair. */
  passed: string[];
  remaining: RemainingFailure[];
  /** Errors that belong to no test, such as a setup that fails. */
  errors: ErrorData[];
  warnings: string[];
  changes: FileChange[];
}
