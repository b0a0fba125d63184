// Records one user's browser: the steps that its documents tell of, and what happens to its tabs.
import {
  type BrowserContext,
  type DurableTarget,
  type Frame,
  type LoggedRequest,
  type Page,
  type PageStep,
  type RecordingReport,
  RecordingScript,
  type ToolbarState,
} from "../../browser/index.ts";
import type { Session } from "../../dsl/index.ts";
import { entriesOf, written } from "./page-steps.ts";
import type { Slot, StepList, Written } from "./step-list.ts";
import { TabWatch } from "./tab-watch.ts";
import { TabTrail } from "./tabs.ts";

/** What the page does within this time of a step is taken for its answer to that step. */
const ANSWER_MS = 400;
/** A link that is opened in the background takes longer to become a tab. */
const NEW_TAB_MS = 2000;

export interface RecordingParts {
  session: Session;
  steps: StepList;
  toolbar: ToolbarState | undefined;
  /** Whether snapref is running a step, whose events are no steps of the person. */
  isMuted(): boolean;
  /** The reports that are about the toolbar. */
  onToolbar(report: RecordingReport, frame: Frame, script: RecordingScript): void;
}

export class ContextRecorder {
  readonly script: RecordingScript;
  readonly tabs: TabTrail;
  readonly context: BrowserContext;
  readonly #user: string | undefined;
  readonly #parts: RecordingParts;
  readonly #watches = new Map<Page, TabWatch>();
  /** The newest telling of each step, by its id. */
  readonly #told = new Map<
    string,
    { slot: Slot; step: PageStep; frame: Frame; at: number; needsKeys?: Promise<boolean> }
  >();
  /** The document of each step whose text may go on. */
  readonly #typing = new Map<string, Frame["currentWorld"]>();
  #latestFrame: Frame | undefined;
  #downloads: number;
  #request: LoggedRequest | undefined;
  #isStopping = false;
  #isStopped = false;

  constructor(context: BrowserContext, user: string | undefined, parts: RecordingParts) {
    this.context = context;
    this.#user = user;
    this.#parts = parts;
    this.script = new RecordingScript(context, parts.toolbar);
    this.tabs = new TabTrail(context);
    this.#downloads = context.downloads.total;
  }

