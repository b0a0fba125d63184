// A test that waits, with its pages open, and can go on with a playbook that has been mended meanwhile.
import { type Deadline, hashOf } from "../../base/index.ts";
import type { Call } from "../engine/call.ts";
import type { Observer } from "../engine/observer.ts";
import { recordEvent } from "../engine/run-steps.ts";
import { variablesMadeBy } from "../engine/teardown.ts";
import { testTimeout } from "../engine/timeouts.ts";
import { cannotGoOn, type Line, Trail } from "../engine/trail.ts";
import type { Playbook } from "../playbook/playbook.ts";
import { namesIn } from "../playbook/step-loader.ts";
import type { Policy } from "../policy/policy.ts";
import type { AttemptResult } from "../results/result.ts";
import type { Attempt } from "./attempt.ts";
import { programOf } from "./program.ts";
import { defineOwnVariables } from "./start-variables.ts";

/** What the browser was opened with, or the whole attempt goes by. Each is given with its name in a playbook. */
const FIXED_KEYS = {
  login: "login",
  users: "users",
  emulate: "emulate",
  http: "http",
  row: "row",
  pageErrors: "page_errors",
  waitForWork: "wait_for_work",
  screenshotMode: "screenshot_mode",
} as const;

export interface Pausing {
  /** Otherwise a test pauses on a failure only once it has been resumed. */
  onFailure: boolean;
  /** The line of a step to pause before. */
  at?: Line;
  /** It also pauses when all of its steps have passed, before its teardown. */
  atEnd?: boolean;
  /** The test is torn down when this resolves. No time runs meanwhile. */
  hold(test: PausedTest): Promise<void>;
}

export interface Resumption {
  /** The same test, read again. */
  playbook: Playbook;
  /** Fails the running step when it ends. */
  stop: Deadline;
  /** From here on. */
  policy: Policy;
  observer?: Observer;
}

export async function runWithPauses(attempt: Attempt, pausing: Pausing): Promise<void> {
  const trail = new Trail(pausing.at);
  await attempt.runSteps(async (call) => attempt.program?.run({ ...call, trail }));
  if (!(trail.hasStopped || pausing.atEnd || (pausing.onFailure && !attempt.call.log.ok))) return;
  attempt.stopwatch.stop();
  await pausing.hold(new PausedTest(attempt, trail)).finally(() => attempt.stopwatch.goOn());
}

export class PausedTest {
  readonly #attempt: Attempt;
  readonly #trail: Trail;
  /** The playbook's `vars` that are in force, as written. */
  #vars: Playbook["vars"];

  constructor(attempt: Attempt, trail: Trail) {
    this.#attempt = attempt;
    this.#trail = trail;
    this.#vars = attempt.playbook.vars;
  }

  get call(): Call {
    return this.#attempt.call;
  }

  get playbook(): Playbook {
    return this.#attempt.playbook;
  }

  /** It waits at the line that it was told to, and not at a failure. */
  get isAtLine(): boolean {
    return this.#trail.hasStopped;
  }

  result(): Promise<AttemptResult> {
    return this.#attempt.result();
  }

  /** Runs the rest of the steps, and says whether one of them failed. Throws, with nothing run, if it cannot go on. */
  resume(resumption: Resumption): Promise<boolean> {
    const { stopwatch } = this.#attempt;
    stopwatch.goOn();
    return this.#runRest(resumption).finally(() => stopwatch.stop());
  }

  async #runRest({ playbook, stop, policy, observer }: Resumption): Promise<boolean> {
    const [attempt, trail] = [this.#attempt, this.#trail];
    const { session, log, observers, settings } = attempt.call;
    const call = { ...attempt.call, policy, overlays: [...(playbook.overlays ?? []), ...session.overlays] };
    // There is no step to try again, so going on would only forget the error.
    if (attempt.hasLateError)
      throw cannotGoOn("the page threw an error after its last step", undefined, "fix the page, and run it again");
    refuseOtherKeys(this.playbook, playbook);
    this.#renewVariables(playbook, call);
    const program = await programOf(playbook);
    const reason = this.#reason();
    let firstNew = Infinity;
    trail.retrace(async (logged) => {
      log.forgetFrom(logged);
      if (log.ok) attempt.watcher.forgetFailure();
      Object.assign(attempt, { playbook, program, call, isResumed: true });
      await recordEvent("resume", reason, call);
      firstNew = log.length;
    });

    const parent = call.parent.child(testTimeout(playbook.timeoutMs, settings), "the playbook");
    const leave = stop.onEnd((why) => parent.abort(why));
    const running = { ...call, parent, trail, observers: observer ? [...observers, observer] : observers };
    const ended = program.run(running);
    const thrown = await ended.then(
      () => undefined,
      (error: unknown) => error,
    );
    leave();
    parent.dispose();
    await trail.endRetracing(thrown);
    await attempt.runSteps(() => ended);
    return log.results().some(({ ok, index }) => !ok && index >= firstNew);
  }

  #reason(): string {
    const failed = this.call.log.results().findLast(({ ok }) => !ok);
    return this.isAtLine || !failed ? "after --pause-at" : `after the failure of ${failed.title}`;
  }

  /** A variable may change if no step has read it yet, not even through another one. */
  #renewVariables(playbook: Playbook, call: Call): void {
    const [before, { vars }] = [this.#vars, playbook];
    const names = Object.keys(vars);
    const differs = (name: string): boolean => hashOf([vars[name]]) !== hashOf([before[name]]);
    const changed = new Set([...names, ...Object.keys(before)].filter(differs));
    for (const name of changed)
      for (const other of names) if (namesIn([vars[other]]).includes(name)) changed.add(other);
    const ran = this.#trail.steps.map(({ fragment, ...step }) => [step, fragment?.vars]);
    const used = namesIn(ran).find((name) => changed.has(name));
    if (used !== undefined) throw cannotGoOn(`the variable ${used} has changed, and a step has already read it`);
    call.variables.declareSecrets(playbook.secrets);
    const replaced = variablesMadeBy(this.#trail.steps, call.session.verbs);
    const renewed = Object.fromEntries(
      Object.entries(vars).filter(([name]) => changed.has(name) && !replaced.has(name)),
    );
    defineOwnVariables({ ...playbook, vars: renewed }, call);
    this.#vars = vars;
  }
}

function refuseOtherKeys(before: Playbook, now: Playbook): void {
  const keys = Object.keys(FIXED_KEYS) as (keyof typeof FIXED_KEYS)[];
  const changed = keys.find((key) => hashOf([before[key]]) !== hashOf([now[key]]));
  if (changed) throw cannotGoOn(`its ${FIXED_KEYS[changed]} has changed`);
}
