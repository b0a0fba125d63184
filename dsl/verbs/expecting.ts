// Retrying a reading until the step's matchers hold.
import { SnaprefError, Unmet } from "../../base/index.ts";
import {
  type AnswerOf,
  type CallOf,
  describeQuery,
  type ElementHandle,
  type ElementMethod,
  isNotReady,
  type Page,
  type Query,
  type Reading,
  retry,
  withAnswer,
  withElement,
} from "../../browser/index.ts";
import type { StepContext } from "../step/context.ts";

/** `value` if the matchers hold for it, otherwise "not yet". `subject` names it in the error. */
export async function matched<T>(context: StepContext, value: T, subject: string): Promise<T | Unmet> {
  const error = await context.mismatch(value, subject);
  return error ? new Unmet(() => error) : value;
}

/** Makes `call` of the target's one element until the matchers hold for `what`, which `read` takes from the answer. */
export async function expectOfElement<Method extends ElementMethod, T>(
  context: StepContext,
  target: Query,
  what: string,
  call: CallOf<Method>,
  read: (answer: AnswerOf<Method>) => Reading<T>,
): Promise<T> {
  const need = { waitingTo: `to have the expected ${what}`, errorClass: "assertion" } as const;
  const { value } = await withAnswer(await context.page(), target, context.deadline, need, call, async (answer) => {
    const reading = read(answer);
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

/** Looks at the target's one element, or with no target at the whole page, until `look` is met. */
export function lookAt<T>(
  page: Page,
  target: Query | undefined,
  context: StepContext,
  goal: string,
  look: (element?: ElementHandle) => Promise<T | Unmet>,
): Promise<T> {
  if (target)
    return withElement(page, target, context.deadline, { waitingTo: goal, errorClass: "assertion" }, (element) =>
      look(element),
    );
  return retry(page, context.deadline, `the page ${goal}`, () => look());
}
