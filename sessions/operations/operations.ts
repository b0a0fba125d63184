// What a session's holder does for each request.
import { type Deadline, quote, SnaprefError } from "../../base/index.ts";
import {
  type Call,
  createCall,
  policyFor,
  hintForGuess,
  readStep,
  readSteps,
  type Session,
  type Step,
  stepFromModel,
  type StepResult,
  suggestion,
} from "../../dsl/index.ts";
import type { Caller, Operation, Operations, StepOutcome, TestState } from "../client/protocol.ts";
import type { Journal } from "../export/journal.ts";
import { journalOf, replay } from "../export/replay.ts";
import { parseExecWords, verbHelp, verbList } from "./exec-arguments.ts";
import { runScript } from "./script.ts";
import { runForAgent, runShown } from "./step-outcome.ts";

/** Models refuse larger pictures. */
const LONGEST_IMAGE_SIDE = 2000;

/** The session that operations work on. */
export interface HeldSession {
  name: string;
  session: Session;
  /** Absent for a session that cannot be exported. */
  journal?: Journal;
  /** Set for a paused test's session. Its steps see the test's variables. */
  test?: Pick<Call, "variables"> & { resume(caller: Caller, line: CallerLine): Promise<TestState> };
}

/** What an operation knows of the caller that asked for it. */
export interface CallerLine {
  /** Ends when the caller hangs up or the session closes. */
  parent: Deadline;
  onStep: (step: StepResult) => void;
  /** Runs `work` after every operation that came earlier. */
  inTurn: <T>(work: () => Promise<T>) => Promise<T>;
}

type Handlers = {
  [Name in Exclude<Operation, "close">]: (
    request: Operations[Name]["request"],
    held: HeldSession,
    line: CallerLine,
  ) => Promise<Operations[Name]["result"]>;
};

export const OPERATIONS: Handlers = {
  async exec({ words: [name, ...words], ...caller }, held, line) {
    const { verbs } = held.session;
    if (name === undefined || name === "--help") return verbList(verbs.all());
    const verb = verbs.get(name.replaceAll("-", "_"));
    if (!verb)
      throw new SnaprefError("usage", `unknown verb ${quote(name)}`, {
        hint: hintForGuess("verb", name) ?? suggestion(name, verbs.names()),
      });
    if (words[0] === "--help") return verbHelp(verb);
    const { step, format } = parseExecWords(verb, words);
    const [outcome] = await takeSteps([readStep(step, verbs)], { ...caller, format }, held, line);
    return outcome as StepOutcome;
  },

  async steps({ steps, ...caller }, held, line) {
    const { verbs } = held.session;
    const written = caller.forAgent ? steps.map((step) => stepFromModel(step, verbs)) : steps;
    return takeSteps(readSteps(written, verbs, caller), caller, held, line);
  },

  script: (request, held, line) => line.inTurn(() => runScript(request, held, line)),

  journal: (_, held, line) => line.inTurn(async () => journalOf(held).read().recording),

  replay: (request, held, line) => line.inTurn(() => replay(request, held, line)),

  async resume(caller, { name, test }, line) {
    if (test) return line.inTurn(() => test.resume(caller, line));
    throw new SnaprefError("usage", `the session "${name}" is no paused test`, {
      hint: "`snapref run --pause-on-failure` prints the name of one",
    });
  },
};

function takeSteps(
  steps: Step[],
  { cwd, grants, substitute, format, forAgent }: Omit<Operations["steps"]["request"], "steps">,
  { session, test }: HeldSession,
  { parent, inTurn }: CallerLine,
): Promise<StepOutcome[]> {
  const settings = { outputFolder: cwd, maxImageSide: forAgent ? LONGEST_IMAGE_SIDE : undefined };
  const call = createCall(session, {
    parent,
    policy: policyFor(grants),
    substitute,
    folder: cwd,
    settings,
    variables: test?.variables,
  });
  const run = (): Promise<StepOutcome[]> => (forAgent ? runForAgent : runShown)(steps, call, format);
  const skipsQueue = steps.length > 0 && steps.every((step) => session.verbs.get(step.verb)?.skipsQueue);
  return skipsQueue ? run() : inTurn(run);
}
