// What a session's holder does for each request.
import type { Deadline } from "../base/deadline.ts";
import { SnaprefError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { type CallHooks, createCall } from "../dsl/call.ts";
import { invoke } from "../dsl/invoke.ts";
import type { Step } from "../dsl/playbook.ts";
import { suggestion } from "../dsl/reading/mistake.ts";
import { readStep } from "../dsl/reading/read-step.ts";
import type { StepResult } from "../dsl/result.ts";
import type { Session } from "../dsl/session.ts";
import { parseExecWords, verbHelp, verbList } from "./exec-arguments.ts";
import { policyFor } from "./grants.ts";
import type { Caller, Operation, Operations, StepOutcome } from "./protocol.ts";
import { runScript } from "./script.ts";
import { stepOutcome } from "./step-outcome.ts";

/** The session that operations work on. */
export interface Workplace {
  name: string;
  session: Session;
  /** The config's variables and secret names, for scripts. */
  vars?: Record<string, unknown>;
  secrets?: readonly string[];
  /** See every step, whichever operation runs it. */
  hooks?: Omit<CallHooks, "verify">;
}

/** One request's line to its caller. */
export interface Exchange {
  /** Ends when the caller hangs up or the session closes. */
  parent: Deadline;
  onStep: (step: StepResult) => void;
  /** Runs `work` after every operation that came earlier. */
  inTurn: <T>(work: () => Promise<T>) => Promise<T>;
}

type Handlers = {
  [Name in Exclude<Operation, "close">]: (
    request: Operations[Name]["request"],
    workplace: Workplace,
    exchange: Exchange,
  ) => Promise<Operations[Name]["result"]>;
};

export const OPERATIONS: Handlers = {
  async exec({ words: [name, ...words], ...caller }, workplace, exchange) {
    const { verbs } = workplace.session;
    if (name === undefined || name === "--help") return verbList(verbs.all());
    const verb = verbs.get(name.replaceAll("-", "_"));
    if (!verb)
      throw new SnaprefError("usage", `unknown verb ${quote(name)}`, { hint: suggestion(name, verbs.names()) });
    if (words[0] === "--help") return verbHelp(verb);
    const { step, format } = parseExecWords(verb, words);
    const [outcome] = await runSteps([readStep(step, verbs)], { ...caller, format }, workplace, exchange);
    return outcome as StepOutcome;
  },

  async steps({ steps, ...caller }, workplace, exchange) {
    const read = steps.map((step) => readStep(step, workplace.session.verbs, caller));
    return runSteps(read, caller, workplace, exchange);
  },

  script: (request, workplace, exchange) => exchange.inTurn(() => runScript(request, workplace, exchange)),
};

function runSteps(
  steps: Step[],
  { cwd, grants, substitute, format }: Caller & { substitute?: boolean; format?: "json" | "text" },
  { session, hooks }: Workplace,
  { parent, inTurn }: Exchange,
): Promise<StepOutcome[]> {
  const settings = { ...session.settings, outputFolder: cwd };
  const call = createCall(session, { parent, policy: policyFor(grants), substitute, folder: cwd, settings, hooks });
  const run = async (): Promise<StepOutcome[]> => {
    const outcomes: StepOutcome[] = [];
    for (const step of steps) {
      const outcome = await invoke(step, call);
      outcomes.push(stepOutcome(outcome, call, format));
      if (outcome.error && (step.on_error !== "continue" || parent.reason)) break;
    }
    return outcomes;
  };
  const skipsQueue = steps.length > 0 && steps.every((step) => session.verbs.get(step.verb)?.skipsQueue);
  return skipsQueue ? run() : inTurn(run);
}
