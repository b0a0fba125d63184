// What a session did, kept in its process's memory for `export`.
import { type Deadline, formatDuration, limitError } from "../../base/index.ts";
import type { Emulation, Query } from "../../browser/index.ts";
import { type Call, type Observer, type Outcome, type ReadyStep, rootOf, type Session } from "../../dsl/index.ts";
import { type Entry, journalEntry, recordedStep } from "./entry.ts";
import { type Proof, proveTargets } from "./proof.ts";
import { SecretVariables } from "./secrets.ts";

/** The playbook keys that the session was opened with. */
export interface Opening {
  login?: string;
  emulate?: Emulation;
}

/** Its values are as a playbook writes them. */
export interface RecordedStep {
  verb: string;
  /** The field that the short form's value stands for, if there is one. */
  short?: string;

  keys: Record<string, unknown>;
  note?: string;
  /** A session that the first release opened says neither of these. */
  asserts?: boolean;
  /** The absolute paths among its values that it reads. */
  inputs?: string[];
  /** The steps that it groups. */
  steps?: RecordedStep[];
}

/** A journal as plain data. It holds no secret. */
export interface JournalData extends Opening {
  steps: RecordedStep[];
  secrets: { name: string; env: string }[];
}

const isLost = (own: Call["try"]): boolean =>
  own !== undefined && (["again", "failed"].includes(own.state) || isLost(own.outer));
const outermost = (own: Call["try"]): Call["try"] => (own?.outer ? outermost(own.outer) : own);

/** Puts the steps of each try back in a `retry`. `tries` has the try of each step. */
function grouped(steps: RecordedStep[], tries: Call["try"][]): RecordedStep[] {
  const groups = new Map<unknown, RecordedStep>();
  for (const [index, step] of steps.entries()) {
    const own = outermost(tries[index]);
    const earlier = groups.get(own)?.steps ?? [];
    groups.set(
      own ?? step,
      own ? { verb: "retry", keys: { timeout: formatDuration(own.timeoutMs) }, steps: [...earlier, step] } : step,
    );
  }
  return [...groups.values()];
}

export class Journal implements Observer {
  readonly #session: Session;
  readonly #opening: Opening;
  #entries: (Entry & { try?: Call["try"] })[] = [];
  /** Each capture's value, by its name. */
  readonly #captured = new Map<string, unknown>();
  readonly #harmless = new WeakSet<Deadline>();
  readonly #proofs = new WeakMap<ReadyStep, Map<Query, Proof>>();
  #overflowed = false;

  /** Begins to follow `session`. */
  constructor(session: Session, opening: Opening = {}) {
    this.#session = session;
    this.#opening = opening;
    session.observers.push(this);
  }

  async beforeStep(ready: ReadyStep, { inner }: Call): Promise<void> {
    // The verb that runs an inner step is exported in its place.
    if (!inner && !ready.verb.groups)
      this.#proofs.set(ready, await proveTargets(ready, this.#session.contexts.get(ready.user)));
  }

  changedNothing(step: Deadline): void {
    this.#harmless.add(step);
  }

  /** `env` has the secrets' values, for a replay in this process. Masking happens now, as a secret may be learnt late. */
  read(): { recording: JournalData; env: Record<string, string> } {
    const { redactor, settings } = this.#session;
    if (this.#overflowed) throw limitError("maxSteps", settings.limits, "the session has run too many steps to export");
    const variables = new SecretVariables(redactor, this.#captured.keys());
    const used = new Set(this.#entries.flatMap(({ uses }) => [...uses].map(rootOf)));
    const kept = this.#entries.filter(
      ({ onlyRead, others, try: own }) => !isLost(own) && (!onlyRead || used.has(String(others.capture))),
    );
    const steps = kept.map((entry) => recordedStep(entry, variables));
    const secrets = variables.all();
    return {
      recording: {
        ...this.#opening,
        steps: grouped(
          steps,
          kept.map((entry) => entry.try),
        ),
        secrets: secrets.map(({ name, env }) => ({ name, env })),
      },
      env: Object.fromEntries(secrets.map(({ env, value }) => [env, value])),
    };
  }

  afterStep(outcome: Outcome, call: Call): void {
    // Only the try that passed is kept of a `retry`.
    this.#entries = this.#entries.filter((entry) => !isLost(entry.try));
    const { ready, error, step } = outcome;
    const proofs = ready && this.#proofs.get(ready);
    if (error || !ready || !proofs) return;
    const { baseUrl, limits } = this.#session.settings;
    // A playbook's own variable may have taken the name of a capture.
    const holdsCapture = (name: string): boolean =>
      this.#captured.has(name) && (name === step.capture || this.#captured.get(name) === call.variables.get(name));
    const isLive = (variable: string): boolean =>
      variable === "unique" || variable.startsWith("env.") || holdsCapture(rootOf(variable));
    // Code that can throw is a check of its own.
    const isOnlyLooking = step.capture === undefined && !/\bthrow\b/.test(JSON.stringify(step.fields));
    const changedNothing = isOnlyLooking && this.#harmless.has(ready.deadline);
    const entry = journalEntry(outcome, ready, { proofs, baseUrl, isLive, changedNothing });
    // A variable that is set by hand no longer holds what was captured.
    for (const [name, field] of Object.entries(ready.verb.fields))
      if (field.kind === "variables")
        for (const set of Object.keys(ready.fields[name] ?? {})) this.#captured.delete(set);
    if (entry.onlyRead && step.capture === undefined) return;
    if (step.capture !== undefined) this.#captured.set(step.capture, call.variables.get(step.capture));
    if (this.#entries.length < limits.maxSteps) this.#entries.push({ ...entry, try: call.try });
    else this.#overflowed = true;
  }
}
