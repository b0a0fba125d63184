// Between the interpreter's errors and limits and the program's.
import {
  type ErrorClass,
  type ErrorDetails,
  type Limits,
  nearestName,
  SnaprefError,
  type SourcePosition,
} from "../../base/index.ts";
import { type BudgetLimits, type Place, StarlarkError } from "../../starlark/index.ts";
import { LONGEST_KEPT_LINE } from "../results/masking.ts";
import { hintForGuess } from "../schema/guesses.ts";

const CLASSES: Record<StarlarkError["kind"], ErrorClass> = {
  static: "usage",
  runtime: "usage",
  fail: "assertion",
  budget: "policy",
};

const LIMIT_NAMES = { steps: "maxScriptSteps", memoryBytes: "maxScriptMemoryBytes" } as const;

export function budgetOf(limits: Limits): BudgetLimits {
  return { steps: limits[LIMIT_NAMES.steps], memoryBytes: limits[LIMIT_NAMES.memoryBytes] };
}

function positionOf({ file, line, column, source }: Place): SourcePosition {
  return { file, line, column, ...(source.length <= LONGEST_KEPT_LINE && { source }) };
}

/** A backtrace as an error's or a step's place, and the calls that led there. */
export function whereabouts([innermost, ...callers]: Place[]): Pick<ErrorDetails, "position" | "trace"> {
  const trace = callers.map((place) => ({ ...positionOf(place), ...(place.name && { name: place.name }) }));
  return { ...(innermost && { position: positionOf(innermost) }), ...(trace.length > 0 && { trace }) };
}

function hintOf({ message, advice: { hint, limit, misspelt } }: StarlarkError): string | undefined {
  // A name that is not defined may be another tool's verb.
  const guessed = misspelt && message === `undefined: ${misspelt.name}` && hintForGuess("verb", misspelt.name);
  if (guessed) return guessed;
  if (limit) return `${hint}; if it is intended, raise limits.${LIMIT_NAMES[limit]} in snapref.config.ts`;
  const nearest = misspelt && nearestName(misspelt.name, misspelt.known);
  return nearest ? `did you mean ${nearest}?` : hint;
}

/** Anything thrown while reading or running a script. `callers` led to it, and place it if it has no place of its own. */
export function toSnaprefError(thrown: unknown, callers: Place[] = []): SnaprefError {
  if (thrown instanceof StarlarkError) {
    const hint = hintOf(thrown);
    const details = { ...whereabouts([...thrown.trace, ...callers]), ...(hint && { hint }) };
    return new SnaprefError(CLASSES[thrown.kind], thrown.message, details);
  }
  const { errorClass, message, details } = SnaprefError.from(thrown);
  return new SnaprefError(errorClass, message, { ...whereabouts(callers), ...details });
}
