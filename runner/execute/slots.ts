// Decides which test starts next, and when.

export interface Slots<Lane> {
  /** One entry for each test that runs at once. */
  lanes: Lane[];
  /** How many more may start while most of the others are resting. */
  spare: number;
}

/** Where a test runs. */
export interface Slot<Lane> {
  lane: Lane;
  /** The lowest number that no other running test has. */
  worker: number;
  /** The test calls this when it will use no CPU for `ms`. */
  rest: (ms: number) => void;
}

export interface Work<Test, Lane> {
  locksOf(test: Test): readonly string[];
  /** No test starts once this is true. */
  isOver(): boolean;
  /** It must not reject. */
  run(test: Test, slot: Slot<Lane>): Promise<void>;
}

/** Runs each test once, in order, as a slot comes free. A test whose lock is held lets later ones go first. */
export function runInSlots<Test, Lane>(
  tests: Test[],
  { lanes, spare }: Slots<Lane>,
  work: Work<Test, Lane>,
): Promise<void> {
  const waiting = new Set(tests);
  const running = new Map<number, { lane: Lane; locks: readonly string[]; restsUntil: number }>();

  function nextFree(): Test | undefined {
    const held = new Set([...running.values()].flatMap(({ locks }) => locks));
    for (const test of waiting) if (!work.locksOf(test).some((lock) => held.has(lock))) return test;
    return undefined;
  }

  /** The first of `lanes` that is left when each running test has taken its own from the list. */
  function freeLane(): Lane | undefined {
    const free = [...lanes];
    for (const { lane } of running.values()) if (free.includes(lane)) free.splice(free.indexOf(lane), 1);
    return free[0];
  }

  function startNext(lane: Lane | undefined): boolean {
    const test = work.isOver() ? undefined : nextFree();
    if (test === undefined || lane === undefined) return false;
    let worker = 0;
    while (running.has(worker)) worker++;
    const state = { lane, locks: work.locksOf(test), restsUntil: 0 };
    waiting.delete(test);
    running.set(worker, state);
    const rest = (ms: number): void => {
      state.restsUntil = performance.now() + ms;
      const awake = [...running.values()].filter(({ restsUntil }) => restsUntil < performance.now());
      // There are two workers for each core, so with fewer than half of them awake a core has nothing to do.
      if (awake.length < lanes.length / 2 && running.size < lanes.length + spare) startNext(lane);
    };
    void work.run(test, { lane, worker, rest }).then(() => {
      running.delete(worker);
      fill();
    });
    return true;
  }

  function fill(): void {
    while (running.size < lanes.length && startNext(freeLane()));
    if (running.size === 0) finish();
  }

  let finish: () => void;
  return new Promise((resolve) => {
    finish = resolve;
    fill();
  });
}
