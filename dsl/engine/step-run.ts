import { type Deadline, limitError, poll, SnaprefError, Unmet } from "../../base/index.ts";
import type { BrowserContext, Page, Query, Waited } from "../../browser/index.ts";
import { runChecked } from "../checks/absence-on-page.ts";
import { cutsPassedOn, refuseNegativeOnCut } from "../checks/cut-values.ts";
import { stopSlowTarget } from "../checks/slow-target.ts";
import { refuseWordsInAbsenceCheck, stepWarnings, targetsOf } from "../checks/written-step.ts";
import { type Check, judge } from "../matchers/match.ts";
import { readMatchers } from "../matchers/read-matchers.ts";
import type { Step } from "../playbook/playbook.ts";
import type { OverlayRound, StepNotes } from "../results/result.ts";
import type { StepContext } from "../step/context.ts";
import { readStep } from "../step/read-step.ts";
import { stepTitle } from "../step/title.ts";
import { runsParts, type Verb } from "../step/verb.ts";
import type { TargetReading } from "../targets/parse-text.ts";
import { withTargetsWritten } from "../targets/write.ts";
import { type Cut, cutsWithin } from "../variables/cuts.ts";
import { NO_SUBSTITUTION } from "../variables/substitution.ts";
import type { Call } from "./call.ts";
import { conditionHolds } from "./condition.ts";
import type { Outcome, ReadyStep } from "./observer.ts";
import { OverlayWatch } from "./overlays.ts";
import { acts, actsOnPage, addWaits, askAheadOfNext, awaitWork, awaitWorkBefore } from "./page-work.ts";
import { authorise, folderOf, resolveFields, resolveOptions } from "./prepare-step.ts";
import { runTries } from "./retry.ts";
import { openRecord, type OpenRecord } from "./step-log.ts";
import { whyPassedOver } from "./teardown.ts";
import { defaultStepTimeout, loadsPage, scaled } from "./timeouts.ts";

const WAIT_PAUSES_MS = [10, 25, 50, 100];

/** The step loop, through which inner and included steps run. It is passed in because it imports this file. */
interface StepLoop {
  runStep(step: Step, call: Call): Promise<Outcome>;
  runSteps(steps: readonly Step[], call: Call, onOutcome?: (outcome: Outcome) => void): Promise<Outcome | undefined>;
}

/** One step while it runs, and what becomes known about it. */
export class StepRun {
  readonly record: OpenRecord;
  user: string | undefined;
  ready: ReadyStep | undefined;
  /** The steps after this one run even if it fails. */
  goesOn: boolean;
  /** One of the steps that it includes or groups has failed, and is already on record. */
  failedPart: Outcome | undefined;
  /** An inner step failed and let the verb go on. This step then fails too, and lets the playbook go on. */
  innerError: SnaprefError | undefined;
  readonly #step: Step;
  #call: Call;
  readonly #loop: StepLoop;
  readonly #check: Check = {};
  /** What the step and its `when` have looked for. */
  readonly #targets: Query[] = [];
  readonly #cuts: Cut[] = [];
  #capture: string | undefined;

  constructor(step: Step, call: Call, loop: StepLoop) {
    this.record = openRecord(step, call);
    this.user = call.user;
    this.goesOn = step.on_error === "continue";
    this.#step = step;
    this.#call = call;
    this.#loop = loop;
  }

