import path from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { Deadline, type Limits, messageOf, shownPath, type Stopwatch, writeWhole } from "../../base/index.ts";
import {
  type BrowserContext,
  keyOf,
  type Page,
  PageHistory,
  type PageState,
  type Query,
  type StepWatcher,
  watchStep,
} from "../../browser/index.ts";
import type { Call } from "../engine/call.ts";
import type { Observer, Outcome, ReadyStep } from "../engine/observer.ts";
import type { Session } from "../engine/session.ts";
import type { AttemptResult } from "../results/result.ts";
import { runsParts } from "../step/verb.ts";
import type { RecordedStep } from "./assemble.ts";
import { Traffic } from "./traffic.ts";

const TRACE_FILE = "trace.json.gz";
const LAST_READS_MS = 5000;
const MOST_WAITS = 50;
/** A look delays the input, and on a restless page that could make every try miss. */
const MOST_AIMED_LOOKS = 2;
const CHOOSER_NOTE = "This step opened a file chooser, which is no part of the page.";

/** What becomes known of a step while it runs. */
interface Running extends Pick<RecordedStep, "before" | "element" | "point"> {
  waits: NonNullable<RecordedStep["waits"]>;
  choosers: number;
  began: number;
}

/** Records an attempt's pages, requests and console. The costly work waits for `save`, which a passed attempt may skip. */
export class TraceRecorder implements Observer {
  readonly #session: Session;
  readonly #stopwatch: Stopwatch;
  readonly #history: PageHistory;
  readonly #traffic: Traffic;
  readonly #running = new WeakMap<ReadyStep, Running>();
  readonly #steps: RecordedStep[] = [];
  /** When each step was first tried, by its index. */
  readonly #firstStarts: number[] = [];
  /** The watcher of a user's verb, which acts through inner steps. */
  #outer: StepWatcher | undefined;
  #user: string | undefined;

  constructor(session: Session, stopwatch: Stopwatch, { maxTraceBytes }: Limits) {
    this.#session = session;
    this.#stopwatch = stopwatch;
    this.#history = new PageHistory(maxTraceBytes / 2);
    this.#traffic = new Traffic({ assetBytes: maxTraceBytes / 4, bodyBytes: maxTraceBytes / 4 });
    for (const context of session.contexts.values()) this.contextOpened(context);
  }

  contextOpened(context: BrowserContext): void {
    this.#traffic.watch(context);
  }

  async beforeStep(ready: ReadyStep, { inner }: Call): Promise<void> {
    const { deadline, user, verb } = ready;
    if (inner && this.#outer) watchStep(deadline, this.#outer);
    if (inner || runsParts(verb)) return;
    const running: Running = { waits: [], choosers: this.#choosers(user), began: performance.now() };
    const watcher = this.#watcherFor(ready, running);
    this.#running.set(ready, running);
    this.#outer = verb.isUsers ? watcher : undefined;
    watchStep(deadline, watcher);
    deadline.onWait = (what) => {
      const isRepeat = running.waits.slice(-4).some((wait) => wait.for === what);
      if (!isRepeat && running.waits.length < MOST_WAITS) running.waits.push({ time: performance.now(), for: what });
    };
    const page = this.#pageOf(user);
    // The time that a look takes is not the step's.
    if (page) running.before = await deadline.paused(() => this.#history.recentLook(page));
  }

  async afterStep(outcome: Outcome, call: Call): Promise<void> {
    const { result, ready, notes } = outcome;
    if (call.inner) return;
    const [{ index }, end] = [result, performance.now()];
    const start = end - result.duration_ms;
    const running = ready && this.#running.get(ready);
    const firstStart = this.#firstStarts[index] ?? Math.min(start, running?.began ?? start);
    // The next try of a `retry` uses the indexes of the lost one again.
    this.#firstStarts.splice(index, Infinity, firstStart);
    this.#steps.splice(index);
    if (result.inner) return;

    const user = "user" in outcome ? (this.#user = outcome.user) : this.#user;
    const seen = await this.#look(user, { thorough: !result.ok });
    const hasChosen = running && this.#choosers(user) > running.choosers;
    const after = seen && hasChosen ? { ...seen, notes: [...seen.notes, CHOOSER_NOTE] } : seen;
    const earlierWork = (notes?.waited?.for ?? []).map((work) => ({ time: start, for: work }));
    const waits = [...earlierWork, ...(running?.waits ?? [])];
    const { before = running ? undefined : after, element, point } = running ?? {};
    this.#steps.push({ index, firstStart, start, end, user, before, after, element, point, waits });
    this.#traffic.noteCookies();
  }

  /** Call while the pages are still open. A trace that cannot be written is only a warning. */
  async save({ settings }: Call): Promise<Pick<AttemptResult, "trace"> & { warning?: string }> {
    const { contexts, redactor } = this.#session;
    if (contexts.size === 0) return {};
    await Deadline.run(LAST_READS_MS, "the trace", () => this.#traffic.finish()).catch(() => {});
    const file = path.join(settings.artifactFolder, TRACE_FILE);
    try {
      const { assembleTrace } = await import("./assemble.ts");
      const recording = {
        stopwatch: this.#stopwatch,
        steps: this.#steps,
        traffic: this.#traffic,
        users: new Map([...contexts].map(([user, context]) => [context, user])),
        hasDroppedPages: this.#history.hasDropped,
      };
      writeWhole(file, await promisify(gzip)(JSON.stringify(assembleTrace(recording, redactor))));
      return { trace: shownPath(settings.outputFolder, file) };
    } catch (error) {
      return { warning: redactor.text(`the trace was not kept: ${messageOf(error)}`) };
    }
  }

  /** Only the first target that a step looks for is its own. Later ones are where it drops, or what it chooses. */
  #watcherFor({ user, deadline }: ReadyStep, running: Running): StepWatcher {
    let own: Query | undefined;
    let looks = 0;
    return {
      found(query, element) {
        if ((own ??= query) === query) running.element = keyOf(element);
      },
      aimed: async (query, element, point) => {
        if ((own ??= query) !== query) return;
        Object.assign(running, { element: keyOf(element), point });
        if (looks++ < MOST_AIMED_LOOKS) running.before = await deadline.paused(() => this.#look(user));
      },
    };
  }

  async #look(user: string | undefined, options?: { thorough: boolean }): Promise<PageState | undefined> {
    const page = this.#pageOf(user);
    return page && this.#history.look(page, options);
  }

  #choosers(user: string | undefined): number {
    return this.#pageOf(user)?.choosersOpened ?? 0;
  }

  #pageOf(user: string | undefined): Page | undefined {
    return this.#session.contexts.get(user)?.currentPage;
  }
}
