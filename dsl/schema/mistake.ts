import { nearestName, quote, SnaprefError } from "../../base/index.ts";
import { hintForGuess } from "./guesses.ts";

export type Path = readonly (string | number)[];

/** Something wrong in written data. The loader turns its path into a line and column. */
export class Mistake extends SnaprefError {
  path: Path;
  /** The key at the end of the path is wrong, not its value. */
  readonly inKey: boolean;

  constructor(path: Path, message: string, hint?: string, inKey = false) {
    super("usage", message, hint === undefined ? {} : { hint });
    this.path = path;
    this.inKey = inKey;
  }
}

/** `what` is a phrase such as "field of click". */
export function unknownKey(path: Path, what: string, known: readonly string[], guesses?: "key" | "setting"): Mistake {
  const key = String(path.at(-1));
  const hint = (guesses && hintForGuess(guesses, key)) ?? suggestion(key, known);
  return new Mistake(path, `${quote(key)} is not a ${what}`, hint, true);
}

/** As `unknownKey`, for the keys of a step or a target, which other tools name in their own ways. */
export function unknownStepKey(path: Path, what: string, known: readonly string[]): Mistake {
  return unknownKey(path, what, known, "key");
}

export function suggestion(typed: string, known: readonly string[]): string {
  const nearest = nearestName(typed, known);
  if (nearest) return `did you mean ${nearest}?`;
  return known.length > 0 ? `choose from ${known.join(", ")}` : "remove it";
}

/** Runs `read` on a part of the data, so that its usage errors point into that part. */
export function within<T>(path: Path, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Mistake) error.path = [...path, ...error.path];
    else if (error instanceof SnaprefError && error.errorClass === "usage")
      throw new Mistake(path, error.message, error.details.hint);
    throw error;
  }
}
