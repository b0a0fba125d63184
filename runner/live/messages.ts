// What passes between a followed test's worker thread and the main thread, on a channel of their own.
import type { ErrorData } from "../../base/index.ts";
import type { NewBaseline, StepResult } from "../../dsl/index.ts";
import type { WrittenTarget } from "../repair/editing/target-edit.ts";
import type { LiveCommands, LiveState } from "./protocol.ts";

export interface TestCommands extends LiveCommands {
  /** Whether to send pictures. A running test takes this too. */
  film(request: { on: boolean }): void;
  /** Until `endRecording`, adds what is done in the page to the test's file. */
  record(request: { file: string; line?: number }): void;
  /** Gives the environment variables that the recorded secrets are read from. */
  endRecording(): string[];
}

export type TestCommand = keyof TestCommands;

/** Something that does these commands, each in its own time. */
export type Doer<Commands extends Record<keyof Commands, (request: never) => unknown>> = {
  [Name in keyof Commands]: (
    ...request: Parameters<Commands[Name]>
  ) => ReturnType<Commands[Name]> | Promise<ReturnType<Commands[Name]>>;
};

/** What it takes to mend a step that has failed. Only `shown` is masked. */
export interface FailedStep {
  index: number;
  /** `fileText` is the text of the step's file that its position is for. */
  target?: WrittenTarget & { shown: string; fileText?: string };
  baseline?: NewBaseline;
}

export interface ToTest {
  id: number;
  command: TestCommand;
  request: unknown;
}

export type TestNews =
  | { type: "state"; state: LiveState | undefined }
  | { type: "picture"; jpeg: string }
  | { type: "began"; step: Pick<StepResult, "index" | "title" | "position"> }
  | { type: "failed"; step: FailedStep }
  /** Why what was recorded could not be written. Without `error`, it has been. */
  | { type: "written"; error?: ErrorData };

export type FromTest = TestNews | { type: "answer"; id: number; result?: unknown; error?: ErrorData };
