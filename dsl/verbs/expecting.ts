// Retrying a reading until the step's matchers hold.
import { SnaprefError } from "../../base/errors.ts";
import { Unmet } from "../../base/time/poll.ts";
import { isNotReady, type Reading } from "../../browser/model/page-api.ts";
import type { ElementHandle } from "../../browser/model/world.ts";
import { describeQuery } from "../../browser/targets/describe-query.ts";
import { withElement } from "../../browser/targets/element.ts";
import type { Query } from "../../browser/targets/query.ts";
import type { VerbContext } from "../step/verb.ts";

/** `value` if the matchers hold for it, otherwise "not yet". `subject` names it in the error. */
export async function matched<T>(context: VerbContext, value: T, subject: string): Promise<T | Unmet> {
  const error = await context.mismatch(value);
  if (!error) return value;
  return new Unmet(
    () =>
      new SnaprefError(
        error.errorClass,
        error.message.replace(/^the (text|value)/, () => subject),
        error.details,
      ),
  );
}

/** Reads `what` from the target's one element until the matchers hold. */
export async function expectOfElement<T>(
  context: VerbContext,
  target: Query,
  what: string,
  read: (element: ElementHandle) => Promise<Reading<T>>,
): Promise<T> {
  const need = { waitingTo: `to have the expected ${what}`, errorClass: "assertion" } as const;
  const { value } = await withElement(await context.page(), target, context.deadline, need, async (element) => {
    const reading = await read(element);
    if (isNotReady(reading)) return reading;
    const result = await matched(context, reading.read, `the ${what} of ${describeQuery(target)}`);
    return result instanceof Unmet ? result : { value: result };
  });
  return value;
}

export function statusError(what: string, status: number | undefined, expected: number[], body?: string): SnaprefError {
  const actual = String(status ?? "no HTTP response");
  const wanted = expected.length > 0 ? expected.join(" or ") : "below 400";
  return new SnaprefError("assertion", `${what} answered with status ${actual}${body ? `: ${body}` : ""}`, {
    mode: "status",
    expected: wanted,
    actual,
  });
}
