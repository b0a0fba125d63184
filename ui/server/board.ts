// What is known of each test, and who is told when that changes.
import { EventEmitter } from "node:events";
import { shownPath } from "../../base/index.ts";
import type { StepEvent, TestResult } from "../../reporters/index.ts";
import type { FailedStep, LiveLine, LiveState } from "../../runner/index.ts";
import type { Details, Standing, ToPage } from "../protocol.ts";
import { FILES_PATH } from "./run-folders.ts";

/** Changes that come within this time are sent as one. */
const GATHER_MS = 25;

export interface Outcome {
  result: TestResult;
  /** The number of the run, whose folder has its files. */
  run: number;
  /** Those that have not been mended yet, by index. */
  failed: Map<number, FailedStep>;
}

/** A test's attempt, from its start until its pages close. */
export interface Going {
  line: LiveLine;
  steps: StepEvent[];
  current?: Details["current"];
  failed: Outcome["failed"];
  pause?: Outcome & { session: string };
  live?: LiveState;
  /** The newest, for a page that begins to look. */
  picture?: string;
  /** Whether the test was last asked for pictures. Undefined until it listens. */
  isFilmed?: boolean;
}

export interface Entry {
  doing?: Standing["doing"];
  going?: Going;
  last?: Outcome;
  outdated?: boolean;
}

export class Board extends EventEmitter<{ news: [ToPage]; changed: [id: string] }> {
  readonly #root: string;
  readonly #entries = new Map<string, Entry>();
  readonly #changed = new Set<string>();
  #gathering: NodeJS.Timeout | undefined;

  constructor(root: string) {
    super();
    this.#root = root;
    // One listener for each open page.
    this.setMaxListeners(0);
  }

  get entries(): ReadonlyMap<string, Entry> {
    return this.#entries;
  }

  get standings(): Record<string, Standing> {
    return this.#standingsOf(this.#entries.keys());
  }

  update(id: string, change: Entry = {}): void {
    this.#entries.set(id, { ...this.#entries.get(id), ...change });
    this.#changed.add(id);
    this.#gathering ??= setTimeout(() => this.flush(), GATHER_MS);
  }

  /** Tells of what has changed now, so that it comes before what is sent next. */
  flush(): void {
    clearTimeout(this.#gathering);
    this.#gathering = undefined;
    const ids = [...this.#changed];
    this.#changed.clear();
    if (ids.length > 0) this.emit("news", { type: "standings", standings: this.#standingsOf(ids) });
    for (const id of ids) this.emit("changed", id);
  }

  tell(news: ToPage): void {
    if (news.type !== "picture") this.flush();
    this.emit("news", news);
  }

  /** What a page shows of the test: its pause, or else its last result, unless it is running again. */
  outcomeOf(id: string): Outcome | undefined {
    const { going, last } = this.#entries.get(id) ?? {};
    return going ? going.pause : last;
  }

  detailsOf(id: string): Details {
    const [{ going, last } = {}, outcome] = [this.#entries.get(id), this.outcomeOf(id)];
    const { result, run } = outcome ?? last ?? {};
    const mendable = [...(outcome?.failed.values() ?? [])].map(({ index, target, baseline }) => ({
      step: index,
      target: target?.shown,
      baseline: baseline && shownPath(this.#root, baseline.file),
    }));
    const pause = going?.pause && (going.pause.result.attempts.at(-1)?.ok ? "at-end" : "on-failure");
    const progress = going && !pause && { steps: going.steps, current: going.current };
    return { id, ...progress, result, files: result && `${FILES_PATH}${run}/`, pause, mendable };
  }

  #standingsOf(ids: Iterable<string>): Record<string, Standing> {
    return Object.fromEntries(
      [...ids].map((id) => {
        const { doing, last, outdated } = this.#entries.get(id) ?? {};
        const { status, duration_ms, quarantine } = last?.result ?? {};
        return [id, { doing, status, duration_ms, quarantined: quarantine && true, outdated: last && outdated }];
      }),
    );
  }
}
