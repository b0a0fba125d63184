// The steps of a recording, in the order in which they began. A step keeps its place while more is learnt about it.
import { messageOf, type Redactor } from "../../base/index.ts";
import type { Page } from "../../browser/index.ts";
import { type Entry, recordedStep } from "../export/entry.ts";
import type { JournalData } from "../export/journal.ts";
import { SecretVariables } from "../export/secrets.ts";

/** Not yet masked. `hidesText` says that its text is a secret, though the redactor may not know that yet. */
export type Written = Omit<Entry, "onlyRead" | "uses"> & { hidesText?: boolean };

export interface Slot {
  /** The tab that it happened in. */
  readonly page: Page | undefined;
  /** By `performance.now`. */
  readonly began: number;
  /** Empty while it is not known, or if it does not belong in the playbook. */
  entries: Written[];
  /** What a replay must do first, such as going to its tab. */
  before: Written[];
  /** The person took it out, whatever is told of it later. */
  isUndone?: boolean;
}

export interface StepListeners {
  changed(recorded: JournalData): void;
  /** Gets each reason once, masked. */
  lost(reason: string): void;
}

export class StepList {
  readonly slots: Slot[] = [];
  readonly #redactor: Redactor;
  readonly #listeners: StepListeners;
  readonly #reasons = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #told = JSON.stringify({ steps: [], secrets: [] });

  constructor(redactor: Redactor, listeners: StepListeners) {
    this.#redactor = redactor;
    this.#listeners = listeners;
  }

  /** Takes the next place. */
  add(page: Page | undefined): Slot {
    const slot = { page, began: performance.now(), entries: [], before: [] };
    this.slots.push(slot);
    return slot;
  }

  /** Makes changes one at a time, in the order in which they were asked for, and tells of each. */
  change(work: () => Promise<void> | void): void {
    this.#queue = this.#queue
      .then(work)
      .then(() => this.#tell())
      .catch((error: unknown) => this.lost(messageOf(error)));
  }

  /** Something that the person did could not be written down. */
  lost(reason: string): void {
    if (!this.#reasons.has(reason)) this.#listeners.lost(this.#redactor.text(reason));
    this.#reasons.add(reason);
  }

  /** Resolves when no change is waiting. */
  async settled(): Promise<void> {
    for (let awaited; awaited !== this.#queue;) await (awaited = this.#queue);
  }

  /** The newest step that is in the playbook. */
  latest(): Slot | undefined {
    return this.slots.findLast(({ entries }) => entries.length > 0);
  }

  /** Takes the last step out. A change of tabs stays, since the steps that follow count on it. */
  takeBack(): void {
    const slot = this.latest();
    const taken = slot?.entries.at(-1);
    if (slot) Object.assign(slot, { entries: slot.entries.slice(0, -1), isUndone: true });
    // A dialog that nobody answers would block every later step.
    if (taken?.verb.name === "dialog") this.takeBack();
  }

  /** Masking happens now, as a secret may be learnt late. */
  read(): JournalData {
    const variables = new SecretVariables(this.#redactor, []);
    const steps = this.slots
      .slice(0, this.slots.findLastIndex(({ entries }) => entries.length > 0) + 1)
      .flatMap(({ before, entries }) => [...before, ...entries])
      .map((entry) => recordedStep(entry, variables, entry.hidesText));
    return { steps, secrets: variables.all().map(({ name, env }) => ({ name, env })) };
  }

  #tell(): void {
    const recorded = this.read();
    const text = JSON.stringify(recorded);
    if (text === this.#told) return;
    this.#told = text;
    this.#listeners.changed(recorded);
  }
}
