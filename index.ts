// The public API. Importing it launches, downloads and connects to nothing.
/// <reference types="node" preserve="true" />
export { type ErrorClass, SnaprefError } from "./base/index.ts";
export {
  defineOwnVerb as defineVerb,
  type Effect,
  type QuarantinedFile,
  type Receipt,
  type ReceiptStep,
  type Target,
  type VerbContext,
} from "./dsl/index.ts";
export type { PauseEvent, Report, Reporter, StepEvent, TestInfo, TestResult } from "./reporters/index.ts";
export {
  type BrowserChoice,
  type Config,
  defineConfig,
  type ProjectConfig,
  type RunHook,
  type RunOptions,
} from "./project/index.ts";
export { run, type RunResult } from "./runner/index.ts";

export { type BrowserSession, openBrowser, openSession, type SessionOptions, type SharedBrowser } from "./sdk/index.ts";
export type { Snapshot, SnapshotElement } from "./browser/index.ts";

export {
  type BrowserManager,
  type BrowserTool,
  type Checkpoint,
  type CheckpointLedger,
  createBrowserManager,
  createBrowserTools,
  createCheckpointLedger,
  type HostLimits,
  type LedgerOptions,
  type ManagerOptions,
  type PageState,
  type SavedLedger,
  type SideEffect,
  type ToolResult,
} from "./agent/index.ts";
