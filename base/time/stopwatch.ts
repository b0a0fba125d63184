/** Counts from when it is made, apart from the times when it stands still. Moments are those of `performance.now`. */
export class Stopwatch {
  readonly #began: number;
  readonly #stops: { from: number; to: number }[] = [];

  constructor(began = performance.now()) {
    this.#began = began;
  }

  stop(from = performance.now()): void {
    if (this.#stops.at(-1)?.to !== Infinity) this.#stops.push({ from, to: Infinity });
  }

  goOn(moment = performance.now()): void {
    const last = this.#stops.at(-1);
    if (last?.to === Infinity) last.to = moment;
  }

  /** What it showed at that moment, in whole milliseconds. */
  at(moment = performance.now()): number {
    const stood = this.#stops.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(moment, to) - from), 0);
    return Math.max(0, Math.round(moment - this.#began - stood));
  }
}
