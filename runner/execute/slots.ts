// Decides which test starts next, and when.
import type { Load } from "../pool/load.ts";
import { type Pace, REVIEW_MS } from "./pace.ts";

export interface Slots<Lane> {
  /** One entry for each test that runs at once. Under `adapting`, more or fewer tests share them. */
  lanes: Lane[];
  adapting?: { pace: Pace; readLoad: () => Load };
}

/** Where a test runs. */
export interface Slot<Lane> {
  lane: Lane;
  /** The lowest number that no other running test has. */
  worker: number;
  /** The test has its logins, and its own steps begin. */
  began: () => void;
  stepEnded: (title: string, ms: number) => void;
}

export interface Work<Test, Lane> {
  locksOf(test: Test): readonly string[];
  /** Tests with the same key run faster in one slot than in several. */
  keyOf(test: Test): string | undefined;
  /** No test starts once this is true. */
  isOver(): boolean;
  /** It must not reject. */
  run(test: Test, slot: Slot<Lane>): Promise<void>;
}

interface Running<Lane> {
  lane: Lane;
  locks: readonly string[];
  stepBeganAt?: number;
}

/** A test can be overtaken only by those that are fewer than this many places behind it. */
const NEAR_PLACES = 8;

/**
 * Runs each test once, in order, as a slot comes free. A test whose lock is held lets later ones go first, and a slot
 * prefers a near one with a key that it has had. Gives the most that ran at once.
 */
export function runInSlots<Test, Lane>(
  tests: Test[],
  { lanes, adapting }: Slots<Lane>,
  work: Work<Test, Lane>,
): Promise<number> {
  const waiting = new Set(tests);
  const running = new Map<number, Running<Lane>>();
  const pace = adapting?.pace;
  /** By worker number. */
  const keysHad: Set<string | undefined>[] = [];
  let most = 0;

  function nextFree(): Test | undefined {
    const held = new Set([...running.values()].flatMap(({ locks }) => locks));
    for (const test of waiting) if (!work.locksOf(test).some((lock) => held.has(lock))) return test;
    return undefined;
  }

  /** Tests with a lock keep their order. */
  function bestFor(worker: number, next: Test): Test {
    if (work.keyOf(next) === undefined) return next;
    const had = (keysHad[worker] ??= new Set());
    const from = tests.indexOf(next);
    const near = tests
      .slice(from, from + NEAR_PLACES)
      .filter((test) => test === next || (waiting.has(test) && work.locksOf(test).length === 0));
    const best = near.find((test) => had.has(work.keyOf(test))) ?? next;
    had.add(work.keyOf(best));
    return best;
  }

  function emptiestLane(): Lane | undefined {
    const testsIn = (lane: Lane): number => [...running.values()].filter((test) => test.lane === lane).length;
    return [...new Set(lanes)].sort((one, other) => testsIn(one) - testsIn(other))[0];
  }

  function startNext(): boolean {
    const [next, lane] = [work.isOver() ? undefined : nextFree(), emptiestLane()];
    if (next === undefined || lane === undefined) return false;
    let [worker, longestStepMs] = [0, 0];
    while (running.has(worker)) worker++;
    const test = adapting ? bestFor(worker, next) : next;
    const state: Running<Lane> = { lane, locks: work.locksOf(test) };
    waiting.delete(test);
    running.set(worker, state);
    most = Math.max(most, running.size);
    const began = (): void => void (state.stepBeganAt = performance.now());
    const stepEnded = (title: string, ms: number): void => {
      began();
      longestStepMs = Math.max(longestStepMs, ms);
      pace?.stepEnded(title, ms, running.size);
    };
    void work.run(test, { lane, worker, began, stepEnded }).then(() => {
      running.delete(worker);
      pace?.testEnded(longestStepMs);
      fill();
    });
    return true;
  }

  function review({ pace, readLoad }: NonNullable<typeof adapting>): void {
    const load = readLoad();
    const stepStarts = [...running.values()].flatMap(({ stepBeganAt }) => stepBeganAt ?? []);
    // Tests that wait for a login leave the CPU idle, and then all begin at once.
    if (stepStarts.length < running.size) return;
    pace.review({ ...load, running: running.size, longestStepMs: performance.now() - Math.min(...stepStarts) });
    fill();
  }

  function fill(): void {
    while (running.size < (pace?.limit ?? lanes.length) && startNext());
    if (running.size > 0) return;
    clearInterval(reviews);
    finish(most);
  }

  // What the machine did before now, as while the application started, says nothing of the tests.
  adapting?.readLoad();
  const reviews = adapting && setInterval(review, REVIEW_MS, adapting);
  let finish: (most: number) => void;
  return new Promise((resolve) => {
    finish = resolve;
    fill();
  });
}
