import { StarlarkError } from "./errors.ts";

export interface BudgetLimits {
  /** A step is about one operation on small values. */
  steps: number;
  /** Bytes held by the script's values, as estimated from their sizes. */
  memoryBytes: number;
}

/** Estimated sizes in bytes. */
export const SIZE = { character: 2, item: 8, object: 64, entry: 96 } as const;

const MAX_VALUE_DEPTH = 1000;
const STEPS_BETWEEN_REVIEWS = 20_000;
/** The bytes that one operation is assumed to allocate without reporting them. */
const BYTES_PER_STEP = 16;

/** What one script has used. */
export class Budget {
  readonly limits: BudgetLimits;
  steps = 0;
  /** The step count at which the thread should call `review`. */
  reviewAt = STEPS_BETWEEN_REVIEWS;
  #reviewedAt = 0;
  /** An upper bound: what the last count found alive, and all that was allocated since. */
  #bytes = 0;
  /** The bound at which to count again. Counting is slow, so a script near its limit is not counted at every review. */
  #countAt: number;

  constructor(limits: BudgetLimits) {
    this.limits = limits;
    this.#countAt = limits.memoryBytes;
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps <= this.limits.steps) return;
    throw new StarlarkError("budget", `the script used up its budget of ${this.limits.steps} computation steps`, {
      hint: "look for a loop that never ends",
      limit: "steps",
    });
  }

  allocate(bytes: number): void {
    const limit = this.limits.memoryBytes;
    this.#bytes += bytes;
    if (this.#bytes <= this.#countAt) return;
    this.reviewAt = 0;
    // Memory is reviewed after this instruction anyway. This catches only one instruction that takes too much by
    // itself.
    if (bytes > limit || this.#bytes > this.#countAt + limit) throw this.#outOfMemory();
  }

  /**
   * Checks the limits on steps and memory. Only live values count as memory, and counting them is slow, so
   * `countLiveBytes` is called only when the estimate is over the limit.
   */
  review(countLiveBytes: () => number): void {
    this.spend(0);
    this.#bytes += (this.steps - this.#reviewedAt) * BYTES_PER_STEP;
    if (this.#bytes > this.#countAt) {
      const limit = this.limits.memoryBytes;
      this.#bytes = Math.min(this.#bytes, countLiveBytes());
      if (this.#bytes > limit) throw this.#outOfMemory();
      this.#countAt = Math.max(limit, this.#bytes + limit / 2);
    }
    this.#reviewedAt = this.steps;
    this.reviewAt = this.steps + STEPS_BETWEEN_REVIEWS;
  }

  #outOfMemory(): StarlarkError {
    return new StarlarkError("budget", `the script went over its memory budget of ${this.limits.memoryBytes} bytes`, {
      hint: "look for a list or string that grows without end",
      limit: "memoryBytes",
    });
  }
}

// Only one script computes at a time, so its budget is kept here and not passed to every operation on values.
let charged: Budget | undefined;

/** Charges `budget` for what the synchronous `work` does. */
export function charging<T>(budget: Budget, work: () => T): T {
  const previous = charged;
  charged = budget;
  try {
    return work();
  } finally {
    charged = previous;
  }
}

export function spend(steps: number): void {
  charged?.spend(steps);
}

/** Call before allocating. */
export function allocate(bytes: number): void {
  charged?.allocate(bytes);
}

/** Pays for moving, comparing or hashing `length` characters or items in one block. */
export function touchBlock(length: number): void {
  spend(length / 32);
}

export function makeText(length: number): void {
  allocate(length * SIZE.character);
  spend(length / 8);
}

export function makeItems(count: number, bytesEach: number = SIZE.item): void {
  allocate(count * bytesEach);
  spend((count * bytesEach) / SIZE.item);
}

/** The depth one level further into a value. */
export function deeper(depth: number): number {
  if (depth < MAX_VALUE_DEPTH) return depth + 1;
  throw new StarlarkError("budget", `a value is nested more than ${MAX_VALUE_DEPTH} levels deep`);
}

/** Builds a text, and charges the budget for each piece, so that it cannot grow past the limit unnoticed. */
export class TextBuilder {
  readonly #pieces: string[] = [];

  add(piece: string): void {
    spend(8);
    makeText(piece.length + SIZE.item);
    this.#pieces.push(piece);
  }

  toString(): string {
    return this.#pieces.join("");
  }
}
