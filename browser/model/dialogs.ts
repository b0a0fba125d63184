import { cut, quote, type Redactor, type Signal, SnaprefError } from "../../base/index.ts";
import type { DialogDriver } from "../driver/tab.ts";
import type { Page } from "./page.ts";

export interface Dialog extends DialogDriver {
  page: Page;
}

/** A dialog stops its page, so nothing that was asked of the page will be answered. */
export class DialogOpen extends SnaprefError {}

/** For `.catch` after input has landed: the step that opens a dialog is done. */
export function unlessDialog(error: unknown): undefined {
  if (!(error instanceof DialogOpen)) throw error;
  return undefined;
}

/** The open dialogs of a context. One blocks every tab that shares its process, so they are not kept per tab. */
export class Dialogs {
  #open: Dialog[] = [];
  readonly #waiting = new Set<(error: DialogOpen) => void>();
  readonly #redactor: Redactor;
  readonly #changes: Signal;

  constructor(redactor: Redactor, changes: Signal) {
    this.#redactor = redactor;
    this.#changes = changes;
  }

  get current(): Dialog | undefined {
    return this.#open[0];
  }

  opened(dialog: Dialog): void {
    this.#open.push(dialog);
    for (const reject of this.#waiting) reject(this.#error(dialog));
    this.#waiting.clear();
    this.#changes.notify();
  }

  closedIn(page: Page): void {
    this.#open = this.#open.filter((dialog) => dialog.page !== page);
    this.#changes.notify();
  }

  throwIfOpen(): void {
    if (this.current) throw this.#error(this.current);
  }

  /** Starts `work` and waits for it, unless a dialog is or gets in its way. */
  unblocked<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.throwIfOpen();
      this.#waiting.add(reject);
      const [working, forget] = [work(), (): boolean => this.#waiting.delete(reject)];
      working.then(resolve, reject);
      working.then(forget, forget);
    });
  }

  /** As `unblocked`, for a setting that is sent even while a dialog is open, and holds once it has closed. */
  race<T>(work: Promise<T>): Promise<T> {
    work.catch(() => {});
    return this.unblocked(() => work);
  }

  async answer(dialog: Dialog, accept: boolean, text?: string): Promise<void> {
    await dialog.answer(accept, text ?? dialog.defaultPrompt);
    this.#open = this.#open.filter((other) => other !== dialog);
  }

  #error({ type, message }: Dialog): DialogOpen {
    const says =
      type === "beforeunload" && !message
        ? "it asks whether to leave the page"
        : quote(cut(this.#redactor.text(message), 300));
    return new DialogOpen("product", `the page is blocked by an open ${type} dialog: ${says}`, {
      hint: "answer it first, with the step `dialog: accept` or `dialog: dismiss`",
    });
  }
}
