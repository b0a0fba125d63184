// The public API. Importing it launches, downloads and connects to nothing.
/// <reference types="node" preserve="true" />
export { SnaprefError, type ErrorClass } from "./base/errors.ts";
export type { Target } from "./dsl/schema/fields.ts";
export type { VerbContext } from "./dsl/step/context.ts";
export { defineOwnVerb as defineVerb } from "./dsl/step/verb.ts";
export type { Report, Reporter, StepEvent, TestInfo, TestResult } from "./reporters/events.ts";
export type { RunOptions } from "./project/config/project.ts";
export { type Config, defineConfig } from "./project/config/types.ts";
export type { RunResult } from "./runner/execute/run-tests.ts";
export { run } from "./runner/run.ts";

export type { BrowserChoice } from "./project/browsers/launch.ts";
export { openBrowser, openSession, type SharedBrowser } from "./sdk/open.ts";
export type { BrowserSession, SessionOptions } from "./sdk/session.ts";
export type { Snapshot, SnapshotElement } from "./browser/reading/snapshot.ts";
export type { Receipt, ReceiptStep } from "./dsl/results/receipt.ts";

export {
  type Checkpoint,
  type CheckpointLedger,
  createCheckpointLedger,
  type LedgerOptions,
  type PageState,
  type SavedLedger,
} from "./agent/embedding/ledger.ts";
export { type BrowserManager, createBrowserManager, createBrowserTools } from "./agent/embedding/manager.ts";
export type { HostLimits, ManagerOptions } from "./agent/embedding/options.ts";
export type { ToolResult } from "./agent/tools/tool.ts";
export type { SideEffect } from "./agent/embedding/side-effect.ts";
export type { BrowserTool } from "./agent/embedding/tools.ts";
export type { QuarantinedFile } from "./dsl/engine/settings.ts";
export type { Effect } from "./dsl/step/verb.ts";
