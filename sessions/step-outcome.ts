import type { Call, Outcome } from "../dsl/call.ts";
import { isMap } from "../dsl/reading/literal.ts";
import type { StepOutcome } from "./protocol.ts";

/** A step's outcome as plain, masked data. */
export function stepOutcome(
  { step, result, value, ready }: Outcome,
  { session }: Call,
  format?: "json" | "text",
): StepOutcome {
  const { redactor } = session;
  // After `pick`, the value is no longer the verb's own.
  const verb = step.pick === undefined ? ready?.verb : undefined;
  const name = verb?.valueName ?? "value";
  const masked = name === "url" && typeof value === "string" ? redactor.url(value) : redactor.value(value);
  const bare = { ok: result.ok, skipped: result.skipped, element: result.element };
  const output =
    masked === undefined ? bare : isMap(masked) && verb && verb.matchAs !== "json" ? masked : { [name]: masked };
  if (format !== "text" || !result.ok) return { result, output };
  const text = typeof masked === "string" ? masked : JSON.stringify(masked ?? bare);
  return { result, output, text };
}