  /** The step's value, or its error. */
  async perform(): Promise<unknown> {
    const [step, call] = [this.#step, this.#call];
    const verb = call.session.verbs.get(step.verb);
    if (!verb) throw new SnaprefError("usage", `this session has no verb ${step.verb}`);
    this.record.title = stepTitle(verb, step);
    const passedOver = whyPassedOver(step, call);
    if (passedOver) return void Object.assign(this.record, { skipped: true, notices: [passedOver] });
    const substitution = call.substitute ? call.variables.substitution(call.policy) : NO_SUBSTITUTION;
    const reading = { substitution, live: call.file === undefined };
    const options = resolveOptions(step, reading);
    if (options.label) this.record.label = options.label;
    // Through the call, it also reaches the steps that this one includes or runs.
    if (options.wait_for_work === false) this.#call = { ...call, settings: { ...call.settings, waitForWork: false } };
    this.user = options.as ?? call.user;
    this.goesOn = options.on_error === "continue";
    this.#capture = options.capture;
    Object.assign(this.#check, { pick: options.pick, matchAs: verb.matchAs, laterKeys: verb.laterKeys });

    // Loading the package takes long enough to use up a short timeout.
    if (step.matchers?.expect) await import("expect");
    const deadline = call.parent.child(this.#timeoutOf(verb, options.timeout), verb.name);
    this.#check.deadline = deadline;
    try {
      deadline.throwIfEnded();
      const context = this.#verbContext(deadline);
      const waiter = { call: this.#call, user: this.user, deadline };
      const awaitPage = async (): Promise<void> => this.#note({ waited: await awaitWork(waiter, { onPage: true }) });
      if (step.when && !(await deadline.race(conditionHolds(step.when, reading, context, awaitPage, this.#targets)))) {
        this.record.skipped = true;
        return undefined;
      }
      return await this.#match(await this.#run(verb, reading, context));
    } catch (error) {
      if (deadline.isUp && !call.parent.reason)
        await stopSlowTarget(this.#targets, call.session.contexts.get(this.user));
      throw error;
    } finally {
      deadline.dispose();
    }
  }

  #timeoutOf(verb: Verb, stated: number | undefined): number {
    const [step, call] = [this.#step, this.#call];
    // A timeout of 0 is Go SnapRef's way to say "the default".
    const ms = stated ? scaled(stated, call.settings) : defaultStepTimeout(verb, step, call.settings);
    if (!call.try || runsParts(verb)) return ms;
    return call.try.timeFor(ms, { isStated: Boolean(stated), loadsPage: loadsPage(verb, step) }, call);
  }

  async #run(verb: Verb, reading: TargetReading, context: StepContext): Promise<unknown> {
    const [step, call, { deadline }] = [this.#step, this.#call, context];
    const parsed = resolveFields(verb, step, reading);
    this.record.title = stepTitle(verb, step, parsed);
    if (step.matchers) this.#check.matchers = readMatchers(step.matchers, reading.substitution);
    this.#targets.push(...targetsOf(verb, parsed));
    refuseWordsInAbsenceCheck(verb, parsed, this.#check.matchers);
    this.#note({ warnings: stepWarnings(verb, parsed, this.#check.matchers) });
    if (call.substitute) this.#cuts.push(...cutsPassedOn(verb, step, call.variables));
    const { substitution } = reading;
    const ready = {
      step,
      verb,
      deadline,
      substitution,
      user: this.user,
      ...authorise(verb, parsed, call),
    };
    const holdsNow = (): Promise<boolean> => this.#holdsNow(ready);
    const { waited, hint } = await awaitWorkBefore(ready, call, { matchers: this.#check.matchers, holdsNow });
    this.#note({ waited });
    if (call.overlays?.length && actsOnPage(ready)) {
      const onWaited = (forOverlay: Waited): void => this.#note({ waited: forOverlay });
      const onRound = (round: OverlayRound): void => void (this.record.overlays ??= []).push(round);
      await new OverlayWatch(ready, call, { ...this.#loop, onWaited, onRound }).begin();
    }
    for (const observer of call.observers)
      if (observer.beforeStep) await deadline.race(Promise.resolve(observer.beforeStep(ready, call)));
    this.ready = ready;
    askAheadOfNext(ready, call);
    if (acts(ready)) call.session.lastAction = { at: performance.now(), onPage: actsOnPage(ready) };
    try {
      const running = runChecked(ready, this.#check.matchers, context);
      // A fragment's steps end with this deadline by themselves, and the one that was running must be recorded first.
      return await (runsParts(verb) ? running : deadline.race(running));
    } catch (error) {
      if (hint && deadline.isUp && error instanceof SnaprefError && error !== call.parent.reason)
        error.details.hint = [error.details.hint, hint].filter(Boolean).join("\n");
      throw error;
    } finally {
      if (ready.grant === "drive") call.session.contexts.get(this.user)?.refs.noteAction();
    }
  }

  /** Lets a check look once. */
  async #holdsNow({ verb, fields, deadline }: ReadyStep): Promise<boolean> {
    const once = deadline.child(0);
    const look = async (): Promise<unknown> => verb.run(fields as never, this.#verbContext(once));
    return once
      .finishing(look)
      .then(
        () => true,
        () => false,
      )
      .finally(() => once.dispose());
  }

  async #judge(whole: unknown, subject?: string): ReturnType<typeof judge> {
    const judgement = await judge(whole, { ...this.#check, subject }, this.#call.session.redactor);
    // A value meant for a secret variable is a secret even when its matchers fail.
    if (this.#capture !== undefined) this.#call.variables.learn(this.#capture, judgement.value);
    return judgement;
  }

  async #match(whole: unknown): Promise<unknown> {
    const { value, assert, alsoMatched, error } = await this.#judge(whole);
    if (assert) this.record.assert = assert;
    if (alsoMatched) this.record.also_matched = alsoMatched;
    else delete this.record.also_matched;
    // Captured even when a matcher fails: teardown may need it to remove what the step made.
    if (this.#capture !== undefined && value !== undefined) {
      this.#call.variables.set(this.#capture, value, { foreign: true });
      this.#call.variables.noteCuts(this.#capture, cutsWithin(this.#cuts, this.#check.pick ?? ""));
      this.record.captured = { [this.#capture]: value };
    }
    if (error) throw error;
    refuseNegativeOnCut(this.#cuts, this.#check.pick, this.#check.matchers);
    return whole === undefined ? undefined : value;
  }

  #verbContext(deadline: Deadline): StepContext {
    const call = this.#call;
    const { session, settings, policy, variables } = call;
    const { redactor } = session;
    const browser = async (): Promise<BrowserContext> =>
      session.contexts.get(this.user) ?? deadline.race(session.browser(this.user, call.observers));
    const page = async (): Promise<Page> => (await browser()).page(deadline);
    return {
      deadline,
      settings,
      policy,
      redactor,
      check: this.#check,
      session,
      folder: folderOf(call),
      file: call.file ?? call.codeFile,
      get signal() {
        return deadline.signal;
      },
      browser,
      page,
      url: async () => (await page()).url,
      waitFor: (what, look) => waitFor(what, look, deadline),
      mismatch: async (value, subject) => (await this.#judge(value, subject)).error,
      note: (notes) => this.#note(notes),
      noteCut: (cut) => this.#cuts.push(cut),
      warn: (text) => this.#note({ warnings: [text] }),
      addSecret: (value) => redactor.add(value, { declared: true }),
      getVariable: (name) => variables.get(name),
      setVariable: (name, value) => variables.set(name, value),
      include: (file, values) => this.#include(file, values, deadline),
      retry: () => this.#retry(deadline),
      step: (written) => this.#innerStep(written, deadline),
    };
  }

  async #innerStep(written: unknown, deadline: Deadline): Promise<unknown> {
    const step = {
      ...readStep(withTargetsWritten(written, this.#targets), this.#call.session.verbs),
      position: this.#step.position,
    };
    const call = { ...this.#call, parent: deadline, substitute: false, user: this.user, inner: true, try: undefined };
    const { value, error, stops, notes } = await this.#loop.runStep(step, call);
    if (notes) this.#note(notes);
    if (error && stops) throw error;
    this.innerError ??= error;
    return value;
  }

  #note({ element, screenshot, attachments, warnings, notices, waited }: StepNotes): void {
    const { record } = this;
    if (waited) record.waited = addWaits(record.waited, waited);
    if (element) record.element = element;
    if (screenshot) record.screenshot = screenshot;
    if (attachments?.length) record.attachments = [...(record.attachments ?? []), ...attachments];
    if (warnings?.length) record.warnings = [...new Set([...(record.warnings ?? []), ...warnings])];
    if (notices?.length) record.notices = [...(record.notices ?? []), ...notices];
  }

  async #include(file: string, values: Record<string, unknown>, deadline: Deadline): Promise<void> {
    const [{ position, fragment: loaded }, call] = [this.#step, this.#call];
    const { limits } = call.settings;
    const trace = [...(position ? [position] : []), ...(call.trace ?? [])];
    if (trace.length > limits.maxIncludeDepth)
      throw limitError("maxIncludeDepth", limits, `includes are nested ${trace.length} deep`);
    const loading = { verbs: call.session.verbs, limits, policy: call.policy };
    const fragment = loaded ?? (await import("../playbook/load.ts")).loadFragment(file, trace, loading);

    const variables = call.variables.scope();
    variables.declareSecrets(fragment.secrets);
    variables.define(values);
    variables.defineWritten(
      Object.fromEntries(Object.entries(fragment.vars).filter(([name]) => !variables.has(name))),
      call.policy,
    );
    const inFragment = { ...call, parent: deadline, substitute: true, user: this.user, file, variables, trace };
    this.#endParts(await this.#runParts(fragment.steps, inFragment));
  }

  async #retry(deadline: Deadline): Promise<void> {
    const { body, fragment } = this.#step;
    const steps = (call: Call): Promise<unknown> => this.#runParts(fragment?.steps ?? [], call);
    this.#endParts(await runTries(body ?? steps, { ...this.#call, user: this.user }, deadline));
  }

  /** An agent is told of this step alone, so it takes on their warnings. */
  #runParts(steps: readonly Step[], call: Call): Promise<Outcome | undefined> {
    return this.#loop.runSteps(steps, call, ({ notes }) => this.#note({ warnings: notes?.warnings }));
  }

  #endParts(failed: Outcome | undefined): void {
    this.failedPart = failed;
    if (failed?.stops) throw failed.error;
  }
}

function waitFor<T>(
  what: string,
  look: () => T | Promise<T>,
  deadline: Deadline,
): Promise<Exclude<T, undefined | null | false>> {
  const notYet = new Unmet(() => new SnaprefError("timeout", `${what} did not come in time`));
  return poll(deadline, what, { pausesMs: WAIT_PAUSES_MS }, async () => {
    deadline.waitingFor(what);
    const value = await look();
    return value === undefined || value === null || value === false
      ? notYet
      : (value as Exclude<T, undefined | null | false>);
  });
}
