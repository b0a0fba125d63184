// What passes between the main thread and a worker thread. All of it can be posted as a message.
import type { MessagePort } from "node:worker_threads";
import type { ErrorData } from "../../base/index.ts";
import type { Remains } from "../../browser/index.ts";
import type { Pausing, StepResult } from "../../dsl/index.ts";
import type { Attempted, AttemptOrder, BrowserChoice, Config } from "../../project/index.ts";
import type { TestState } from "../../sessions/index.ts";
import type { CoverageJob, Footprint } from "../coverage/raw.ts";
import type { MemoryOrder } from "../repair/memory.ts";
import type { TargetUse } from "../repair/replay.ts";

export interface Job extends AttemptOrder {
  /** The config, when it has verbs: functions cannot be sent, so the worker imports it too. */
  verbsFrom?: string;
  coverage?: CoverageJob;
  pause?: PauseOrder;
  memory?: MemoryOrder;
  /** The name of the channel on which a person follows the test. */
  live?: string;
}

export interface JobResult extends Attempted {
  /** Only from a replay. */
  uses?: TargetUse[];
  footprint?: Footprint;
}

export interface PauseOrder extends Pick<Pausing, "onFailure" | "at" | "atEnd"> {
  /** The test's. */
  id: string;
  /** The addresses of the project's own servers. */
  served: string[];
}

/** In place of a result, when the machine is at fault and not the playbook: no browser starts, or the disk is full. */
export interface MachineFault {
  fault: ErrorData;
}

export interface RunnerChoice
  extends BrowserChoice, Pick<Config, "allowOrigins" | "fast" | "coverage" | "recordImpact"> {
  /** The playbooks are an agent's. Their browser has no way out but our proxy. */
  isConfined?: boolean;
}

/** A thread's first task. */
export interface Greeting {
  port: MessagePort;
  choice: RunnerChoice;
}

export interface Task {
  id: number;
  job: Job;
}

export interface UsedBrowser {
  runtime: { name: string; version: string };
  /** `--connect` names it, and the report does not. */
  isRemote?: boolean;
  warnings: string[];
}

/** A step that has ended in the job with this id. */
export interface ReportedStep {
  id: number;
  step: StepResult;
}

export type FromWorker =
  | { type: "alive" }
  | { type: "browser-spawned" | "browser-cleared"; remains: Remains }
  | { type: "browser-used"; used: UsedBrowser }
  | { type: "began"; id: number }
  | { type: "paused"; id: number; session: string; state: TestState }
  | { type: "steps"; steps: ReportedStep[] }
  /** Its browsers have ended. */
  | { type: "closed" };

export type ToWorker =
  | { type: "interrupt"; id: number; error: ErrorData }
  /** This many playbooks will soon need the browser. */
  | { type: "warm"; playbooks: number }
  | { type: "close" };

export const HEARTBEAT_MS = 1000;
