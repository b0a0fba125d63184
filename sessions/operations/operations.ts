// What a session's holder does for each request.
import type { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { type CallHooks, createCall } from "../../dsl/engine/call.ts";
import { invoke } from "../../dsl/engine/run-steps.ts";
import type { Step } from "../../dsl/playbook/playbook.ts";
import { suggestion } from "../../dsl/schema/mistake.ts";
import { readStep } from "../../dsl/step/read-step.ts";
import type { StepResult } from "../../dsl/results/result.ts";
import type { Session } from "../../dsl/engine/session.ts";
import { watchChanges } from "./changes.ts";
import { parseExecWords, verbHelp, verbList } from "./exec-arguments.ts";
import { policyFor } from "../../dsl/policy/grants.ts";
import type { Journal } from "../export/journal.ts";
import { journalOf, replay } from "../export/replay.ts";
import type { Operation, Operations, StepOutcome } from "../client/protocol.ts";
import { runScript } from "./script.ts";
import { stepOutcome, takePicture } from "./step-outcome.ts";

/** Models refuse larger pictures. */
const LONGEST_IMAGE_SIDE = 2000;

/** The session that operations work on. */
export interface Workplace {
  name: string;
  session: Session;
  /** The config's variables and secret names, for scripts. */
  vars?: Record<string, unknown>;
  secrets?: readonly string[];
  /** Sees every step, whichever operation runs it. */
  journal?: Journal;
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

  journal: (_, workplace, exchange) => exchange.inTurn(async () => journalOf(workplace).read().recording),

  replay: (request, workplace, exchange) => exchange.inTurn(() => replay(request, workplace, exchange)),
};

function runSteps(
  steps: Step[],
  { cwd, grants, substitute, format, forAgent }: Omit<Operations["steps"]["request"], "steps">,
  { session, journal }: Workplace,
  { parent, inTurn }: Exchange,
): Promise<StepOutcome[]> {
  const settings = { ...session.settings, outputFolder: cwd, maxImageSide: forAgent ? LONGEST_IMAGE_SIDE : undefined };
  let changes: (() => Promise<string[]>) | undefined;
  const hooks: CallHooks = {
    ...journal?.hooks,
    async before(ready) {
      if (forAgent && ready.grant === "drive")
        changes ??= await watchChanges(() => session.contexts.get(ready.user), parent);
      await journal?.hooks.before?.(ready);
    },
  };
  const call = createCall(session, { parent, policy: policyFor(grants), substitute, folder: cwd, settings, hooks });
  const run = async (): Promise<StepOutcome[]> => {
    const outcomes: StepOutcome[] = [];
    for (const step of steps) {
      const outcome = await invoke(step, call);
      const shown = stepOutcome(outcome, call, format);
      outcomes.push(forAgent ? takePicture(shown, settings) : shown);
      if (outcome.error && (step.on_error !== "continue" || parent.reason)) break;
    }
    const last = outcomes.at(-1);
    if (last && changes) last.changes = await changes();
    return outcomes;
  };
  const skipsQueue = steps.length > 0 && steps.every((step) => session.verbs.get(step.verb)?.skipsQueue);
  return skipsQueue ? run() : inTurn(run);
}
