import { SnaprefError, textOf, Unmet } from "../../base/index.ts";
import { evaluate, evaluateUntil } from "../../browser/index.ts";
import { byMatcher } from "../step/absence.ts";
import type { StepContext } from "../step/context.ts";
import { defineVerb } from "../step/verb.ts";
import { pick } from "../variables/pick.ts";
import { TARGET } from "./common-fields.ts";

/** Why polling must go on: a matcher does not hold, or with no matcher the value is falsy. */
async function unmet(value: unknown, isFalsy: boolean, context: StepContext): Promise<Unmet | undefined> {
  const error = await context.mismatch(value, "the result");
  if (error) return new Unmet(() => error);
  const picked = pick(value, context.check.pick ?? "").value;
  if (context.check.matchers || (picked && !isFalsy)) return undefined;
  const details = { mode: "poll", expected: "a truthy value", actual: textOf(picked) };
  return new Unmet(() => new SnaprefError("assertion", "the result did not become truthy", details));
}

export const evalJs = defineVerb({
  name: "eval",
  summary: "Run JavaScript in the page and return its awaited result.",
  waitsForWork: false,
  absence: (fields, matchers) => fields.poll === true && byMatcher(fields, matchers),
  notes:
    "The code may be an expression, statements, a function or a function's body, and may use `await`. The result is converted as by `JSON.stringify`. With `target`, the code runs in that element's frame, and a function is called with `(element, args)`. With `poll`, code that throws is also run again, so it should only read.",
  fields: {
    js: { type: "string", kind: "code", description: "The code." },
    args: { description: "Any data, which the code sees as `args`." },
    target: { ...TARGET, description: "An element, which the code sees as `element`." },
    poll: {
      type: "boolean",
      description: "Run it again until the matchers hold, or with no matcher until the result is truthy.",
    },
  },
  required: ["js"],
  matchAs: "json",
  jsonInStarlark: true,
  valueName: "result",
  examples: [
    "- eval: document.title + args.mark\n  args: { mark: '!' }\n  equals: Verbs!",
    '- eval: element.children.length\n  target: list "Orders"\n  poll: true\n  at_least: 25',
  ],
  async run({ js, args, target, poll }, context) {
    const [page, { deadline }] = [await context.page(), context];
    const listeners = context.session.observers.filter((observer) => observer.changedNothing !== undefined);
    const onHarmless =
      poll || context.check.matchers || listeners.length === 0
        ? undefined
        : () => listeners.forEach((observer) => observer.changedNothing?.(deadline));
    if (!poll && !target) return evaluate(page, js, args, deadline, onHarmless);
    const until = poll ? (value: unknown, isFalsy: boolean) => unmet(value, isFalsy, context) : undefined;
    return evaluateUntil(page, { js, args, target, until, onHarmless }, deadline);
  },
});
