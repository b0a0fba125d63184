import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import Tinypool from "tinypool";
import { atExit, builtFile, Deadline, formatDuration, messageOf, Signal, SnaprefError } from "../../base/index.ts";
import { clearRemains, type Remains } from "../../browser/index.ts";
import { type StepResult, testTimeout } from "../../dsl/index.ts";
import type { TestState } from "../../sessions/index.ts";
import {
  type FromWorker,
  type Greeting,
  HEARTBEAT_MS,
  type Job,
  type JobResult,
  type MachineFault,
  type ReportedStep,
  type RunnerChoice,
  type Task,
  type ToWorker,
  type UsedBrowser,
} from "./protocol.ts";

/** A thread may be silent for its playbooks' timeout and this much more, but never longer than the limit. */
const SILENCE_GRACE_MS = 5000;
const SILENCE_LIMIT_MS = 60_000;
/** How long a thread with no job gets to end its own browsers. */
const CLOSE_PATIENCE_MS = 3000;

const runEnded = (): SnaprefError => new SnaprefError("internal", "the run has ended");

/** What is left of a job whose thread died under it. */
export interface LostJob {
  lost: SnaprefError;
  beganAt: Date | undefined;
  steps: StepResult[];
}

/** What a job tells while it runs. */
export interface Progress {
  onStep(step: StepResult): void;
  onPause(session: string, state: TestState): void;
}

interface Running extends Omit<LostJob, "lost"> {
  job: Job;
  stop: Deadline;
  progress: Progress | undefined;
  leaveStop?: () => void;
  lose: (job: LostJob) => void;
}

/** A worker thread and its browser. It has a tinypool to itself, because a pool cannot address or end one of its threads. */
export class Thread {
  /** Why it can run nothing more. */
  death: SnaprefError | undefined;
  readonly #pool: Tinypool;
  readonly #port: MessagePort;
  readonly #onBrowser: (used: UsedBrowser) => void;
  /** Its browsers that have not ended, by process id. */
  readonly #browsers = new Map<number | undefined, Remains>();
  /** Fires when it has closed or died. */
  readonly #ended = new Signal();
  readonly #running = new Map<number, Running>();
  readonly #watchdog: NodeJS.Timeout;
  /** A worker's own exit listeners do not run when the process exits. */
  readonly #cancelAtExit = atExit(() => this.#die(runEnded()));
  #silentMs = 0;
  #lastId = 0;

