// How a paused test goes on. Its playbook is started again, and each step that had already run is answered from this
// record without touching the page. So a script's loops and variables get to where they were, and a change is noticed.
import { hashOf, SnaprefError, type SourcePosition } from "../../base/index.ts";
import type { Step } from "../playbook/playbook.ts";
import { runsParts } from "../step/verb.ts";
import type { Call } from "./call.ts";
import type { Outcome } from "./observer.ts";
import { openRecord } from "./step-log.ts";
import { variablesMadeBy } from "./teardown.ts";

export type Line = Pick<SourcePosition, "file" | "line">;

interface Entry {
  step: Step;
  call: Call;
  /** Absent for an `include` or a `retry` whose own steps follow it. */
  done?: Pick<Outcome, "value"> & Partial<Outcome>;
  /** How many steps were on record after it. */
  logged: number;
}

/** What the trail needs of the step loop, which imports this file. */
export interface TrailLoop {
  run(step: Step, call: Call): Promise<Outcome>;
  fail(name: string, error: SnaprefError, call: Call): Promise<Outcome>;
}

interface Retracing {
  entries: Entry[];
  at: number;
  /** Called when all of them have been met again, with the number of records to keep. */
  onArrival: (logged: number) => Promise<void>;
}

/** A step's parts are entries of their own, and where it stands does not matter. */
function identityOf({ position: _position, body: _body, fragment, fields, ...step }: Step, call: Call): string {
  const { groups = "" } = call.session.verbs.get(step.verb) ?? {};
  return hashOf([step, { ...fields, [groups]: undefined }, fragment?.vars]);
}

const isLost = (own: Call["try"]): boolean => own !== undefined && (own.state === "again" || isLost(own.outer));

export class Trail {
  #entries: Entry[] = [];
  #stopAt: Line | undefined;
  #retracing: Retracing | undefined;
  /** Once set, it is the outcome of every step, so that the program ends whatever its `on_error`. */
  #halt: Outcome | undefined;
  /** Why the steps stopped before their end without a failure. */
  #stop: SnaprefError | undefined;

  constructor(stopAt?: Line) {
    this.#stopAt = stopAt;
  }

  get hasStopped(): boolean {
    return this.#stop !== undefined;
  }

