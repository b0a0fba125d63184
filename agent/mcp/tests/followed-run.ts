// A run that an agent started. It goes on only while a call waits for it, and between calls it may wait at a pause.
import { Deadline, Signal, SnaprefError } from "../../../base/index.ts";
import { type PauseEvent, type Report, type Reporter, titleOf, verdictOf } from "../../../reporters/index.ts";
import { interruption, type RunResult } from "../../../runner/index.ts";
import type { Waiting } from "../tool.ts";

export type Halt = { pause: PauseEvent } | { report: Report };

export class FollowedRun {
  readonly #stop = new Deadline(Infinity);
  readonly #changed = new Signal();
  readonly #ended: Promise<unknown>;
  #outcome: RunResult | SnaprefError | undefined;
  #pause: PauseEvent | undefined;
  #follower: Waiting | undefined;

  /** `start` gives the run this reporter, and ends it with this deadline. */
  constructor(start: (reporter: Reporter, stop: Deadline) => Promise<RunResult>) {
    this.#ended = start(this.#reporter(), this.#stop)
      .catch((thrown: unknown) => SnaprefError.from(thrown))
      .then((outcome) => {
        [this.#outcome, this.#pause] = [outcome, undefined];
        this.#changed.notify();
      });
  }

  /** The session of the test that waits. */
  get pausedIn(): string | undefined {
    return this.#pause?.session;
  }

  /** Lets the run go on during `work`. If the call is cancelled, so is the run. */
  async followedBy<T>(follower: Waiting, work: () => Promise<T>): Promise<T> {
    this.#follower = follower;
    const leave = follower.parent.onEnd(() => this.#stop.abort(interruption()));
    try {
      return await work();
    } finally {
      leave();
      this.#follower = undefined;
    }
  }

  /** The end of the run, or a pause in any session but `past`. Throws if no run could begin. */
  async halt(past?: string): Promise<Halt> {
    const halt = await this.#changed.until(new Deadline(Infinity), () =>
      this.#pause && this.#pause.session !== past && !this.#stop.reason ? { pause: this.#pause } : this.#outcome,
    );
    if (halt instanceof SnaprefError) throw halt;
    return halt;
  }

  /** As after Ctrl-C, teardown still runs and the reports are written. */
  async end(): Promise<void> {
    this.#stop.abort(interruption());
    await this.#ended;
  }

  #reporter(): Reporter {
    const counts = { done: 0, total: 0 };
    const tell = (message: string): void => this.#follower?.progress.tell(message, counts);
    return {
      onRunStart: ({ planned }) => void (counts.total = planned),
      onTestStart: (test) => tell(`started: ${titleOf(test)}`),
      onStepEnd: (step, test) => (step.inner ? undefined : tell(`${titleOf(test)}: step ${step.index + 1}`)),
      onTestPause: (pause) => {
        this.#pause = pause;
        this.#changed.notify();
      },
      onTestEnd: (test) => {
        counts.done += 1;
        tell(`${verdictOf(test)}: ${titleOf(test)}`);
        // Its session was closed, or it was resumed from a shell. Nobody would hear of the remaining tests.
        if (this.#pause && !this.#follower && counts.done < counts.total) this.#stop.abort(interruption());
        this.#pause = undefined;
      },
    };
  }
}
