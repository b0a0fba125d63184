// Decides how many tests may run at once when `--workers` does not say. It reads no clock and no machine itself.
import { MEMORY_PER_PLAYBOOK, type WorkerRange } from "../pool/capacity.ts";
import type { Load } from "../pool/load.ts";

export const REVIEW_MS = 100;

/** With less than this idle, one more test would only slow the others. */
const ROOM_CORES = 0.4;
/** The share of the cores that is idle when tests mostly wait. */
const MOSTLY = 0.6;
/** How much of the average the newest reading makes up, so that it spans the last half second or so. */
const NEWEST_SHARE = 0.25;
/** Until a test has ended, a CPU that is not mostly idle must have had room for this long. */
const STEADY_MS = 1000;
/** A step may have been computing if the machine had no rest in this share of it. */
const COMPUTING_SHARE = 0.75;
/** Shares of the step timeout: far from it, on the way to it if the CPU is full, and the most that we may cause. */
const [SHORT, STRAINED, SAFE] = [0.1, 0.2, 0.6];
/** A shorter step says little about the server. */
const TELLING_STEP_MS = 250;
/** If most steps take this many times as long as they have before, the server is queueing our requests. */
const SLOWDOWN = 1.75;
const JUDGED_STEPS = 3;
/** Under `--fast`, one more test at once needs a renderer that compiles everything anew, for about this long. */
const NEW_RENDERER_MS = 800;
const MOST_KNOWN_STEPS = 5000;

export interface Reading extends Load {
  running: number;
  /** How long the slowest of the steps that are running now has taken so far. */
  longestStepMs: number;
}

export class Pace {
  /** No test starts while this many are running. */
  limit: number;
  readonly #range: WorkerRange;
  readonly #stepTimeoutMs: number;
  /** How far `limit` may rise. It falls at trouble, and rises with each test that ends without any. */
  #ceiling: number;
  /** The most that the slowest steps allow. It creeps up, so that one slow step does not hold for ever. */
  #safe = Infinity;
  #averageIdle = 0;
  /** For how long the CPU has had room on average, and for how long no reading has found it mostly idle. */
  #roomMs = 0;
  #busyMs = 0;
  /** Now or on average. */
  #isCpuFull = true;
  #hadTrouble = false;
  #hasTestEnded = false;
  /** How much of the CPU must still go unused before it pays to run more tests than usual. */
  #unusedFirstMs: number;
  /** By the step's title, the least time that it has taken. */
  readonly #quickest = new Map<string, number>();
  #wereSlower: boolean[] = [];

  constructor(range: WorkerRange, stepTimeoutMs: number, keepsRenderers = false) {
    this.#range = range;
    this.#stepTimeoutMs = stepTimeoutMs;
    this.limit = range.least;
    this.#ceiling = range.unproven;
    this.#unusedFirstMs = keepsRenderers ? NEW_RENDERER_MS : 0;
  }

  /** Call every `REVIEW_MS`. */
  review(reading: Reading): void {
    const { idleCores, freeBytes, running } = reading;
    if (idleCores === undefined) this.limit = this.#range.usual;
    else this.#follow(idleCores, reading);
    const fitting = running + Math.floor(freeBytes / MEMORY_PER_PLAYBOOK) - 1;
    const most = Math.min(this.#ceiling, Math.floor(this.#safe), fitting);
    this.limit = Math.max(1, Math.min(Math.max(this.limit, this.#range.least), most));
  }

  /** `running` counts its own test too. */
  stepEnded(title: string, ms: number, running: number): void {
    // A server that answers one request at a time makes a step as much longer as there are more tests.
    // So does a full CPU, and only that is worth going below the usual number.
    const floor = this.#busyMs >= ms * COMPUTING_SHARE ? this.#range.least : this.#range.usual;
    this.#safe = Math.min(this.#safe, Math.max(floor, (running * this.#stepTimeoutMs * SAFE) / ms));
    this.limit = Math.min(this.limit, Math.floor(this.#safe));
    // The rows of a table take the same step with other numbers.
    const key = title.replace(/\d+/g, "");
    const quickest = this.#quickest.get(key);
    if (this.#quickest.size >= MOST_KNOWN_STEPS) this.#quickest.clear();
    this.#quickest.set(key, Math.min(ms, quickest ?? ms));
    // On a full CPU, it is not the server that slows a step.
    if (quickest === undefined || ms < TELLING_STEP_MS || this.#isCpuFull) return;
    const isSlower = ms > SLOWDOWN * Math.max(quickest, TELLING_STEP_MS);
    this.#hadTrouble ||= isSlower;
    this.#wereSlower = [...this.#wereSlower, isSlower].slice(-JUDGED_STEPS);
    if (this.#wereSlower.filter(Boolean).length > this.#wereSlower.length / 2)
      this.#backOff(running, this.#range.usual);
  }

  testEnded(longestStepMs: number): void {
    const { usual, most } = this.#range;
    // The first test to end was at the head of any queue, so it cannot show that there is none.
    if (!this.#hadTrouble && this.#hasTestEnded)
      this.#ceiling = Math.min(this.#ceiling + 2, Math.floor(this.#safe), most);
    // Short steps are far from any timeout, and a second test for each core fills the gaps in the first.
    if (!this.#hadTrouble && longestStepMs < this.#stepTimeoutMs * SHORT)
      this.limit = Math.max(this.limit, Math.min(usual, this.#ceiling, Math.floor(this.#safe)));
    this.#hadTrouble = false;
    this.#safe += 0.25;
    this.#hasTestEnded = true;
  }

  #follow(idleCores: number, { running, longestStepMs }: Reading): void {
    const { least, usual } = this.#range;
    this.#averageIdle += (idleCores - this.#averageIdle) * NEWEST_SHARE;
    this.#isCpuFull = Math.min(idleCores, this.#averageIdle) < ROOM_CORES;
    this.#roomMs = this.#averageIdle >= ROOM_CORES ? this.#roomMs + REVIEW_MS : 0;
    this.#busyMs = idleCores < least * MOSTLY ? this.#busyMs + REVIEW_MS : 0;
    if (idleCores >= ROOM_CORES) {
      if (this.#averageIdle >= least * MOSTLY) this.#ceiling = Math.max(this.#ceiling, usual);
      if (running >= usual) this.#unusedFirstMs -= idleCores * REVIEW_MS;
      if (running >= this.limit)
        this.limit = Math.max(this.limit, Math.min(running + Math.ceil(idleCores), this.#allowedByRest()));
    } else if (this.#averageIdle < ROOM_CORES) {
      if (longestStepMs >= this.#stepTimeoutMs * STRAINED) this.#backOff(running, least);
      else if (this.limit > usual) this.limit--;
    }
  }

  /** Tests that all wait now may all work later, so it takes more than a moment's rest to go far. */
  #allowedByRest(): number {
    const { least, usual, unproven } = this.#range;
    if (this.#hasTestEnded && this.#unusedFirstMs > 0) return usual;
    if (this.#hasTestEnded) return this.#roomMs > 0 ? this.#ceiling : unproven;
    if (this.#averageIdle >= least * MOSTLY) return this.#ceiling;
    return this.#roomMs >= STEADY_MS ? usual : least;
  }

  #backOff(running: number, floor: number): void {
    this.#ceiling = Math.min(this.#ceiling, Math.max(floor, Math.min(running, this.limit) - 1));
    this.limit = Math.min(this.limit, this.#ceiling);
    this.#hadTrouble = true;
  }
}
