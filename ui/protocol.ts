// What passes between the page of `snapref ui` and its server, as JSON over one WebSocket. All of it is already masked.
import type { ErrorData } from "../base/index.ts";
import type { StepEvent, TestInfo, TestResult, TestStatus } from "../reporters/index.ts";
import type { LiveCommands, LiveState } from "../runner/index.ts";

/** Relative to the page's own address, which holds the token. */
export const SOCKET_PATH = "socket";

export interface ListedTest extends TestInfo {
  /** Why it is skipped. */
  skip?: string;
  /** Why its file cannot be loaded. Such a file counts as one test. */
  errors?: ErrorData[];
}

export interface Suite {
  /** Absolute. The `file` of a test is relative to it. */
  root: string;
  /** In the order of their files and lines. */
  tests: ListedTest[];
  /** Why the config or the folder of playbooks cannot be read. `tests` is then as it last was. */
  problem?: ErrorData;
  /** Where a new playbook goes unless the user says otherwise, relative to `root`. */
  folder: string;
  logins: string[];
  baseUrl?: string;
  /** The tests run on a Mac, where shortcuts are held with ⌘. */
  isOnMac: boolean;
}

/** A test that has not been run has none. */
export interface Standing {
  /** Absent when the test is at rest. */
  doing?: "queued" | "running" | "paused" | "recording";
  /** Of its last run that ended. */
  status?: TestStatus;
  quarantined?: boolean;
  duration_ms?: number;
  /** Its playbook or the application has changed since that run. */
  outdated?: boolean;
}

export interface Activity {
  /** Absent when nothing runs. */
  run?: { planned: number; done: number; stopping: boolean };
  /** A change to a file runs the tests that it touches. */
  watching: boolean;
  /** Of the last run as a whole, such as an application that did not start. */
  errors: ErrorData[];
  warnings: string[];
}

/** What can be mended with one command, at one failed step. */
export interface Mendable {
  /** The step's index. */
  step: number;
  /** The step's target, as it is written, which `retarget` replaces. Of two, it is the one that failed. */
  target?: string;
  /** The baseline that `acceptBaseline` replaces, relative to the suite's root. */
  baseline?: string;
}

/** The test that a page shows. */
export interface Details {
  id: string;
  /** While it runs: the steps of the present attempt that have ended, without inner ones. */
  steps?: StepEvent[];
  /** While it runs: the step that has begun. */
  current?: Pick<StepEvent, "index" | "title" | "position">;
  /** Of its last run. While it is paused, as it would be reported if it ended now, and with no trace yet. */
  result?: TestResult;
  /** The address of the folder that the paths in `result` start from. It is relative, and ends with a slash. */
  files?: string;
  /** Why it waits with its page open. At its end, it waits only in order to record. */
  pause?: "on-failure" | "at-end";
  mendable: Mendable[];
}

/** A playbook or a fragment. */
export interface Source {
  /** Relative to the suite's root. */
  file: string;
  /** With plain line ends. Secrets are masked, and a line that is saved unchanged keeps its secret. */
  text: string;
  /** Changes whenever the file does. */
  version: string;
  /** Why it may not be saved. */
  readOnly?: string;
}

export interface Commands extends LiveCommands {
  /** From now on this page gets the `details` and `live` of this test, and its live commands go there. */
  show(request: { id?: string }): void;
  /** With `true`, this page also gets the pictures of the test that it shows. */
  film(request: { on: boolean }): void;
  /** Ends what runs or waits, and starts these. A test that runs alone pauses at its failure. */
  run(request: { ids: string[] }): void;
  /** Ends the run, the pause or the recording. */
  stop(): void;
  watch(request: { on: boolean }): void;
  /** Reads the paused test's playbook again, and goes on from its failed step. Answers when it pauses again or ends. */
  resume(): void;
  /** `file` is absolute, as in an error's position, or relative to the suite's root. */
  read(request: { file: string }): Source;
  /** Refused if the file is no longer at `version`. A text that is not valid is saved, and the suite then has its errors. */
  save(request: Pick<Source, "file" | "text" | "version">): Source;
  /** Writes `target` into a step that is `mendable`. It accepts a repair too, given the error's `meant.target`. */
  retarget(request: { id: string; step: number; target: string }): void;
  acceptBaseline(request: { id: string; step: number }): void;
  /** Runs a test to its end, and then adds to its file what is done in the live view, until `stop`. */
  recordMore(request: { id: string }): void;
  /** Writes a playbook that opens `url`, and records more steps for it. The suite lists it before this answers. */
  recordNew(request: { file: string; name: string; url: string; login?: string }): { id: string };
}

export type CommandName = keyof Commands;
export type RequestOf<Name extends CommandName> = Parameters<Commands[Name]>[0];
export type ResultOf<Name extends CommandName> = ReturnType<Commands[Name]>;

/** `id` is the page's own number for it, which comes back with the answer. */
export interface ToServer {
  id: number;
  command: CommandName;
  request?: unknown;
}

/** A page that connects gets `suite`, `standings` and `activity` at once. */
export type ToPage =
  | { type: "answer"; id: number; result?: unknown; error?: ErrorData }
  | { type: "suite"; suite: Suite }
  /** By test id, and only those that have changed. */
  | { type: "standings"; standings: Record<string, Standing> }
  | { type: "activity"; activity: Activity }
  | { type: "details"; details: Details }
  /** Without `state`, the test has no page open. */
  | { type: "live"; id: string; state?: LiveState }
  /** A JPEG of the viewport, in base64. A page that is slow to take them misses some. */
  | { type: "picture"; id: string; jpeg: string }
  /** These were changed on disk, by whomever. They are relative to the suite's root. */
  | { type: "changed"; files: string[] };
