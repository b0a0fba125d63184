// Records one user's browser: the steps that its documents tell of, and what happens to its tabs.
import {
  type BrowserContext,
  type Dialog,
  type DurableTarget,
  type Frame,
  type LoggedRequest,
  type Page,
  type PageStep,
  type RecordingReport,
  RecordingScript,
  type ToolbarState,
  unlessStuck,
} from "../../browser/index.ts";
import type { Session } from "../../dsl/index.ts";
import { relativeUrl } from "../export/entry.ts";
import { entriesOf, written } from "./page-steps.ts";
import type { Slot, StepList, Written } from "./step-list.ts";
import { TabTrail } from "./tabs.ts";

/** What the page does within this time of a step is taken for its answer to that step. */
const ANSWER_MS = 400;
/** A link that is opened in the background takes longer to become a tab. */
const NEW_TAB_MS = 2000;
const ADDRESSES = /^(https?|file):/;

interface TabNotes {
  historyIndex: Promise<number | undefined>;
  navigations: number;
  /** A navigation of the person's that has not ended. */
  going?: { slot: Slot; how: "address" | "reload" | "history" };
  /** What its document last said as it went away. */
  leaving?: { itself: boolean };
  /** When a script last said that it was moving through the history, by `performance.now`. */
  scriptedAt?: number;
  stop?: () => void;
}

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
  readonly #notes = new Map<Page, TabNotes>();
  /** The newest telling of each step, by its id. */
  readonly #told = new Map<
    string,
    { slot: Slot; step: PageStep; frame: Frame; at: number; needsKeys?: Promise<boolean> }
  >();
  #latestFrame: Frame | undefined;
  /** The newest dialog, and whether a step came just before it. */
  #dialog: { open: Dialog; followsStep: boolean } | undefined;
  #downloads: number;
  #request: LoggedRequest | undefined;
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
    await this.script.stop();
    this.#isStopped = true;
    for (const { stop } of this.#notes.values()) stop?.();
    // A document that has gone could not say that its text is complete.
    for (const { step, frame } of this.#told.values())
      if (step.isUnderWay) this.#takeStep({ ...step, isUnderWay: false }, frame);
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
    const notes = this.#notes.get(frame.page);
    if ("step" in report) {
      if (this.#told.has(report.step.id) || !this.#parts.isMuted()) this.#takeStep(report.step, frame);
    } else if ("leaving" in report && notes) notes.leaving = report.leaving;
    else if ("scriptedHistory" in report && notes) notes.scriptedAt = performance.now();
    else this.#parts.onToolbar(report, frame, this.script);
  }

  #takeStep(step: PageStep, frame: Frame): void {
    const { steps, session } = this.#parts;
    const earlier = this.#told.get(step.id);
    const slot = earlier?.slot ?? steps.add(frame.page);
    if (!earlier && frame !== this.#latestFrame) void this.script.interrupt((this.#latestFrame = frame));
    const proofs = Object.entries(step.targets).map(
      async ([field, seen]) => [field, await this.script.prove(seen, frame)] as const,
    );
    const isTyped = step.verb === "fill" && !step.isSecret;
    const needsKeys = earlier?.needsKeys ?? (isTyped ? this.script.needsKeys(step, frame) : undefined);
    const paths = this.script.filePaths(step, frame);
    this.#told.set(step.id, { slot, step, frame, needsKeys, at: performance.now() });

    const { text } = step.fields;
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

  /** The page has just done something that a step may have asked for. */
  #answered(): void {
    const latest = [...this.#told.values()].at(-1);
    if (latest?.step.state !== "if-effect" || performance.now() - latest.at > ANSWER_MS) return;
    this.#takeStep({ ...latest.step, state: "kept" }, latest.frame);
  }

  /** Looks at what the browser's latest events have changed. */
  #notice(): void {
    const { dialogs, downloads, requests } = this.context;
    if (dialogs.current && dialogs.current !== this.#dialog?.open) {
      const sinceStep = performance.now() - (this.#parts.steps.slots.at(-1)?.began ?? -Infinity);
      this.#dialog = { open: dialogs.current, followsStep: sinceStep < NEW_TAB_MS || this.#parts.isMuted() };
      this.#answered();
    }
    if (requests.entries.at(-1) !== this.#request) this.#answered();
    this.#request = requests.entries.at(-1);
    if (downloads.total > this.#downloads) this.#downloaded();
    this.#downloads = downloads.total;
    for (const [page, notes] of this.#notes) {
      if (page.isClosed) this.#tabClosed(page, notes);
      else if (page.main.navigations !== notes.navigations) this.#arrived(page, notes);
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
    const notes: TabNotes = { historyIndex: this.#historyIndex(page), navigations: page.main.navigations };
    this.#notes.set(page, notes);
    notes.stop = page.driver.watchPerson?.({
      navigating: (how, url) => {
        const isOpening = isPopup && page.main.navigations === 0;
        if (!isOpening && !this.#parts.isMuted()) this.#navigating(page, notes, how, url);
      },
      answered: (accepted, text) => this.#dialogAnswered(accepted, text),
      choosing: (chooser) => this.script.watchFiles(() => chooser.input()),
    });
  }

  #historyIndex(page: Page): Promise<number | undefined> {
    return unlessStuck(async () => page.driver.historyIndex?.());
  }

  #navigating(page: Page, notes: TabNotes, how: "address" | "reload" | "history", address: string): void {
    const { steps, session } = this.#parts;
    if (how === "address" && !ADDRESSES.test(address)) return;
    const slot = steps.add(page);
    notes.going = { slot, how };
    void this.script.interrupt();
    if (how === "history") return;
    const url = relativeUrl(address, session.settings.baseUrl);
    steps.change(() => {
      const verb = this.tabs.knows(page) ? "navigate" : "new_page";
      this.fill(slot, [how === "reload" ? this.#step("reload") : this.#step(verb, { url })]);
    });
  }

  #arrived(page: Page, notes: TabNotes): void {
    const { going, historyIndex: before, scriptedAt = -Infinity } = notes;
    const after = this.#historyIndex(page).then((index) => index ?? before);
    Object.assign(notes, { navigations: page.main.navigations, historyIndex: after, going: undefined });
    Object.assign(notes, { leaving: undefined, scriptedAt: undefined });
    if (!going) return this.#answered();
    const { slot, how } = going;
    const isMistyped = how === "address" && page.main.unreachable;
    const isScripted = how !== "address" && scriptedAt > slot.began - NEW_TAB_MS;
    this.#parts.steps.change(async () => {
      if ((isMistyped && slot.entries[0]?.verb.name === "navigate") || isScripted) return this.fill(slot, []);
      if (how !== "history") return;
      const moved = ((await after) ?? 0) - ((await before) ?? 0) || -1;
      this.fill(slot, Array<Written>(Math.abs(moved)).fill(this.#step(moved < 0 ? "back" : "forward")));
    });
  }

  #dialogAnswered(accepted: boolean, entered: string): void {
    const { steps, session } = this.#parts;
    const { open: dialog, followsStep } = this.#dialog ?? {};
    // Closing a tab asks too, which `close_page` does not.
    if (!dialog || (dialog.type === "beforeunload" && !followsStep)) return;
    const text = dialog.type === "prompt" && accepted ? entered : undefined;
    const hidesText = text !== undefined && /passw|passphrase|secret|token/i.test(dialog.message);
    if (hidesText) session.redactor.add(text);
    // A dialog is answered from whichever tab is current.
    const slot = steps.add(undefined);
    const entry = this.#step("dialog", { action: accepted ? "accept" : "dismiss", text });
    steps.change(() => this.fill(slot, [{ ...entry, hidesText, subject: dialog.message }]));
    void this.script.interrupt();
  }

  #tabClosed(page: Page, { leaving, stop }: TabNotes): void {
    stop?.();
    this.#notes.delete(page);
    this.#parts.steps.change(() => this.tabs.closed(page, leaving?.itself === false));
  }
}
