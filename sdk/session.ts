import { createHash } from "node:crypto";
import path from "node:path";
import { Deadline, type Limits, SnaprefError } from "../base/index.ts";
import type { Emulation, StorageState } from "../browser/index.ts";
import {
  type Call,
  createCall,
  newRunId,
  readHttp,
  type Receipt,
  type SessionSettings,
  type StepResult,
  type Target,
  toReceipt,
  type Verb,
} from "../dsl/index.ts";
import { type BrowserSource, type BUILT_IN_VERBS, createRegistry, createSession } from "../project/index.ts";
import { methodsOn } from "./calling.ts";
import type { Methods } from "./methods.ts";

export interface SessionOptions<Verbs extends readonly Verb[] = []> {
  /** The `plan` of the receipt. Default `sdk`. */
  name?: string;
  baseUrl?: string;
  /** Where relative input paths and `_baselines` start. Default: the working folder. */
  folder?: string;
  /** Where screenshots and downloads go. Default `snapref-results`. */
  output?: string;
  /** Steps of your own, made with `defineVerb`. Each becomes a method. */
  verbs?: Verbs;
  /** Values to mask in errors, snapshots and the receipt. */
  secrets?: readonly string[];
  emulate?: Emulation;
  /** Headers, credentials, certificates and a proxy, as in the config. */
  http?: SessionSettings["http"];
  /** Cookies and storage to start with. */
  storageState?: StorageState;
  /** A target awaited after each page load. */
  ready?: Target;
  /** The attribute that holds a test id. Default `data-testid`. */
  testIdAttribute?: string;
  /** `write-missing` by default, or `compare` when `CI` is set. */
  baselines?: SessionSettings["baselines"];
  limits?: Partial<Limits>;
  /** `false` lets steps run without waiting for the work that earlier steps set off. */
  waitForWork?: boolean;
  timeouts?: SessionSettings["timeouts"];
  overlays?: SessionSettings["overlays"];
}

interface Controls {
  /** Runs one step, written as in a playbook, and returns its value. */
  step(step: string | Record<string, unknown>): Promise<unknown>;
  /** Every step so far, with secrets masked. It can still be read after `close`. */
  receipt(): Receipt;
  /** Ends the session. A step that is still running fails. */
  close(): Promise<void>;
}

/** None, when the list's type does not say which. */
type OwnNames<Verbs extends readonly Verb[]> = string extends Verbs[number]["name"] ? never : Verbs[number]["name"];

/** A browser context with one method for each verb. */
export type BrowserSession<Verbs extends readonly Verb[] = []> = Omit<Methods<typeof BUILT_IN_VERBS>, OwnNames<Verbs>> &
  Methods<Verbs> &
  Controls;

/** `release` is called once the session has closed. */
export function sessionWithMethods<Verbs extends readonly Verb[]>(
  options: SessionOptions<Verbs>,
  browsers: BrowserSource,
  release: () => Promise<void>,
): BrowserSession<Verbs> {
  const startedAt = new Date();
  const runId = newRunId(startedAt);
  const call = callFor(options, runId, browsers);
  const { session } = call;
  const controls: Omit<Controls, "step"> = {
    receipt: () => receiptOf(options.name ?? "sdk", runId, startedAt, call),
    async close() {
      call.parent.abort(new SnaprefError("usage", "the session is closed"));
      await session.close();
      await release();
    },
  };
  return methodsOn(call, controls) as BrowserSession<Verbs>;
}

function callFor(options: SessionOptions<readonly Verb[]>, runId: string, browsers: BrowserSource): Call {
  const { baseUrl, emulate, ready, baselines, limits, waitForWork, storageState: storage, secrets = [] } = options;
  const outputFolder = path.resolve(options.output ?? "snapref-results");
  const setup = {
    baseUrl,
    emulate,
    http: readHttp(options.http),
    ready,
    baselines,
    limits,
    waitForWork,
    testIdAttribute: options.testIdAttribute,
    timeouts: options.timeouts,
    overlays: options.overlays,
    outputFolder,
    artifactFolder: path.join(outputFolder, "sdk", runId),
  };
  const session = createSession(setup, { browsers, verbs: createRegistry(options.verbs), storage });
  for (const secret of secrets) session.redactor.add(secret, { declared: true });

  return createCall(session, { parent: new Deadline(Infinity), folder: path.resolve(options.folder ?? ".") });
}

function receiptOf(name: string, runId: string, startedAt: Date, { log }: Call): Receipt {
  const [steps, endedAt] = [log.results(), new Date()];
  return toReceipt(planOf(name, steps), {
    run_id: runId,
    session: `sdk-${runId.slice(-8)}`,
    ok: log.ok,
    started_at: startedAt.toISOString(),
    ended_at: endedAt.toISOString(),
    duration_ms: endedAt.getTime() - startedAt.getTime(),
    steps,
    warnings: [],
  });
}

/** Code has no file to hash, so its plan is the verbs that it called. */
export function planOf(name: string, steps: StepResult[]): Parameters<typeof toReceipt>[0] {
  const plan = createHash("sha256").update(steps.map(({ verb }) => verb).join("\n"));
  return { name, hash: `sha256:${plan.digest("hex")}`, source: "sdk" };
}
