import { Deadline, listOf, mapEntries, Stopwatch, textOf } from "../../base/index.ts";
import { letGo, unblock, WorkWaiter } from "../../browser/index.ts";
import { type Call, type CallOptions, createCall } from "../engine/call.ts";
import type { Observer } from "../engine/observer.ts";
import { recordFailure } from "../engine/run-steps.ts";
import type { Session } from "../engine/session.ts";
import { scaled, testTimeout } from "../engine/timeouts.ts";
import type { Playbook } from "../playbook/playbook.ts";
import { maskRow, maskText, maskVariable } from "../results/masking.ts";
import { type AttemptResult, newRunId } from "../results/result.ts";
import type { TraceRecorder } from "../trace/recorder.ts";
import { PageWatcher } from "./page-watcher.ts";
import { type Program, programOf } from "./program.ts";
import { startVariables } from "./start-variables.ts";

const TEARDOWN_TIMEOUT_MS = 60_000;

/** The stages of one run of a playbook. What goes wrong in any of them is recorded as a failed step. */
export class Attempt {
  // A paused test goes on with a newer playbook, and so replaces these.
  playbook: Playbook;
  program: Program | undefined;
  call: Call;
  isResumed = false;
  /** Every step passed, and the page's error came after the last. */
  hasLateError = false;
  readonly watcher: PageWatcher;
  /** It stands still while the test is paused. */
  readonly stopwatch: Stopwatch = new Stopwatch();
  readonly #startedAt = new Date();
  readonly #began = performance.now();
  readonly #recorder: TraceRecorder | undefined;
  #vars: Record<string, unknown> = {};

  private constructor(playbook: Playbook, session: Session, options: CallOptions, Recorder?: typeof TraceRecorder) {
    this.playbook = playbook;
    this.watcher = new PageWatcher(session, playbook.pageErrors);
    this.#recorder = Recorder && new Recorder(session, this.stopwatch, session.settings.limits);
    session.work = new WorkWaiter();
    session.hars.begin(playbook, session.settings.projectName);
    this.call = createCall(session, {
      ...options,
      settings: { ...options.settings, screenshotMode: playbook.screenshotMode, waitForWork: playbook.waitForWork },
      substitute: playbook.source !== "star",
      file: playbook.file,
      variables: options.variables ?? session.newVariables(),
      overlays: playbook.overlays,
      // The recorder is first, so that it sees the page before a picture is posed.
      observers: [...listOf(this.#recorder), this.watcher, ...(options.observers ?? [])],
    });
  }

  static async of(playbook: Playbook, session: Session, options: CallOptions): Promise<Attempt> {
    const Recorder = session.settings.trace ? (await import("../trace/recorder.ts")).TraceRecorder : undefined;
    return new Attempt(playbook, session, options, Recorder);
  }

  /** Says whether the steps can run. */
  async setUp(code: Program | undefined): Promise<boolean> {
    const { playbook, call } = this;
    await asStep("setup", call, async () => {
      this.#vars = startVariables(playbook, call);
      for (const observer of call.observers) await observer.beforePlaybook?.(call);
      this.program = code ?? (await programOf(playbook));
    });
    return this.program !== undefined;
  }

  async runSteps(run = async (call: Call): Promise<unknown> => this.program?.run(call)): Promise<void> {
    const { playbook, call } = this;
    const deadline = call.parent.child(testTimeout(playbook.timeoutMs, call.settings), "the playbook");
    await asStep("script", call, () => run({ ...call, parent: deadline }));
    if (call.log.ok && playbook.pageErrors === "fail") {
      await asStep("page_errors", call, () => this.watcher.checkLateErrors(call, deadline));
      this.hasLateError = !call.log.ok;
    }
    deadline.dispose();
  }

  async tearDown(): Promise<void> {
    const { session, log, observers, settings } = this.call;
    const blocked = new Set(log.ok ? [] : session.contexts.values());
    const mayHold = new Set([...blocked].flatMap(({ pages }) => pages));
    // After a failure, teardown's first step finds its page unblocked, unless that step is the one to answer a dialog.
    const unblocker: Observer = {
      async beforeStep({ user, verb, deadline }) {
        const context = session.contexts.get(user);
        if (context && blocked.delete(context) && !verb.skipsQueue) await unblock(context, deadline);
        // The failure came before the `key_up` or `mouse: up`.
        const page = context?.currentPage;
        if (page && !verb.skipsQueue && mayHold.delete(page)) await letGo(page, deadline);
      },
    };
    // Its deadline is not a child of the playbook's, because it runs after Ctrl-C too.
    const parent = new Deadline(scaled(TEARDOWN_TIMEOUT_MS, settings), "teardown");
    const call = { ...this.call, parent, teardown: true, observers: [...observers, unblocker] };
    await asStep("teardown", call, async () => this.program?.teardown(call));
    parent.dispose();
  }

  async finish(): Promise<void> {
    const { playbook, call } = this;
    const { session, log } = call;
    await asStep("finish", call, async () => session.hars.finish({ save: log.ok }));
    await asStep("finish", call, async () => {
      for (const observer of call.observers) await observer.afterPlaybook?.(call);
    });
    // After a failure, the step that would have set one may not have run.
    for (const { name, warning } of playbook.unsetSecrets ?? [])
      if (log.ok && !call.variables.hasMetSecret(name)) log.warn(warning);
  }

  /** What has happened so far. Call while the pages are still open. */
  async result(): Promise<AttemptResult> {
    const { playbook, program, call } = this;
    const { session, log } = call;
    const [runId, now] = [newRunId(this.#startedAt), performance.now()];
    const keepsTrace = session.settings.trace === true || !log.ok || this.isResumed;
    const { warning: lostTrace, ...traced } = (keepsTrace ? await this.#recorder?.save(call) : undefined) ?? {};
    const outputs = program?.outputs?.map((row) => maskRow(row, log.masking));
    const findings = this.watcher.findings(call);
    if (lostTrace) findings.warnings.push(lostTrace);
    const printed = (program?.printed ?? []).map((line) => maskText(line, session.redactor));
    const warnings = log.warnings(playbook.warnings);
    return {
      run_id: runId,
      session: playbook.session ?? `run-${runId.slice(-8)}`,
      ok: log.ok,
      ...(this.isResumed && { resumed: true }),
      started_at: this.#startedAt.toISOString(),
      ended_at: new Date(this.#startedAt.getTime() + Math.round(now - this.#began)).toISOString(),
      duration_ms: this.stopwatch.at(now),
      steps: log.results(),
      ...(outputs?.length && { outputs }),
      ...(Object.keys(this.#vars).length > 0 && {
        vars: mapEntries(this.#vars, (value, name) => textOf(maskVariable(name, value, log.masking))),
      }),
      ...findings,
      ...traced,
      test_id_attribute: traced.trace && session.settings.testIdAttribute,
      ...(warnings.length > 0 && { playbook_warnings: warnings }),
      ...(printed.length > 0 && { notices: printed }),
    };
  }
}

/** Records what `work` throws as a failed step of that name. */
async function asStep(name: string, call: Call, work: () => Promise<unknown>): Promise<void> {
  await work().catch((thrown: unknown) => recordFailure(name, thrown, call));
}
