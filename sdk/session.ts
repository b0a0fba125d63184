import { AsyncLocalStorage } from "node:async_hooks";
import { createHash } from "node:crypto";
import path from "node:path";
import { Deadline, describeError, type Limits, Queue, SnaprefError } from "../base/index.ts";
import type { Emulation, StorageState } from "../browser/index.ts";
import {
  type Call,
  createCall,
  functionStep,
  maskError,
  newRunId,
  readStep,
  type Receipt,
  recordFailure,
  runStep,
  type SessionSettings,
  type Step,
  type Target,
  toReceipt,
  userError,
  type Verb,
} from "../dsl/index.ts";
import { type BrowserSource, type BUILT_IN_VERBS, createRegistry, createSession } from "../project/index.ts";
import { type Methods, stepOfCall } from "./methods.ts";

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
  const queue = new Queue();
  // The steps of a function that `retry` is running belong to its try, and must not queue behind the `retry` itself.
  const trying = new AsyncLocalStorage<{ call: Call; queue: Queue }>();
  const inTry = (work: () => unknown) => async (own: Call) => {
    try {
      await trying.run({ call: own, queue: new Queue() }, work);
    } catch (thrown) {
      throw userError("retry", thrown, "assertion");
    }
  };

  const perform = async (readOne: () => Step): Promise<unknown> => {
    const within = trying.getStore() ?? { call, queue };
    // Made before the first wait, while the caller's own line is still on the stack.
    const caller = new Error();
    try {
      const step = read(readOne, call);
      const run = (): Promise<unknown> => valueOf(step, within.call);
      return await (session.verbs.get(step.verb)?.skipsQueue ? run() : within.queue.inTurn(run));
    } catch (thrown) {
      throw shownError(SnaprefError.from(thrown), caller, call);
    }
  };
  const controls: Controls = {
    step: (step) => perform(() => readStep(step, session.verbs)),
    receipt: () => receiptOf(options.name ?? "sdk", runId, startedAt, call),
    async close() {
      call.parent.abort(new SnaprefError("usage", "the session is closed"));
      await session.close();
      await release();
    },
  };
  const methods = session.verbs.all().map((verb) => {
    // A method named `then` would make the session look like a promise.
    if (verb.name in controls || verb.name === "then") {
      throw new SnaprefError("usage", `a verb named ${verb.name} cannot be a method of a session`, {
        hint: "give it another name",
      });
    }
    const stepOf = (first: unknown, others: object | undefined): Step =>
      verb.groups !== undefined && typeof first === "function"
        ? functionStep(verb, others ?? {}, inTry(first as () => unknown), session.verbs)
        : readStep(stepOfCall(verb, first, others), session.verbs);
    return [verb.name, (first?: unknown, others?: object) => perform(() => stepOf(first, others))];
  });
  return { ...Object.fromEntries(methods), ...controls } as BrowserSession<Verbs>;
}

function callFor(options: SessionOptions<readonly Verb[]>, runId: string, browsers: BrowserSource): Call {
  const { baseUrl, emulate, ready, baselines, limits, waitForWork, storageState: storage, secrets = [] } = options;
  const outputFolder = path.resolve(options.output ?? "snapref-results");
  const setup = {
    baseUrl,
    emulate,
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

/** A step that cannot be read is a failed step too, so that a receipt never passes over it. */
function read(readOne: () => Step, call: Call): Step {
  call.parent.throwIfEnded();
  try {
    return readOne();
  } catch (thrown) {
    void recordFailure("step", thrown, call);
    throw thrown;
  }
}

async function valueOf(step: Step, call: Call): Promise<unknown> {
  const { value, error, stops, result } = await runStep(step, call);
  for (const warning of result.warnings ?? []) process.emitWarning(warning, "SnaprefWarning");
  if (stops) throw error;
  // As with a capture, the parts that have secret names are masked from here on.
  call.variables.learn("", value);
  return value;
}

/**
 * Test runners print only a message and a stack. So the message gets the whole explanation, and the stack points at the
 * user's call.
 */
function shownError(error: SnaprefError, caller: Error, { session }: Call): SnaprefError {
  const data = maskError(error.toData(), session.redactor);
  const shown = SnaprefError.fromData({ ...data, message: describeError(data) });
  const frames = caller.stack?.split("\n").slice(3) ?? [];
  shown.stack = [`${shown.name}: ${shown.message}`, ...frames].join("\n");
  return shown;
}

function receiptOf(name: string, runId: string, startedAt: Date, { log }: Call): Receipt {
  const [steps, endedAt] = [log.results(), new Date()];
  // Code has no file to hash, so its plan is the verbs that it called.
  const plan = createHash("sha256").update(steps.map(({ verb }) => verb).join("\n"));
  return toReceipt(
    { name, hash: `sha256:${plan.digest("hex")}`, source: "sdk" },
    {
      run_id: runId,
      session: `sdk-${runId.slice(-8)}`,
      ok: log.ok,
      started_at: startedAt.toISOString(),
      ended_at: endedAt.toISOString(),
      duration_ms: endedAt.getTime() - startedAt.getTime(),
      steps,
      warnings: [],
    },
  );
}
