// Which tab a replay is in, and the steps that take it to the tab that the person went to.
import type { BrowserContext, Page } from "../../browser/index.ts";

type TabStep = [verb: string, fields?: Record<string, unknown>];

export class TabTrail {
  readonly #context: BrowserContext;
  /** The tabs that a replay has open at this point, oldest first. */
  #open: Page[];
  #current: Page | undefined;
  /** Closed by the person, and not yet in the playbook: at the end of a recording, closing tabs is no step. */
  #closed: Page[] = [];
  /** Those that have closed by themselves since the last step. In a replay they may not have done so yet. */
  #closing: Page[] = [];

  constructor(context: BrowserContext) {
    this.#context = context;
    this.#open = [...context.pages];
    this.#current = context.currentPage;
  }

  /** A page opened it, as it will in a replay. */
  opened(page: Page): void {
    this.#open.push(page);
  }

  knows(page: Page): boolean {
    return this.#open.includes(page);
  }

  closed(page: Page, byPerson: boolean): void {
    if (byPerson && page === this.#current) this.#closed.push(page);
    else if (!byPerson) {
      this.#closing.push(page);
      this.#forget(page, false);
    }
  }

  /** The steps that must come before one in `page`. A tab that the person opened becomes known by this. */
  stepsTo(page: Page): TabStep[] {
    const steps = this.#closed.splice(0).map((closed): TabStep => (this.#forget(closed, true), ["close_page"]));
    if (!this.knows(page)) this.#open.push(page);
    else if (page !== this.#current) steps.push(["select_page", { page: this.#nameOf(page) }]);
    [this.#current, this.#closing] = [page, []];
    return steps;
  }

  /** A step that snapref ran has left it in its current tab. */
  follow(): void {
    this.#current = this.#context.currentPage;
    if (this.#current && !this.knows(this.#current)) this.#open.push(this.#current);
  }

  #forget(page: Page, byStep: boolean): void {
    this.#open = this.#open.filter((open) => open !== page);
    if (this.#current !== page) return;
    // A tab that closes itself may still be there when a replay comes to its next step, so that step names its tab.
    this.#current = byStep ? (this.#open.find(({ id }) => id === page.openerId) ?? this.#open.at(-1)) : undefined;
  }

  /** By its path, if that tells it from the others and has no number in it. Otherwise by its place. */
  #nameOf(page: Page): string | number {
    const path = /^https?:/.test(page.url) ? new URL(page.url).pathname : "/";
    const isTelling =
      !/\d/.test(path) &&
      ![...this.#open, ...this.#closing].some((other) => other !== page && other.url.includes(path));
    return isTelling && path !== "/" ? path : this.#open.indexOf(page);
  }
}
