/** A place in a script. Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
  /** The text of that line. */
  source: string;
  /** The function that holds it, unless it is at the top level. */
  name?: string;
}

/** `static` is found without running; `fail` is the script's own `fail()`; `budget` is a limit that was passed. */
export type ErrorKind = "static" | "runtime" | "fail" | "budget";

export interface Advice {
  hint?: string;
  /** The limit that was passed, if it is one that the host sets. */
  limit?: "steps" | "memoryBytes";
  /** A name that does not exist and those that do, from which a host can suggest a spelling. */
  misspelt?: { name: string; known: readonly string[] };
}

/** The only thing that the interpreter throws. What a host's own built-ins throw passes through unchanged. */
export class StarlarkError extends Error {
  override readonly name: string = "StarlarkError";
  readonly kind: ErrorKind;
  readonly advice: Advice;
  /** Where it happened, then the calls that led there. */
  trace: Place[] = [];

  constructor(kind: ErrorKind, message: string, advice: Advice = {}) {
    super(message);
    this.kind = kind;
    this.advice = advice;
  }
}

export function raise(message: string, advice?: Advice): never {
  throw new StarlarkError("runtime", message, advice);
}

/** Runs `work`, putting `context()` before the message of a runtime error that has no place yet. */
export function explaining<T>(context: () => string, work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    throw withContext(context(), thrown);
  }
}

export function withContext(context: string, thrown: unknown): unknown {
  if (thrown instanceof StarlarkError && thrown.kind === "runtime" && thrown.trace.length === 0) {
    thrown.message = `${context}: ${thrown.message}`;
  }
  return thrown;
}

/**
 * Turns JavaScript's own RangeError, for a full stack or a huge value, into a budget error, in case the budget missed
 * it.
 */
export function fromEngine(thrown: unknown): unknown {
  return thrown instanceof RangeError
    ? new StarlarkError("budget", `the script is too large or too deeply nested (${thrown.message})`)
    : thrown;
}