  async start(): Promise<void> {
    const { context } = this;
    context.onPage((page) => (this.#isStopped ? undefined : this.#watchTab(page)));
    void (async () => {
      while (!this.#isStopped) {
        this.#notice();
        await context.changes.next();
      }
    })();
    await this.script.start((report, frame) => this.#take(report, frame));
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.script.stop();
    this.#isStopped = true;
    for (const watch of this.#watches.values()) watch.stop();
    this.#endTyping();
  }

  /** Puts steps in their place, after those that take a replay to their tab. Call it within a change of the list. */
  fill(slot: Slot, entries: Written[]): void {
    if (slot.isUndone) return;
    const asUser = (entry: Written): Written => ({ ...entry, others: { as: this.#user, ...entry.others } });
    const { slots } = this.#parts.steps;
    if (entries.length > 0 && slot.entries.length === 0 && slot.page) {
      const next = slots.slice(slots.indexOf(slot) + 1).find((later) => later.entries.length > 0);
      const tabSteps = next ? [] : this.tabs.stepsTo(slot.page);
      slot.before.push(...tabSteps.map(([verb, fields]) => asUser(this.#step(verb, fields))));
      // It turned out to matter only after a later step in its tab.
      if (next?.page === slot.page) slot.before.push(...next.before.splice(0));
    }
    slot.entries = entries.map(asUser);
  }

  #step(verb: string, fields?: Record<string, unknown>): Written {
    return written(this.#parts.session.verbs, verb, fields);
  }

  #take(report: RecordingReport, frame: Frame): void {
    this.#notice();
    if ("failed" in report) this.#parts.steps.lost(report.failed);
    else if (!("step" in report)) {
      if (!this.#watches.get(frame.page)?.takes(report)) this.#parts.onToolbar(report, frame, this.script);
    } else if (this.#told.has(report.step.id) || !this.#parts.isMuted()) this.#takeStep(report.step, frame);
  }

  #takeStep(told: PageStep, frame: Frame): void {
    const { steps, session } = this.#parts;
    const earlier = this.#told.get(told.id);
    // The document does not know that a request has answered its step.
    const wasAnswered = told.state === "if-effect" && earlier?.step.state === "kept" && earlier.step.verb === told.verb;
    const { text } = told.fields;
    // The end of the recording has cut it short, and half a secret could not be masked.
    const isCut = this.#isStopping && typeof text === "string" && session.redactor.endsInSecret(text);
    const step: PageStep = { ...told, ...(wasAnswered && { state: "kept" }), ...(isCut && { isSecret: true }) };
    const slot = earlier?.slot ?? steps.add(frame.page);
    if (!earlier && frame !== this.#latestFrame) void this.script.interrupt((this.#latestFrame = frame));
    const proofs = Object.entries(step.targets).map(
      async ([field, seen]) => [field, await this.script.prove(seen, frame)] as const,
    );
    const isTyped = step.verb === "fill" && !step.isSecret;
    const needsKeys = earlier?.needsKeys ?? (isTyped ? this.script.needsKeys(step, frame) : undefined);
    const paths = this.script.filePaths(step, frame);
    this.#told.set(step.id, { slot, step, frame, needsKeys, at: performance.now() });

    if (step.isUnderWay) this.#typing.set(step.id, frame.currentWorld);
    else this.#typing.delete(step.id);

    if (typeof text === "string" && step.isSecret && !step.isUnderWay) session.redactor.add(text);
    steps.change(async () => {
      if (step.state !== "kept") return this.fill(slot, []);
      const isText = typeof text === "string";
      // Half a secret could not be masked.
      if (isText && step.isUnderWay && !step.isSecret && session.redactor.beginsSecret(text)) return;
      const targets = Object.fromEntries(await Promise.all(proofs)) as Record<string, DurableTarget>;
      const findings = { targets, paths: await paths, isSecret: isText && session.redactor.isSecret(text) };
      const wasDownload = slot.entries[0]?.verb.name === "download";
      const verb = wasDownload ? "download" : (await needsKeys) ? "type" : step.verb;
      this.fill(slot, entriesOf({ ...step, verb, ...(wasDownload && { fields: {} }) }, findings, session.verbs));
    });
  }

  /** A document that has gone could not say that its text is complete. */
  #endTyping(): void {
    for (const [id, world] of this.#typing) {
      const told = this.#told.get(id);
      if (told && (this.#isStopped || !world?.isCurrent))
        this.#takeStep({ ...told.step, isUnderWay: false }, told.frame);
    }
  }

  /** The page has just done something that a step may have asked for. */
  #answered(): void {
    const latest = [...this.#told.values()].at(-1);
    if (latest?.step.state !== "if-effect" || performance.now() - latest.at > ANSWER_MS) return;
    this.#takeStep({ ...latest.step, state: "kept" }, latest.frame);
  }

  /** Looks at what the browser's latest events have changed. */
  #notice(): void {
    const { downloads, requests } = this.context;
    this.#endTyping();
    if (requests.entries.at(-1) !== this.#request) this.#answered();
    this.#request = requests.entries.at(-1);
    if (downloads.total > this.#downloads) this.#downloaded();
    this.#downloads = downloads.total;
    for (const [page, watch] of this.#watches) {
      if (!page.isClosed) continue;
      watch.stop();
      this.#watches.delete(page);
      this.#parts.steps.change(() => this.tabs.closed(page, watch.wasClosedByPerson));
    }
  }

  #downloaded(): void {
    const { steps } = this.#parts;
    this.#answered();
    steps.change(() => {
      const slot = steps.latest();
      const [click] = slot?.entries ?? [];
      const isPlain = Object.entries(click?.fields ?? {}).every(([name, value]) => name === "target" || !value);
      if (slot && click?.verb.name === "click" && isPlain)
        slot.entries = [{ ...click, verb: this.#step("download").verb }];
    });
  }

  #watchTab(page: Page): void {
    const { steps } = this.#parts;
    const latest = [...this.#told.values()].at(-1);
    const { button, modifiers } = latest?.step.fields ?? {};
    const isFromLink =
      latest && performance.now() - latest.slot.began < NEW_TAB_MS && (button === "middle" || modifiers);
    const isPopup = !this.tabs.knows(page) && (page.openerId !== undefined || Boolean(isFromLink));
    if (isPopup) {
      this.#answered();
      steps.change(() => this.tabs.opened(page));
    }
    const watch = new TabWatch(page, {
      ...this.#parts,
      isPopup,
      isKnown: () => this.tabs.knows(page),
      fill: (slot, entries) => this.fill(slot, entries),
      interrupt: () => void this.script.interrupt(),
      pageAnswered: () => this.#answered(),
      choosing: (chooser) => this.script.watchFiles(() => chooser.input()),
    });
    this.#watches.set(page, watch);
  }
}
