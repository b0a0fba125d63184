// Serves a paused test's session under a name, from its first pause until the test ends.
import { randomBytes } from "node:crypto";
import path from "node:path";
import { Deadline, SnaprefError } from "../../base/index.ts";
import {
  type AttemptResult,
  cannotGoOn,
  loadPlaybookFile,
  type Observer,
  type PausedTest,
  type Pausing,
  type Playbook,
  type Policy,
  policyFor,
  type Session,
} from "../../dsl/index.ts";
import type { Attempted } from "../../project/index.ts";
import {
  type Caller,
  type CallerLine,
  Journal,
  type ServedSession,
  serveSession,
  type TestState,
} from "../../sessions/index.ts";
import type { Job, PauseOrder } from "../pool/protocol.ts";
import type { BrowserSupply } from "./browser-supply.ts";

export interface PauseListener {
  paused(session: string, state: TestState): void;
  /** Does the work of going on, during which nobody else may use the test's pages. */
  resuming<T>(work: () => Promise<T>): Promise<T>;
}

function sessionName({ file }: Playbook): string {
  const words = path
    .parse(file)
    .name.toLowerCase()
    .replace(/[^a-z0-9]+/g, "-");
  return `paused-${words.slice(0, 40)}-${randomBytes(2).toString("hex")}`;
}

/** With every browser lost, or after Ctrl-C, there is nothing to look at. Someone who follows a test needs no page. */
function canWait({ call: { session, parent }, isAtLine }: PausedTest, { live }: Job): boolean {
  const contexts = [...session.contexts.values()];
  const needsNoPage = isAtLine || (live !== undefined && contexts.length === 0);
  return !parent.reason && (needsNoPage || contexts.some((context) => !context.broken));
}

async function readAgain({ playbook, call: { session, settings } }: PausedTest, policy: Policy): Promise<Playbook> {
  const { limits, secrets, vars, givenVars } = settings;
  const options = { verbs: session.verbs, limits, secrets, policy, vars: { ...vars, ...givenVars } };
  const { playbooks, errors } = await loadPlaybookFile(playbook.file, options);
  if (errors[0]) throw SnaprefError.fromData(errors[0]);
  const same = playbooks.find(
    ({ entry, row }) => entry?.key === playbook.entry?.key && row?.index === playbook.row?.index,
  );
  if (same) return same;
  throw cannotGoOn("its file no longer has it under that name or row");
}

export class Pause {
  readonly #job: Job;
  readonly #order: PauseOrder;
  readonly #browser: BrowserSupply;
  readonly #listener: PauseListener;
  readonly #name: string;
  /** Ends when the test is to be torn down. */
  readonly #holding = new Deadline(Infinity);
  #served: ServedSession | undefined;
  #resuming: Promise<unknown> = Promise.resolve();
  #attempted: Promise<Attempted> | undefined;

  constructor(job: Job, order: PauseOrder, browser: BrowserSupply, listener: PauseListener) {
    this.#job = job;
    this.#order = order;
    this.#browser = browser;
    this.#listener = listener;
    this.#name = sessionName(job.playbook);
  }

  readonly pausingOf = (session: Session): Pausing => {
    const { login, emulate } = this.#job.playbook;
    const journal = new Journal(session, { login, emulate });
    return { ...this.#order, hold: (test) => this.#hold(test, journal) };
  };

  /** Keeps the session's name until the attempt has ended, so that whoever resumed it gets the result. */
  async until(attempted: Promise<Attempted>): Promise<Attempted> {
    try {
      return await (this.#attempted = attempted);
    } finally {
      await this.#served?.close();
    }
  }

  async #hold(test: PausedTest, journal: Journal): Promise<void> {
    const { session, variables, parent, policy } = test.call;
    const { used, choice } = this.#browser;
    if (!used || !canWait(test, this.#job)) return;
    const [{ runtime }, { headful = false }, { origins }] = [used, choice, this.#job.setup];
    const served = (this.#served = await serveSession({
      name: this.#name,
      session,
      journal,
      test: { variables, resume: (caller, line) => this.#resume(test, policy, caller, line) },
      about: {
        profile_dir: null,
        runtime_kind: runtime.name,
        runtime_version: runtime.version,
        headful,
        ...(origins && { origins, served: this.#order.served }),
      },
    }));
    parent.onEnd(() => void served.close());
    await this.#tellPaused(test);
    await Promise.race([served.closed, new Promise((resolve) => this.#holding.onEnd(resolve))]);
    await this.#resuming.catch(() => {});
  }

  async #resume(
    test: PausedTest,
    ofRun: Policy,
    { grants }: Caller,
    { parent: stop, onStep }: CallerLine,
  ): Promise<TestState> {
    // A person's command leaves the test the grants and the environment of its run. An agent's gives it the agent's.
    const policy = grants.confinement ? policyFor(grants) : ofRun;
    policy.require("drive", "resuming a test");
    this.#holding.throwIfEnded();
    const observer: Observer = { afterStep: ({ result }) => (result.inner ? undefined : onStep(result)) };
    const resuming = readAgain(test, policy).then((playbook) =>
      this.#listener.resuming(() => test.resume({ playbook, stop, policy, observer })),
    );
    this.#resuming = resuming;
    if (((await resuming) || this.#order.atEnd) && canWait(test, this.#job) && !this.#served?.isClosing)
      return this.#tellPaused(test);
    this.#holding.abort(new SnaprefError("usage", "the test has ended"));
    return this.#state((await this.#attempted)?.attempt ?? (await test.result()));
  }

  async #tellPaused(test: PausedTest): Promise<TestState> {
    // At each pause, since its first page may have been opened after an earlier one.
    for (const { browser } of test.call.session.contexts.values())
      void browser.closed.then(() => this.#served?.close());
    const state = { ...this.#state(await test.result()), paused: test.isAtLine ? "at-line" : "on-failure" } as const;
    this.#listener.paused(this.#name, state);
    return state;
  }

  #state(attempt: AttemptResult): TestState {
    return { attempt, id: this.#order.id, name: this.#job.playbook.name, output: this.#job.setup.outputFolder };
  }
}
