// Turns the calls of a program into steps, which run one after another.
import { AsyncLocalStorage } from "node:async_hooks";
import { describeError, Queue, SnaprefError } from "../base/index.ts";
import {
  type Call,
  functionStep,
  maskError,
  readStep,
  recordFailure,
  runStep,
  type Step,
  userError,
} from "../dsl/index.ts";
import { stepOfCall } from "./methods.ts";

export interface Calling {
  /** Where the steps wait their turn. */
  queue?: Queue;
  warn?: (warning: string) => void;
}

const warnProcess = (warning: string): void => process.emitWarning(warning, "SnaprefWarning");

/** `controls`, with `step` and one method for each verb of the call's session. */
export function methodsOn(
  call: Call,
  controls: object,
  { queue = new Queue(), warn = warnProcess }: Calling = {},
): object {
  const { session } = call;
  // The steps of a function that `retry` is running belong to its try, and must not queue behind the `retry` itself.
  const trying = new AsyncLocalStorage<{ call: Call; queue: Queue }>();
  const inTry = (work: () => unknown) => async (own: Call) => {
    try {
      await trying.run({ call: own, queue: new Queue() }, work);
    } catch (thrown) {
      throw userError("retry", thrown, "assertion");
    }
  };

  const perform = async (readOne: () => Step): Promise<unknown> => {
    const within = trying.getStore() ?? { call, queue };
    // Made before the first wait, while the caller's own line is still on the stack.
    const caller = new Error();
    try {
      const step = read(readOne, call);
      const run = (): Promise<unknown> => valueOf(step, within.call, warn);
      return await (session.verbs.get(step.verb)?.skipsQueue ? run() : within.queue.inTurn(run));
    } catch (thrown) {
      throw shownError(SnaprefError.from(thrown), caller, call);
    }
  };
  const methods = session.verbs.all().map((verb) => {
    // A method named `then` would make the session look like a promise.
    if (verb.name in controls || verb.name === "step" || verb.name === "then") {
      throw new SnaprefError("usage", `a verb named ${verb.name} cannot be a method of a session`, {
        hint: "give it another name",
      });
    }
    const stepOf = (first: unknown, others: object | undefined): Step =>
      verb.groups !== undefined && typeof first === "function"
        ? functionStep(verb, others ?? {}, inTry(first as () => unknown), session.verbs)
        : readStep(stepOfCall(verb, first, others), session.verbs);
    return [verb.name, (first?: unknown, others?: object) => perform(() => stepOf(first, others))];
  });
  const step = (written: string | object): Promise<unknown> => perform(() => readStep(written, session.verbs));
  return { ...Object.fromEntries(methods), step, ...controls };
}

/** A step that cannot be read is a failed step too, so that a receipt never passes over it. */
function read(readOne: () => Step, call: Call): Step {
  call.parent.throwIfEnded();
  try {
    return readOne();
  } catch (thrown) {
    void recordFailure("step", thrown, call);
    throw thrown;
  }
}

async function valueOf(step: Step, call: Call, warn: (warning: string) => void): Promise<unknown> {
  const { value, error, stops, result } = await runStep(step, call);
  for (const warning of result.warnings ?? []) warn(warning);
  if (stops) throw error;
  // As with a capture, the parts that have secret names are masked from here on.
  call.variables.learn("", value);
  return value;
}

/**
 * Test runners print only a message and a stack. So the message gets the whole explanation, and the stack points at the
 * user's call.
 */
function shownError(error: SnaprefError, caller: Error, { session }: Call): SnaprefError {
  const data = maskError(error.toData(), session.redactor);
  const shown = SnaprefError.fromData({ ...data, message: describeError(data) });
  const frames = caller.stack?.split("\n").slice(3) ?? [];
  shown.stack = [`${shown.name}: ${shown.message}`, ...frames].join("\n");
  return shown;
}