  /** The steps that stand: all but the one that ended the test, and the groups that it would have been the first of. */
  get #standing(): Entry[] {
    const entries = [...this.#entries];
    const last = entries.at(-1);
    const error = last?.done?.error;
    // A script may go on from a failed step, and then fail by itself.
    const wentOn = last && !last.done?.stops && last.logged < last.call.log.length;
    if (error && (this.#stop ? error === this.#stop : !wentOn)) entries.pop();
    while (entries.length > 0 && !entries.at(-1)?.done) entries.pop();
    return entries;
  }

  get steps(): Step[] {
    return this.#standing.map(({ step }) => step);
  }

  /** From now on, steps are answered from the record until it is used up. */
  retrace(onArrival: Retracing["onArrival"]): void {
    this.#halt = undefined;
    this.#retracing = { entries: this.#standing, at: 0, onArrival };
  }

  /** Call when the program has ended, with what it threw. Throws if it never came back to where it had paused. */
  async endRetracing(thrown: unknown): Promise<void> {
    const [retracing, changed] = [this.#retracing, this.#halt?.error];
    if (!retracing) return;
    const missed = retracing.entries[retracing.at];
    if (!changed && !missed) return this.#arrive(retracing);
    this.#retracing = undefined;
    throw changed ?? thrown ?? changeError("is gone", missed, undefined);
  }

  async take(step: Step, call: Call, loop: TrailLoop): Promise<Outcome> {
    const earlier = await this.#meet(step, call);
    if (this.#halt) return this.#halt;
    if (earlier) return this.#repeat(earlier, step, call, loop);
    if ([step.position, ...(call.trace ?? [])].some((at) => at && this.#isStop(at))) {
      this.#stopAt = undefined;
      const hint = "`snapref resume` goes on from here; closing the session ends the test";
      this.#stop = new SnaprefError("usage", "--pause-at stopped the test before this step", {
        position: step.position,
        hint,
      });
      return (this.#halt = await loop.fail("pause", this.#stop, call));
    }
    const verb = call.session.verbs.get(step.verb);
    const entry: Entry = { step, call, logged: call.log.length };
    this.#entries.push(entry);
    const outcome = await loop.run(step, verb && runsParts(verb) ? call : { ...call, trail: undefined });
    this.#close(entry, outcome, call);
    return outcome;
  }

  /** For what a script asks of the page outside any step. `step` only tells one question from another. */
  async ask<T>(step: Step, call: Call, look: () => Promise<T>): Promise<T> {
    const earlier = await this.#meet(step, call);
    if (this.#halt) throw this.#halt.error;
    if (earlier) return earlier.done?.value as T;
    const value = await look();
    this.#entries.push({ step, call, done: { value }, logged: call.log.length });
    return value;
  }

  #isStop({ file, line }: Line): boolean {
    return file === this.#stopAt?.file && line === this.#stopAt.line;
  }

  /** A `retry` that failed is done again as a whole, and of one that passed only the last try counts. */
  #close(entry: Entry, outcome: Outcome, call: Call): void {
    const at = this.#entries.indexOf(entry);
    const isRetry = call.session.verbs.get(entry.step.verb)?.groups !== undefined;
    const parts = this.#entries.splice(at + 1).filter((part) => !isLost(part.call.try));
    if (parts.length > 0 && !(isRetry && outcome.error)) this.#entries.push(...parts);
    else Object.assign(entry, { done: outcome, logged: call.log.length });
  }

  /** The entry that this step repeats, if the test is not yet back where it paused. */
  async #meet(step: Step, call: Call): Promise<Entry | undefined> {
    const retracing = this.#retracing;
    if (!retracing || this.#halt) return undefined;
    const earlier = retracing.entries[retracing.at];
    if (!earlier && !call.try) return this.#arrive(retracing).then(() => undefined);
    if (earlier && identityOf(earlier.step, call) === identityOf(step, call)) {
      retracing.at++;
      return earlier;
    }
    const error = changeError("has changed", earlier, step.position);
    const result = call.log.preview({ ...openRecord(step, call), ok: false, duration_ms: 0 });
    this.#halt = { step, result, error, value: undefined, stops: true };
    return undefined;
  }

  #arrive({ entries, onArrival }: Retracing): Promise<void> {
    [this.#entries, this.#retracing, this.#stop] = [entries, undefined, undefined];
    return onArrival(entries.at(-1)?.logged ?? 0);
  }

  async #repeat({ done, step: written, call: then }: Entry, step: Step, call: Call, loop: TrailLoop): Promise<Outcome> {
    // The page has moved on since its condition held.
    if (!done?.result) return loop.run({ ...step, when: undefined }, call);
    if (done.step === written) call.log.move(done.result.index, step.position);
    // An included file starts with fresh variables, and this step may have replaced one of them.
    for (const name of variablesMadeBy([step], call.session.verbs)) {
      const value = then.variables.get(name);
      if (value !== undefined && value !== call.variables.get(name)) call.variables.set(name, value, { foreign: true });
    }
    return done as Outcome;
  }
}

function changeError(what: string, earlier: Entry | undefined, position: SourcePosition | undefined): SnaprefError {
  const ran = earlier?.done?.result;
  const which = ran ? `step ${ran.index + 1}, ${ran.title},` : "a step";
  return cannotGoOn(`${which} has already run and ${what}`, position);
}

export function cannotGoOn(
  why: string,
  position?: SourcePosition,
  hint = "undo that change, or close the session and run the test again",
): SnaprefError {
  return new SnaprefError("usage", `the test cannot go on, because ${why}`, { position, hint });
}
