// What a person does to one tab from outside its page: the address bar, back and forward, reload, and dialogs.
import { type Page, type PersonEvents, type RecordingReport, unlessStuck } from "../../browser/index.ts";
import type { Session } from "../../dsl/index.ts";
import { relativeUrl } from "../export/entry.ts";
import { written } from "./page-steps.ts";
import type { Slot, StepList, Written } from "./step-list.ts";

/** A step may take this long to lead to a navigation. */
const LEADING_MS = 2000;
const ADDRESSES = /^(https?|file):/;
const ASKS_FOR_SECRET = /passw|passphrase|secret|token/i;

export interface TabParts {
  session: Session;
  steps: StepList;
  /** A page opened it, so its first navigation is not the person's. */
  isPopup: boolean;
  isMuted(): boolean;
  /** Whether a replay has it open already. */
  isKnown(): boolean;
  fill(slot: Slot, entries: Written[]): void;
  /** Ends the steps that are under way in the documents. */
  interrupt(): void;
  /** The page has done something that a step may have asked for. */
  pageAnswered(): void;
  choosing: PersonEvents["choosing"];
}

export class TabWatch implements PersonEvents {
  readonly choosing: PersonEvents["choosing"];
  readonly stop: () => void;
  readonly #page: Page;
  readonly #parts: TabParts;
  #historyIndex: Promise<number | undefined>;
  /** A navigation of the person's that has not arrived. */
  #going: { slot: Slot; how: "address" | "reload" | "history" } | undefined;
  /** When a script said that it was moving through the history, by `performance.now`. */
  #scriptedAt = -Infinity;
  /** The address of a document that has ended without a script's closing its tab. */
  #left: string | undefined;
  #dialog: Parameters<PersonEvents["asking"]>[0] | undefined;

  constructor(page: Page, parts: TabParts) {
    this.#page = page;
    this.#parts = parts;
    this.choosing = parts.choosing;
    this.#historyIndex = this.#indexNow();
    this.stop = page.driver.watchPerson?.(this) ?? (() => {});
  }

  /** For a tab that has closed. */
  get wasClosedByPerson(): boolean {
    return this.#left === this.#page.url;
  }

  /** Says whether the report was about the tab. */
  takes(report: RecordingReport): boolean {
    if ("leaving" in report) this.#left = report.leaving.itself ? undefined : report.leaving.url;
    else if ("scriptedHistory" in report) this.#scriptedAt = performance.now();
    else return false;
    return true;
  }

  navigating(how: "address" | "reload" | "history", address: string): void {
    const { steps, session, isPopup } = this.#parts;
    const isOpening = isPopup && this.#page.main.navigations === 0;
    if (isOpening || this.#parts.isMuted() || (how === "address" && !ADDRESSES.test(address))) return;
    const slot = steps.add(this.#page);
    this.#going = { slot, how };
    this.#parts.interrupt();
    if (how === "history") return;
    const url = relativeUrl(address, session.settings.baseUrl);
    steps.change(() => {
      const verb = how === "reload" ? "reload" : this.#parts.isKnown() ? "navigate" : "new_page";
      this.#parts.fill(slot, [written(session.verbs, verb, how === "reload" ? {} : { url })]);
    });
  }

  arrived(): void {
    const [going, scriptedAt, before] = [this.#going, this.#scriptedAt, this.#historyIndex];
    const after = (this.#historyIndex = this.#indexNow().then((index) => index ?? before));
    [this.#going, this.#scriptedAt, this.#left] = [undefined, -Infinity, undefined];
    if (!going) return this.#parts.pageAnswered();
    const { slot, how } = going;
    const { steps, session } = this.#parts;
    const isScripted = slot.began - scriptedAt < LEADING_MS;
    steps.change(async () => {
      const isMistyped = how === "address" && this.#page.main.unreachable;
      if (isMistyped && slot.entries[0]?.verb.name === "navigate") this.#parts.fill(slot, []);
      if (how !== "history" || isScripted) return;
      const moved = ((await after) ?? 0) - ((await before) ?? 0) || -1;
      const step = written(session.verbs, moved < 0 ? "back" : "forward");
      this.#parts.fill(slot, Array<Written>(Math.abs(moved)).fill(step));
    });
  }

  asking(dialog: Parameters<PersonEvents["asking"]>[0]): void {
    const sinceStep = performance.now() - (this.#parts.steps.slots.at(-1)?.began ?? -Infinity);
    // Closing a tab asks too, which `close_page` does not.
    const isClosing = dialog.type === "beforeunload" && sinceStep > LEADING_MS && !this.#page.main.pending;
    this.#dialog = isClosing ? undefined : dialog;
    this.#parts.pageAnswered();
  }

  answered(accepted: boolean, entered: string): void {
    const [{ steps, session }, dialog] = [this.#parts, this.#dialog];
    if (!dialog) return;
    const text = dialog.type === "prompt" && accepted ? entered : undefined;
    const hidesText = text !== undefined && ASKS_FOR_SECRET.test(dialog.message);
    if (hidesText) session.redactor.add(text);
    const entry = written(session.verbs, "dialog", { action: accepted ? "accept" : "dismiss", text });
    // The person thought better of leaving, so neither the navigation nor its question is a step.
    const calledOff = dialog.type === "beforeunload" && !accepted ? this.#going?.slot : undefined;
    if (calledOff) this.#going = undefined;
    // A dialog is answered from whichever tab is current.
    const slot = calledOff ?? steps.add(undefined);
    steps.change(() => this.#parts.fill(slot, calledOff ? [] : [{ ...entry, hidesText, subject: dialog.message }]));
    this.#parts.interrupt();
  }

  #indexNow(): Promise<number | undefined> {
    return unlessStuck(async () => this.#page.driver.historyIndex?.());
  }
}
