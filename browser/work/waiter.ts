// Waits for the work that earlier steps set off, so that a step is never quicker than the page.
import { Deadline, formatDuration, poll, SnaprefError, Unmet } from "../../base/index.ts";
import type { Page } from "../model/page.ts";
import { locate } from "../targets/locate.ts";
import type { Query } from "../targets/query.ts";
import { askAhead } from "./ask-ahead.ts";
import { EndlessWork, keyOf, LONGEST_WAIT_MS } from "./endless.ts";
import { pendingIn, questionFor, RECENT_REQUESTS } from "./pending.ts";
import { LONGEST_TIMER_MS, type PendingWork, type Waited, type WorkQuestion } from "./work-api.ts";

const PAUSES_MS = [4, 8, 8, 16, 16, 16, 30, 30, 30, 50];
const MOST_NAMED = 4;
/** Nobody is shown this, so no step need pay for making it and its stack. */
const OVER = new SnaprefError("timeout", "the wait for the page's work is over");

export interface WorkWait {
  /** Longer timers count too, because a debounce may still bring what must not be there. */
  forAbsence?: boolean;
  /** The wait ends once this is something that the last action made appear. */
  clickTarget?: { page: Page; query: Query; onFound(): void };
  /** Nobody will ask what the coming action made appear. */
  hasNoClickNext?: boolean;
  /** For a session, which may last all day and is no one test: a request that was slow once is waited for again. */
  forgetsAnswered?: boolean;
  /** Called once, if there is something to wait for. */
  onBusy?(): Promise<void>;
}

/** One for each test. It remembers what has proved endless, so that the test pays for that only once. */
export class WorkWaiter {
  readonly #endless = new EndlessWork();
  #actions = 0;
  #lastAction: { page: Page; documentId: string | undefined } | undefined;

  /** The tab of the last action, whose work the next step waits for even in another tab or as another user. */
  get lastPage(): Page | undefined {
    return this.#lastAction?.page;
  }

  /** The work that follows a navigation belongs to a page's load, even in a router that keeps the document. */
  noteAction(page: Page | undefined, navigates: boolean): void {
    this.#actions++;
    this.#lastAction = page && { page, documentId: navigates ? undefined : page.main.documentId };
  }

  /** The check of `deadline` is followed by an action that will wait in this way. */
  foresee(page: Page, how: WorkWait, deadline: Deadline): void {
    askAhead(deadline, questionFor(page, questionOf(how)), this.#actions + 1);
  }

  /** Never fails, unless `deadline` is aborted. Gives undefined if there was nothing to wait for. */
  async wait(pages: Page[], how: WorkWait, deadline: Deadline): Promise<Waited | undefined> {
    const began = performance.now();
    const question = questionOf(how);
    /** Each piece of work in words, and when it was first seen. */
    const seen = new Map<string, { words: string; at: number }>();
    let pending: PendingWork[] = [];
    const endlessLoops: PendingWork[] = [];
    for (const { context } of pages)
      this.#endless.noteAnswered(context.requests.entries.slice(-RECENT_REQUESTS), how.forgetsAnswered === true);
    const limit = new Deadline(LONGEST_WAIT_MS);
    const busy = new Unmet(() => new SnaprefError("timeout", "the page is still busy"));
    let firstDueAt = 0;
    // What is to be clicked may slide in at any moment.
    const quietMs = (): number => (how.clickTarget ? 0 : Math.ceil(firstDueAt - performance.now()));
    const waiting = poll(
      limit,
      "the page's work",
      { pausesMs: PAUSES_MS, quietMs, changes: pages[0]?.context.changes },
      async (tries) => {
        const wasBusy = pending.length > 0;
        pending = (await Promise.all(pages.map((page) => this.#pendingIn(page, question, limit, endlessLoops)))).flat();
        for (const work of pending)
          if (!seen.has(keyOf(work))) seen.set(keyOf(work), { words: inWords(work), at: performance.now() });
        // A frame may have passed its result to one that was asked before it.
        if (pending.length === 0 && wasBusy && pages.flatMap(({ frames }) => frames.all()).length > 1) return busy;
        if (pending.length === 0 || (await this.#hasAppeared(how, limit))) return true;
        firstDueAt = performance.now() + Math.min(...pending.map(({ dueInMs = 0 }) => dueInMs));
        if (tries === 0) await how.onBusy?.();
        return busy;
      },
    );
    try {
      // A dialog that opens or a tab that ends stops the wait. The step itself then reports it.
      const hasEnded = await deadline.atMost(
        LONGEST_WAIT_MS,
        waiting.catch(() => !limit.isUp),
      );
      if (seen.size === 0) return undefined;
      const duration_ms = Math.round(performance.now() - began);
      const waited = { duration_ms, for: few([...seen.values()].map(({ words }) => words)) };
      if (hasEnded || pending.length === 0)
        return endlessLoops.length > 0 ? { ...waited, gave_up_on: few(endlessLoops.map(inWords)) } : waited;
      // What began only lately has not outlasted anything, and is waited for when a later step starts it anew.
      this.#giveUp(
        pages,
        question,
        pending.filter((work) => (seen.get(keyOf(work))?.at ?? 0) - began < LONGEST_WAIT_MS / 2),
      );
      return { ...waited, gave_up_on: few(pending.map(inWords)) };
    } finally {
      limit.abort(OVER);
    }
  }

  /** Loops that prove endless only now are added to `endlessLoops`. */
  async #pendingIn(
    page: Page,
    question: WorkQuestion,
    limit: Deadline,
    endlessLoops: PendingWork[],
  ): Promise<PendingWork[]> {
    if (page.context.dialogs.current) return [];
    const wasActedOn = this.#lastAction?.page === page && this.#lastAction.documentId === page.main.documentId;
    return (await pendingIn(page, question, this.#actions + 1, limit)).filter((work) => {
      const known = this.#endless.knows(
        work,
        wasActedOn ? "action" : "load",
        question.longestTimerMs === LONGEST_TIMER_MS.absence,
      );
      if (known === "new") endlessLoops.push(work);
      return !known;
    });
  }

  async #hasAppeared({ clickTarget }: WorkWait, limit: Deadline): Promise<boolean> {
    if (!clickTarget || clickTarget.page.main.pending) return false;
    const { page, query } = clickTarget;
    const [element] = (await locate(page, query, limit, { inReach: true })).elements;
    if (element) clickTarget.onFound();
    return (await element?.world.call("appeared", element.node, this.#actions)) === true;
  }

  #giveUp(pages: Page[], question: WorkQuestion, lasting: PendingWork[]): void {
    for (const work of lasting) this.#endless.add(work);
    for (const frame of pages.flatMap((page) => page.frames.all()))
      frame.currentWorld?.post("pendingWork", { ...question, giveUp: true }, this.#actions + 1);
  }
}

function questionOf({ forAbsence, hasNoClickNext }: WorkWait): WorkQuestion {
  return { longestTimerMs: LONGEST_TIMER_MS[forAbsence ? "absence" : "usual"], hasNoClickNext };
}

function inWords({ kind, name, delayMs = 0 }: PendingWork): string {
  if (kind === "timer") return `a timer of ${formatDuration(delayMs)}`;
  if (kind === "animation") return "animation frames";
  if (kind === "messages") return "the page's own messages";
  return kind === "request" || kind === "task" ? name : `${name} to load`;
}

function few(words: string[]): string[] {
  const distinct = [...new Set(words)];
  const left = distinct.length - MOST_NAMED;
  return left > 0 ? [...distinct.slice(0, MOST_NAMED), `${left} more`] : distinct;
}
