import { formatDuration } from "./duration.ts";
import { SnaprefError } from "../errors.ts";

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const GRACE_MS = 3000;

/**
 * The time that a step, playbook or command has, and its log of what it is waiting for. Every wait goes through one.
 * A child ends with its parent, and with the parent's error. Call `dispose` when the work is done.
 */
export class Deadline {
  readonly timeoutMs: number;
  /** Told of each thing that is waited for, as a trace is. */
  onWait: ((what: string) => void) | undefined;
  #endsAt: number;
  #reason: SnaprefError | undefined;
  #waitingFor: string | undefined;
  #explain: (() => SnaprefError) | undefined;
  readonly #subject: string;
  #timer: NodeJS.Timeout | undefined;
  #isUp = false;
  #finishing = 0;
  readonly #listeners = new Set<(reason: SnaprefError) => void>();
  #leaveParent: (() => void) | undefined;

  /** `subject` names what ran out of time, such as "the playbook". `Infinity` ends only by `abort`. */
  constructor(timeoutMs: number, subject = "the step") {
    this.timeoutMs = timeoutMs;
    this.#subject = subject;
    this.#endsAt = performance.now() + timeoutMs;
    if (timeoutMs <= LONGEST_TIMER_MS) this.#timer = setTimeout(() => this.#runOut(), timeoutMs);
  }

  /** Runs `work` under a deadline of its own. */
  static async run<T>(timeoutMs: number, subject: string, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    const deadline = new Deadline(timeoutMs, subject);
    try {
      return await deadline.race(work(deadline));
    } finally {
      deadline.dispose();
    }
  }

  child(timeoutMs: number, subject?: string): Deadline {
    const child = new Deadline(timeoutMs, subject);
    child.#endsAt = Math.min(child.#endsAt, this.#endsAt);
    child.#leaveParent = this.onEnd((reason) => {
      const waitedFor = reason.details.waitedFor ?? child.#waitingFor;
      child.abort(new SnaprefError(reason.errorClass, reason.message, { ...reason.details, waitedFor }));
    });
    return child;
  }

  get remainingMs(): number {
    return this.#reason ? 0 : Math.max(0, this.#endsAt - performance.now());
  }

  /** Why it ended, once it has. */
  get reason(): SnaprefError | undefined {
    return this.#reason;
  }

  /** For Node APIs that take a signal. */
  get signal(): AbortSignal {
    const controller = new AbortController();
    this.onEnd((reason) => controller.abort(reason));
    return controller.signal;
  }

  /** Notes what is awaited now. If time runs out, the error is `explain()`, or else a `timeout` that names `what`. */
  waitingFor(what: string, explain?: () => SnaprefError): void {
    this.#waitingFor = what;
    this.#explain = explain;
    this.onWait?.(what);
  }

  /** Whether its own time has run out, though `finishing` work may still be going on. */
  get isUp(): boolean {
    return this.#isUp;
  }

  /**
   * Runs work that watches `isUp` and ends by itself, so that it can finish a look at the page and say what it saw.
   * When its own time is up, the work gets a few more seconds. If the parent ends or it is aborted, it ends at once.
   */
  async finishing<T>(work: () => Promise<T>): Promise<T> {
    this.#finishing++;
    try {
      return await this.race(work());
    } finally {
      this.#finishing--;
    }
  }

  /** Stops its own clock while `work` runs, as when a person is asked. A parent's end and `abort` still end it. */
  async paused<T>(work: () => Promise<T>): Promise<T> {
    const left = this.remainingMs;
    clearTimeout(this.#timer);
    try {
      return await this.race(work());
    } finally {
      this.#endsAt = performance.now() + left;
      if (!this.#reason && left <= LONGEST_TIMER_MS) this.#timer = setTimeout(() => this.#runOut(), left);
    }
  }

  /** Adds to `error` what was waited for, and how long. */
  withWait(error: SnaprefError, what: string): SnaprefError {
    error.details.waitedFor ??= `${what} (${formatDuration(this.timeoutMs)})`;
    return error;
  }

  abort(reason: SnaprefError): void {
    if (this.#reason) return;
    this.#reason = reason;
    this.dispose();
    for (const listener of this.#listeners) listener(reason);
    this.#listeners.clear();
  }

  /** Ends with `reason()` when `signal` aborts, at once if it has. Returns a function that stops listening. */
  endOn(signal: AbortSignal | undefined, reason: () => SnaprefError): () => void {
    const end = (): void => this.abort(reason());
    if (signal?.aborted) end();
    signal?.addEventListener("abort", end);
    return () => signal?.removeEventListener("abort", end);
  }

  /** Calls `listener` when the deadline ends, at once if it has. Returns a function that removes it. */
  onEnd(listener: (reason: SnaprefError) => void): () => void {
    if (this.#reason) listener(this.#reason);
    else this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  throwIfEnded(): void {
    if (this.#reason) throw this.#reason;
  }

  race<T>(work: Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const stopListening = this.onEnd(reject);
      work.then(resolve, reject);
      // `finally` would make further promises, for every wait of every step.
      work.then(stopListening, stopListening);
    });
  }

  async sleep(ms: number): Promise<void> {
    await this.atMost(ms, new Promise<never>(() => {}));
  }

  /** The result of `work`, or undefined once `ms` have passed. */
  async atMost<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const pause = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), Math.min(ms, LONGEST_TIMER_MS));
    });
    try {
      return await this.race(Promise.race([work, pause]));
    } finally {
      clearTimeout(timer);
    }
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#leaveParent?.();
  }

  #runOut(): void {
    this.#isUp = true;
    if (this.#finishing > 0) this.#timer = setTimeout(() => this.abort(this.#expiry()), GRACE_MS);
    else this.abort(this.#expiry());
  }

  #expiry(): SnaprefError {
    const limit = formatDuration(this.timeoutMs);
    const error = this.#explain?.() ?? new SnaprefError("timeout", `${this.#subject} ran out of time after ${limit}`);
    return this.#waitingFor ? this.withWait(error, this.#waitingFor) : error;
  }
}
