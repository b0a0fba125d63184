// What passes between the main thread and a worker thread. All of it can be posted as a message.
import type { MessagePort } from "node:worker_threads";
import type { ErrorData } from "../../base/index.ts";
import type { BrowserName } from "../../browser/index.ts";
import type { Pausing, StepResult } from "../../dsl/index.ts";
import type { Attempted, AttemptOrder } from "../../project/index.ts";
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

export interface BrowserAddress {
  browser: BrowserName;
  endpoint: string;
  /** The way to a browser that has no port. `endpoint` then only tells it from other browsers. */
  relay?: MessagePort;
  /** It may be on another machine, with other files. */
  remote: boolean;
  runtime: { name: string; version: string };
  headful: boolean;
}

export type FromWorker =
  | { type: "alive" }
  /** `broken` is the browser that the worker had, and why it is of no more use. */
  | { type: "need-browser"; broken?: { endpoint: string; reason: string } }
  | { type: "began"; id: number }
  | { type: "paused"; id: number; session: string; state: TestState }
  | { type: "step"; id: number; step: StepResult };

export type ToWorker =
  /** A playbook will soon need the browser. */
  | { type: "warm" }
  | { type: "browser"; address: BrowserAddress }
  | { type: "no-browser"; error: ErrorData }
  | { type: "interrupt"; id: number; error: ErrorData };

export const HEARTBEAT_MS = 1000;
