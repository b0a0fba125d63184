// Runs a group of steps again until they all pass. Only the last try stays on record.
import { count, type Deadline, formatDuration, SnaprefError } from "../../base/index.ts";
import { heldIn, letGo, type Page } from "../../browser/index.ts";
import type { Call } from "./call.ts";
import type { Outcome } from "./observer.ts";
import { scaled } from "./timeouts.ts";

const PAUSES_MS = [50, 100, 250, 500, 1000];
/** A step that states no timeout gets this share of the group's, so that one stuck check leaves time for more tries. */
const STEP_SHARE = 1 / 4;
/** A try that has begun is finished. Each of its steps gets at least this, so that its error is about the page. */
const LEAST_MS = { step: 500, navigation: 5000 };

/** One run through the group. */
export class Try {
  /** The group's timeout. */
  readonly timeoutMs: number;
  /** The try of the `retry` around this one. */
  readonly outer: Try | undefined;
  /** The latest of its steps to fail. */
  failure: Outcome | undefined;
  /** `again` once it has failed with time left. */
  state: "running" | "again" | "failed" | "passed" = "running";
  /** Counted from 1. */
  readonly number: number;
  readonly #endsAt: number;
  readonly #earlier: SnaprefError | undefined;
  #error: SnaprefError | undefined;

  private constructor(timeoutMs: number, endsAt: number, outer: Try | undefined, previous?: Try) {
    this.timeoutMs = timeoutMs;
    this.outer = outer;
    this.#endsAt = endsAt;
    this.number = previous ? previous.number + 1 : 1;
    this.#earlier = previous && previous.#error;
  }

  static first({ timeoutMs, remainingMs }: Deadline, outer: Try | undefined): Try {
    return new Try(timeoutMs, Math.min(performance.now() + remainingMs, outer ? outer.#endsAt : Infinity), outer);
  }

  next(): Try {
    return new Try(this.timeoutMs, this.#endsAt, this.outer, this);
  }

  get pauseMs(): number {
    return Math.min(PAUSES_MS[Math.min(this.number, PAUSES_MS.length) - 1] ?? 0, this.#leftMs);
  }

  get #leftMs(): number {
    return Math.max(0, this.#endsAt - performance.now());
  }

  /** The time of a step of this try, which outside one would have `ms`. */
  timeFor(ms: number, { isStated, loadsPage }: { isStated: boolean; loadsPage: boolean }, { settings }: Call): number {
    const share = isStated || loadsPage ? Infinity : this.timeoutMs * STEP_SHARE;
    const least = scaled(loadsPage ? LEAST_MS.navigation : LEAST_MS.step, settings);
    return Math.min(ms, Math.max(least, Math.min(share, Math.round(this.#leftMs))));
  }

  /** Whether a failure is left off the record because its steps will run again. `mayPass` is false if they must not. */
  forgives(error: SnaprefError, mayPass: boolean): boolean {
    this.#error = error;
    if (!mayPass) this.state = "failed";
    else if (this.state === "running") this.state = this.#leftMs > 0 ? "again" : "failed";
    if (this.state === "again" || this.outer?.forgives(error, mayPass)) return true;
    const earlier = this.#earlier?.message.split("\n", 1)[0];
    const hints = [
      error.details.hint,
      mayPass && `retry made ${count(this.number, "try", "tries")} in ${formatDuration(this.timeoutMs)}`,
      earlier && !error.message.startsWith(earlier) && `the try before this one failed with: ${earlier}`,
    ].filter(Boolean);
    if (hints.length > 0) error.details.hint = hints.join("\n");
    return false;
  }
}

/** Whether another try could end otherwise. What a user's verb throws has the class `usage`, whatever it means. */
export function mayPassLater({ errorClass, details }: SnaprefError, call: Call, isUsers = false): boolean {
  const isMistake = ["policy", "internal"].includes(errorClass) || (errorClass === "usage" && !isUsers);
  const hasLostBrowser = [...call.session.contexts.values()].some(({ broken }) => broken);
  return !isMistake && !details.environment && !hasLostBrowser && !call.parent.reason;
}

const pagesOf = ({ session }: Call): Page[] => [...session.contexts.values()].flatMap(({ pages }) => pages);

/** Returns the failure of the last try's steps, if it had one. What `body` itself throws in that try is thrown. */
export async function runTries(
  body: (call: Call) => Promise<unknown>,
  call: Call,
  deadline: Deadline,
): Promise<Outcome | undefined> {
  const firstStep = call.log.length;
  const heldBefore = new Map(pagesOf(call).map((page) => [page, heldIn(page)]));
  for (let current = Try.first(deadline, call.try); ; current = current.next()) {
    try {
      const retries = [...(call.retries ?? []), { first: firstStep, try: current.number }];
      await body({ ...call, try: current, retries });
    } catch (thrown) {
      if (!current.failure?.stops) {
        const error = SnaprefError.from(thrown);
        current.forgives(error, mayPassLater(error, call));
        if (current.state !== "again") throw error;
      }
    }
    if (current.state === "running") current.state = "passed";
    if (current.state !== "again") return current.failure;
    // The lost try did not get as far as its `key_up`. What is wrong with a page is for the next try to say.
    await Promise.allSettled(pagesOf(call).map((page) => letGo(page, deadline, heldBefore.get(page))));
    // If the playbook ends meanwhile, the next try's first step says so.
    await call.parent.sleep(current.pauseMs).catch(() => {});
    call.log.forgetFrom(firstStep);
  }
}
