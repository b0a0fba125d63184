import type { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { limitError } from "../../base/limits.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import type { Call, Outcome, ReadyStep } from "./call.ts";
import { conditionHolds } from "./condition.ts";
import { type Check, judge } from "../matchers/match.ts";
import { readMatchers } from "../matchers/read-matchers.ts";
import type { Step } from "../playbook/playbook.ts";
import { authorise, folderOf, resolveFields, resolveOptions } from "./prepare-step.ts";
import { readStep } from "../step/read-step.ts";
import type { StepNotes, StepResult } from "../results/result.ts";
import { stepTitle } from "../step/title.ts";
import { NO_SUBSTITUTION } from "../variables/substitution.ts";
import type { TargetReading } from "../targets/parse-text.ts";
import type { Verb, VerbContext } from "../step/verb.ts";

export const DEFAULT_TIMEOUT_MS = 10_000;

type StepsRunner = (steps: readonly Step[], call: Call) => Promise<Outcome | undefined>;

/** A step of an included file failed, and is already on record. */
export class FragmentStopped extends SnaprefError {
  readonly outcome: Outcome;

  constructor(outcome: Outcome) {
    super(outcome.error?.errorClass ?? "internal", outcome.error?.message ?? "", outcome.error?.details);
    this.outcome = outcome;
  }
}

/** One step while it runs, and what becomes known about it. */
export class StepRun {
  readonly record: Omit<StepResult, "index" | "ok" | "duration_ms">;
  user: string | undefined;
  ready: ReadyStep | undefined;
  /** The steps after this one run even if it fails. */
  goesOn: boolean;
  readonly #step: Step;
  readonly #call: Call;
  readonly #runSteps: StepsRunner;
  readonly #check: Check = {};
  #capture: string | undefined;

  constructor(step: Step, call: Call, runSteps: StepsRunner) {
    const { verb, label, position } = step;
    this.record = {
      verb,
      title: verb,
      ...(label && { label }),
      ...(position && { position }),
      ...(call.teardown && { teardown: true }),
    };
    this.user = call.user;
    this.goesOn = step.on_error === "continue";
    this.#step = step;
    this.#call = call;
    this.#runSteps = runSteps;
  }

  /** The step's value, or its error. */
  async perform(): Promise<unknown> {
    const [step, call] = [this.#step, this.#call];
    const verb = call.session.verbs.get(step.verb);
    if (!verb) throw new SnaprefError("usage", `this session has no verb ${step.verb}`);
    this.record.title = stepTitle(verb, step);
    const substitution = call.substitute ? call.variables.substitution(call.policy) : NO_SUBSTITUTION;
    const reading = { substitution, live: !step.position };
    const options = resolveOptions(step, reading);
    if (options.label) this.record.label = options.label;
    this.user = options.as ?? call.user;
    this.goesOn = options.on_error === "continue";
    this.#capture = options.capture;
    Object.assign(this.#check, { pick: options.pick, matchAs: verb.matchAs });

    // Loading the package takes long enough to use up a short timeout.
    if (step.matchers?.expect) await import("expect");
    // A timeout of 0 is Go SnapRef's way to say "the default".
    const deadline = call.parent.child(options.timeout || (verb.timeoutMs ?? DEFAULT_TIMEOUT_MS), verb.name);
    try {
      deadline.throwIfEnded();
      const context = this.#verbContext(deadline);
      if (step.when && !(await deadline.race(conditionHolds(step.when, reading, context)))) {
        this.record.skipped = true;
        return undefined;
      }
      return await this.#match(await this.#run(verb, reading, context));
    } finally {
      deadline.dispose();
    }
  }

  async #run(verb: Verb, reading: TargetReading, context: VerbContext): Promise<unknown> {
    const [step, call, { deadline }] = [this.#step, this.#call, context];
    const parsed = resolveFields(verb, step, reading);
    this.record.title = stepTitle(verb, step, parsed);
    if (step.matchers) this.#check.matchers = readMatchers(step.matchers, reading.substitution);
    const { substitution } = reading;
    const ready = {
      step,
      verb,
      deadline,
      substitution,
      user: this.user,
      ...authorise(verb, parsed, step, call),
    };
    if (call.hooks.before) await deadline.race(Promise.resolve(call.hooks.before(ready)));
    this.ready = ready;
    try {
      const running = Promise.resolve(verb.run(ready.fields as never, context));
      // A fragment's steps end with this deadline by themselves, and the one that was running must be recorded first.
      return await (verb.includes ? running : deadline.race(running));
    } finally {
      if (ready.grant === "drive") call.session.contexts.get(this.user)?.refs.noteAction();
    }
  }

  async #judge(whole: unknown): ReturnType<typeof judge> {
    const verdict = await judge(whole, this.#check, this.#call.session.redactor);
    // A value meant for a secret variable is a secret even when its matchers fail.
    if (this.#capture !== undefined) this.#call.variables.learn(this.#capture, verdict.value);
    return verdict;
  }

  async #match(whole: unknown): Promise<unknown> {
    const { value, assert, error } = await this.#judge(whole);
    if (assert) this.record.assert = assert;
    // Captured even when a matcher fails: teardown may need it to remove what the step made.
    if (this.#capture !== undefined && value !== undefined) {
      this.#call.variables.set(this.#capture, value, { foreign: true });
      this.record.captured = { [this.#capture]: value };
    }
    if (error) throw error;
    return whole === undefined ? undefined : value;
  }

  #verbContext(deadline: Deadline): VerbContext {
    const call = this.#call;
    const { session, settings, policy, variables } = call;
    const folder = folderOf(this.#step, call);
    const browser = async (): Promise<BrowserContext> =>
      session.contexts.get(this.user) ?? deadline.race(session.browser(this.user));
    return {
      deadline,
      settings,
      policy,
      folder,
      redactor: session.redactor,
      file: this.#step.position?.file,
      browser,
      page: async () => (await browser()).page(deadline),
      mismatch: async (value) => (await this.#judge(value)).error,
      note: (notes) => this.#note(notes),
      setVariable: (name, value) => variables.set(name, value),
      include: (file, values) => this.#include(file, values, deadline),
      step: async (written) => {
        const step = { ...readStep(written, session.verbs), position: this.#step.position };
        const part = new StepRun(
          step,
          { ...call, parent: deadline, substitute: false, user: this.user },
          this.#runSteps,
        );
        try {
          return await part.perform();
        } finally {
          this.#note(part.record);
        }
      },
    };
  }

  #note({ element, screenshot, attachments, warnings }: StepNotes): void {
    const { record } = this;
    if (element) record.element = element;
    if (screenshot) record.screenshot = screenshot;
    if (attachments?.length) record.attachments = [...(record.attachments ?? []), ...attachments];
    if (warnings?.length) record.warnings = [...(record.warnings ?? []), ...warnings];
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
    const stopped = await this.#runSteps(fragment.steps, {
      ...call,
      parent: deadline,
      substitute: true,
      user: this.user,
      variables,
      trace,
    });
    if (stopped) throw new FragmentStopped(stopped);
  }
}
