// Decides when the next test starts.

export interface Slots<Lane> {
  /** One entry for each test that runs at once. */
  lanes: Lane[];
  /** How many more may start while most of the others are resting. */
  spare: number;
}

/** A test calls this when it will use no CPU for `ms`. */
export type Rest = (ms: number) => void;

/** Runs each test once, in order, as a slot comes free. `run` must not reject. */
export async function runInSlots<Test, Lane>(
  tests: Test[],
  { lanes, spare }: Slots<Lane>,
  run: (test: Test, lane: Lane, rest: Rest) => Promise<void>,
): Promise<void> {
  const queue = tests.values();
  const workers = new Set<{ lane: Lane; restsUntil: number }>();
  const started: Promise<void>[] = [];
  const countIn = (all: Lane[], lane: Lane): number => all.filter((each) => each === lane).length;
  const isOverfull = (lane: Lane): boolean =>
    countIn(
      [...workers].map((worker) => worker.lane),
      lane,
    ) > countIn(lanes, lane);

  function startSpareIfIdle(lane: Lane): void {
    const awake = [...workers].filter(({ restsUntil }) => restsUntil < performance.now());
    // There are two workers for each core, so with fewer than half of them awake a core has nothing to do.
    if (awake.length < lanes.length / 2 && workers.size < lanes.length + spare) started.push(work(lane));
  }

  async function work(lane: Lane): Promise<void> {
    const worker = { lane, restsUntil: 0 };
    workers.add(worker);
    for (const test of queue) {
      await run(test, lane, (ms) => {
        worker.restsUntil = performance.now() + ms;
        startSpareIfIdle(lane);
      });
      worker.restsUntil = 0;
      if (isOverfull(lane)) break;
    }
    workers.delete(worker);
  }

  started.push(...lanes.map(work));
  // The list grows while this waits.
  for (const worker of started) await worker;
}