  constructor(choice: RunnerChoice, onBrowser: (used: UsedBrowser) => void) {
    this.#onBrowser = onBrowser;
    this.#pool = new Tinypool({
      filename: builtFile("worker.js"),
      minThreads: 1,
      maxThreads: 1,
      // The scheduler decides how many jobs a thread gets, so tinypool must not queue any.
      concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER,
      // An idle thread must keep reading its browser's pipe, which it cannot do inside Atomics.wait.
      useAtomics: false,
      // The host's own flags, such as --input-type, may be ones that a thread refuses.
      execArgv: [],
    });
    const crash = (what: string): void => this.#die(new SnaprefError("internal", `the worker thread ${what}`));
    this.#pool.on("error", (error) => crash(`crashed: ${messageOf(error)}`));
    this.#pool.threads[0]?.on("error", (error) => crash(`crashed: ${messageOf(error)}`));
    this.#pool.threads[0]?.on("exit", (code) => crash(`exited with code ${code}`));

    const { port1, port2 } = new MessageChannel();
    this.#port = port1.on("message", (message: FromWorker) => this.#receive(message));
    const greeting: Greeting = { port: port2, choice };
    this.#pool.run(greeting, { name: "connect", transferList: [port2] }).catch((error) => crash(messageOf(error)));
    this.#watchdog = setInterval(() => this.#checkPulse(), HEARTBEAT_MS);
  }

  /** Throws only when no browser can be had, which is the run's trouble and not the playbook's. */
  async run(job: Job, stop: Deadline, progress?: Progress): Promise<JobResult | LostJob> {
    const id = ++this.#lastId;
    const result = await new Promise<JobResult | MachineFault | LostJob>((resolve) => {
      this.#running.set(id, { job, stop, progress, beganAt: undefined, steps: [], lose: resolve });
      this.#pool.run({ id, job } satisfies Task).then(resolve, (error: unknown) => {
        this.#die(new SnaprefError("internal", `the worker thread crashed: ${messageOf(error)}`));
      });
    });
    // The result and the steps arrive on different channels, so some steps may still be unread.
    this.#readWaitingMessages();
    this.#running.get(id)?.leaveStop?.();
    this.#running.delete(id);
    if ("fault" in result) throw SnaprefError.fromData(result.fault);
    return result;
  }

  /** Has it start its browser ahead of this many playbooks. */
  warm(playbooks: number): void {
    this.#send({ type: "warm", playbooks });
  }

  /** An idle thread ends its own browsers first. Those of any other are killed, and not waited for. */
  async close(): Promise<void> {
    // Only the thread that started a process can collect it, and this one may be about to start one.
    if (!this.death && this.#running.size === 0) {
      this.#send({ type: "close" });
      await new Deadline(Infinity).atMost(CLOSE_PATIENCE_MS, this.#ended.next());
    }
    this.#die(runEnded());
  }

  #send(message: ToWorker): void {
    this.#port.postMessage(message);
  }

  #receive(message: FromWorker): void {
    this.#silentMs = 0;
    if ("id" in message) this.#hearOfJob(message);
    else if (message.type === "steps") for (const step of message.steps) this.#hearOfStep(step);
    else if (message.type === "browser-used") this.#onBrowser(message.used);
    else if (message.type === "closed") this.#ended.notify();
    else if (message.type === "browser-spawned") this.#browsers.set(message.remains.pid, message.remains);
    else if (message.type === "browser-cleared") this.#browsers.delete(message.remains.pid);
  }

  #hearOfStep({ id, step }: ReportedStep): void {
    const running = this.#running.get(id);
    if (!step.inner) running?.steps.splice(step.index, Infinity, outline(step));
    running?.progress?.onStep(step);
  }

  #hearOfJob(message: Extract<FromWorker, { id: number }>): void {
    const { id } = message;
    const running = this.#running.get(id);
    if (!running) return;
    if (message.type === "paused") return running.progress?.onPause(message.session, message.state);
    running.beganAt = new Date();
    running.leaveStop = running.stop.onEnd((reason) => this.#send({ type: "interrupt", id, error: reason.toData() }));
  }

  /**
   * Counts timer ticks instead of reading the clock, so that a laptop that was asleep does not look like a stuck
   * thread.
   */
  #checkPulse(): void {
    this.#silentMs = this.#running.size > 0 ? this.#silentMs + HEARTBEAT_MS : 0;
    const allowed = [...this.#running.values()].map(({ job, stop, beganAt }) => {
      if (stop.reason) return 0;
      return beganAt ? testTimeout(job.playbook.timeoutMs, job.setup) : Infinity;
    });
    if (this.#silentMs <= Math.min(Math.max(0, ...allowed) + SILENCE_GRACE_MS, SILENCE_LIMIT_MS)) return;
    const message = `the worker thread was stuck for ${formatDuration(this.#silentMs)}, and was ended`;
    const hint = "look for an endless loop or a blocking call in a verb of the config";
    this.#die(new SnaprefError("timeout", message, { hint }));
  }

  #readWaitingMessages(): void {
    for (let last; (last = receiveMessageOnPort(this.#port));) this.#receive(last.message as FromWorker);
  }

  #die(reason: SnaprefError): void {
    if (this.death) return;
    this.death = reason;
    clearInterval(this.#watchdog);
    this.#readWaitingMessages();
    this.#port.close();
    this.#pool.destroy().catch(() => {});
    this.#browsers.forEach(clearRemains);
    this.#cancelAtExit();
    this.#ended.notify();
    for (const { lose, beganAt, steps } of this.#running.values()) lose({ lost: reason, beganAt, steps });
  }
}

/**
 * What is kept of a step for the receipt, in case the thread dies. Texts are left out, because a later step might have
 * shown them to hold a secret.
 */
function outline({ index, verb, ok, skipped, teardown, started_at, duration_ms, error }: StepResult): StepResult {
  const failure = error && {
    class: error.class,
    message: "it failed, and its details were lost with the worker thread",
  };
  return { index, verb, title: verb, ok, skipped, teardown, started_at, duration_ms, error: failure };
}
