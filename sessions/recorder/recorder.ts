// Writes down what a person does in a session's tabs.
import { Deadline, SnaprefError } from "../../base/index.ts";
import {
  type CheckKind,
  type DurableTarget,
  type ElementHandle,
  type Frame,
  type RecordingReport,
  type RecordingScript,
  type ToolbarState,
} from "../../browser/index.ts";
import { createCall, type Observer, readStep, runStep, type Session, targetToPaste } from "../../dsl/index.ts";
import { journalEntry } from "../export/entry.ts";
import type { JournalData, RecordedStep } from "../export/journal.ts";
import { stepText } from "../export/playbook-text.ts";
import { proveTargets } from "../export/proof.ts";
import { ContextRecorder } from "./context-recorder.ts";
import { StepList } from "./step-list.ts";

export interface RecorderOptions {
  /** Shows the toolbar in each tab. */
  toolbar: boolean;
  /** Gets the whole recording whenever it has changed. */
  onChange(recorded: JournalData): void;
  /** Something that the person did could not be written down. The recording goes on. */
  onLost(error: SnaprefError): void;
  /** Gets each target that is picked with the toolbar, as a playbook writes it. */
  onPick?(target: string): void;
}

export class Recorder {
  readonly #session: Session;
  readonly #options: RecorderOptions;
  readonly #steps: StepList;
  /** By user. */
  readonly #recorders = new Map<string | undefined, ContextRecorder>();
  #toolbar: ToolbarState | undefined;
  #performing = 0;

  private constructor(session: Session, options: RecorderOptions) {
    this.#session = session;
    this.#options = options;
    this.#toolbar = options.toolbar ? { steps: 0 } : undefined;
    this.#steps = new StepList(session.redactor, {
      changed: (recorded) => {
        const checks = recorded.steps.slice(this.#toolbar?.steps).filter(({ asserts }) => asserts);
        this.#tellOf("Added", checks);
        this.#show({ steps: recorded.steps.length });
        options.onChange(recorded);
      },
      lost: (reason) => {
        this.#say("A step may be missing", reason);
        options.onLost(new SnaprefError("internal", `the recorder failed: ${reason}`));
      },
    });
  }

  /** Records what a person does in the session's tabs from now on, also in documents that are already open. */
  static async start(session: Session, options: RecorderOptions): Promise<Recorder> {
    const recorder = new Recorder(session, options);
    await session.browser();
    for (const [user, context] of session.contexts) {
      const own = new ContextRecorder(context, user, {
        session,
        steps: recorder.#steps,
        toolbar: recorder.#toolbar,
        isMuted: () => recorder.#performing > 0,
        onToolbar: (report, frame, script) => recorder.#takeFromToolbar(report, frame, script),
      });
      recorder.#recorders.set(user, own);
      await own.start();
    }
    return recorder;
  }

  /** Adds a check of this element as it is now. */
  async check(kind: CheckKind, element: ElementHandle): Promise<void> {
    const { context } = element.world.frame.page;
    const own = [...this.#recorders.values()].find((recorder) => recorder.context === context);
    if (!own) throw new SnaprefError("usage", "the element is in a browser that is not being recorded");
    await own.script.check(kind, element);
    await this.#steps.settled();
  }

  /** Runs a step for the person and records it as given, not the events that it causes. A step that fails is thrown. */
  async perform(written: Record<string, unknown>): Promise<void> {
    const session = this.#session;
    const step = readStep(written, session.verbs);
    const own = this.#recorders.get(typeof written.as === "string" ? written.as : undefined);
    await this.#interrupt();
    const slot = this.#steps.add(own?.context.currentPage);
    let proofs: Awaited<ReturnType<typeof proveTargets>> = new Map();
    const prover: Observer = {
      async beforeStep(ready, { inner }) {
        if (!inner) proofs = await proveTargets(ready, own?.context);
      },
    };
    this.#performing++;
    const call = createCall(session, { parent: new Deadline(Infinity), observers: [prover] });
    const outcome = await runStep(step, call).finally(() => this.#performing--);
    if (outcome.error || !outcome.ready) throw outcome.error ?? new SnaprefError("usage", "the step was skipped");
    const options = { proofs, baseUrl: session.settings.baseUrl, changedNothing: false, isLive: () => false };
    const entry = journalEntry(outcome, outcome.ready, options);
    // One option was given, and reads better without brackets.
    for (const [name, value] of Object.entries(entry.fields))
      if (Array.isArray(value) && !Array.isArray(written[name]))
        entry.fields[name] = value.length === 1 ? value[0] : value;
    this.#steps.change(() => {
      if (own) own.fill(slot, [entry]);
      else slot.entries = [entry];
      if (entry.verb.effect === "navigation" && own?.context.currentPage !== slot.page) own?.tabs.follow();
    });
    await this.#steps.settled();
  }

  /** Takes the last step out. */
  undo(): void {
    const ended = this.#interrupt();
    this.#steps.change(async () => {
      await ended;
      // After whatever the documents have just told.
      this.#steps.change(() => {
        const { steps } = this.#steps.read();
        this.#steps.takeBack();
        this.#tellOf("Removed", steps.slice(this.#steps.read().steps.length));
      });
    });
  }

  /** Ends a fill that is under way, and gives everything. */
  async stop(): Promise<JournalData> {
    await Promise.all([...this.#recorders.values()].map((recorder) => recorder.stop()));
    await this.#steps.settled();
    return this.#steps.read();
  }

  async #interrupt(): Promise<void> {
    await Promise.all([...this.#recorders.values()].map(({ script }) => script.interrupt()));
  }

  #takeFromToolbar(report: RecordingReport, frame: Frame, script: RecordingScript): void {
    if ("undo" in report) this.undo();
    else if ("toolbar" in report) this.#show({ tool: undefined, ...report.toolbar });
    else if ("say" in report) this.#say(report.say.title, this.#session.redactor.text(report.say.text));
    else if ("picked" in report) {
      const proof = script.prove(report.picked, frame);
      this.#steps.change(async () => this.#picked(await proof, frame, script));
    }
  }

  async #picked(found: DurableTarget | undefined, frame: Frame, script: RecordingScript): Promise<void> {
    if (!found) return;
    const target = this.#session.redactor.text(targetToPaste(found.query));
    this.#options.onPick?.(target);
    this.#say((await script.copy(target, frame)) ? "Copied" : "Picked", target);
  }

  #tellOf(title: string, steps: RecordedStep[]): void {
    const lines = steps.map((step) => stepText({ ...step, note: undefined }));
    if (lines.length > 0) this.#say(title, lines.join("").trim());
  }

  #say(title: string, text: string): void {
    if (this.#toolbar) for (const { script } of this.#recorders.values()) script.say(title, text);
  }

  #show(changes: Partial<ToolbarState>): void {
    if (!this.#toolbar) return;
    this.#toolbar = { ...this.#toolbar, ...changes };
    for (const { script } of this.#recorders.values()) script.showToolbar(this.#toolbar);
  }
}
