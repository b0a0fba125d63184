import { Deadline, listOf, mapEntries, Redactor, textOf } from "../../base/index.ts";
import { type HttpSettings, letGo, unblock, WorkWaiter } from "../../browser/index.ts";
import { type Call, type CallOptions, createCall } from "../engine/call.ts";
import type { Observer } from "../engine/observer.ts";
import { recordFailure } from "../engine/run-steps.ts";
import type { Session } from "../engine/session.ts";
import { scaled, testTimeout } from "../engine/timeouts.ts";
import { httpOf } from "../playbook/http.ts";
import type { Playbook } from "../playbook/playbook.ts";
import { ALLOW_ALL } from "../policy/policy.ts";
import { maskRow, maskText, maskVariable } from "../results/masking.ts";
import { type AttemptResult, newRunId } from "../results/result.ts";
import { Variables } from "../variables/variables.ts";
import { PageWatcher } from "./page-watcher.ts";
import { type Program, programOf } from "./program.ts";

const TEARDOWN_TIMEOUT_MS = 60_000;

/**
 * Runs a playbook, with variables of its own, on a session that stays open. Every failure is in the result. `code` runs
 * in place of the playbook's steps.
 */
export async function runPlaybook(
  playbook: Playbook,
  session: Session,
  options: CallOptions,
  code?: Program,
): Promise<AttemptResult> {
  const [startedAt, began] = [new Date(), performance.now()];
  const watcher = new PageWatcher(session, playbook.pageErrors);
  const { trace, limits } = session.settings;
  const recorder = trace ? new (await import("../trace/recorder.ts")).TraceRecorder(session, began, limits) : undefined;
  session.work = new WorkWaiter();
  session.hars.begin(playbook, session.settings.projectName);
  const call = createCall(session, {
    ...options,
    settings: { ...options.settings, screenshotMode: playbook.screenshotMode, waitForWork: playbook.waitForWork },
    substitute: playbook.source !== "star",
    file: playbook.file,
    variables: session.newVariables(),
    overlays: playbook.overlays,
    // The recorder is first, so that it sees the page before a picture is posed.
    observers: [...listOf(recorder), watcher, ...(options.observers ?? [])],
  });
  const { log } = call;
  const tell = async (hook: "beforePlaybook" | "afterFailure" | "afterPlaybook"): Promise<void> => {
    for (const observer of call.observers) await observer[hook]?.(call);
  };

  for (const warning of playbook.warnings ?? []) log.warn(warning);

  let vars: Record<string, unknown> = {};
  let program: Program | undefined;
  await asStep("setup", call, async () => {
    vars = startVariables(playbook, call);
    await tell("beforePlaybook");
    program = code ?? (await programOf(playbook));
  });
  if (program) {
    const deadline = call.parent.child(testTimeout(playbook.timeoutMs, call.settings), "the playbook");
    await asStep("script", call, async () => program?.run({ ...call, parent: deadline }));
    if (log.ok && playbook.pageErrors === "fail")
      await asStep("page_errors", call, () => watcher.checkLateErrors(call, deadline));
    deadline.dispose();
    if (!log.ok) await asStep("pause", call, () => tell("afterFailure"));
    await tearDown(program, call);
  }
  await asStep("finish", call, async () => session.hars.finish({ save: log.ok }));
  await asStep("finish", call, () => tell("afterPlaybook"));

  // After a failure, the step that would have set one may not have run.
  for (const { name, warning } of playbook.unsetSecrets ?? [])
    if (log.ok && !call.variables.hasMetSecret(name)) log.warn(warning);

  const runId = newRunId(startedAt);
  const duration = Math.round(performance.now() - began);
  const { warning: lostTrace, ...traced } = (trace === true || !log.ok ? await recorder?.save(call) : undefined) ?? {};
  const outputs = program?.outputs?.map((row) => maskRow(row, log.masking));
  const findings = watcher.findings(call);
  if (lostTrace) findings.warnings.push(lostTrace);
  const printed = (program?.printed ?? []).map((line) => maskText(line, session.redactor));
  const warnings = log.warnings();
  return {
    run_id: runId,
    session: playbook.session ?? `run-${runId.slice(-8)}`,
    ok: log.ok,
    started_at: startedAt.toISOString(),
    ended_at: new Date(startedAt.getTime() + duration).toISOString(),
    duration_ms: duration,
    steps: log.results(),
    ...(outputs?.length && { outputs }),
    ...(Object.keys(vars).length > 0 && {
      vars: mapEntries(vars, (value, name) => textOf(maskVariable(name, value, log.masking))),
    }),
    ...findings,
    ...traced,
    test_id_attribute: traced.trace && session.settings.testIdAttribute,
    ...(warnings.length > 0 && { playbook_warnings: warnings }),
    ...(printed.length > 0 && { notices: printed }),
  };
}

/** Records what `work` throws as a failed step of that name. */
async function asStep(name: string, call: Call, work: () => Promise<unknown>): Promise<void> {
  await work().catch((thrown: unknown) => recordFailure(name, thrown, call));
}

async function tearDown(program: Program, playbookCall: Call): Promise<void> {
  const { session, log, observers } = playbookCall;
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
  const parent = new Deadline(scaled(TEARDOWN_TIMEOUT_MS, playbookCall.settings), "teardown");
  const call = { ...playbookCall, parent, teardown: true, observers: [...observers, unblocker] };
  await asStep("teardown", call, () => program.teardown(call));
  parent.dispose();
}

/** From weakest to strongest: the config's variables, the playbook's, the row's, and `--var`. */
function startVariables(
  playbook: Playbook,
  {
    variables,
    policy,
    settings,
  }: Pick<Call, "variables" | "policy"> & { settings: Pick<Call["settings"], "givenVars"> },
): Record<string, unknown> {
  const [row, given] = [playbook.row?.values ?? {}, settings.givenVars ?? {}];
  variables.declareSecrets(playbook.secrets);
  variables.define(row, { foreign: true });
  variables.define(given);
  const own = Object.fromEntries(
    Object.entries(playbook.vars).filter(([name]) => !Object.hasOwn(row, name) && !Object.hasOwn(given, name)),
  );
  if (playbook.source === "star") variables.define(own);
  else variables.defineWritten(own, policy);
  return variables.values();
}

/** The playbook's `http`, for a person's own playbook whose session must open before it runs. */
export function httpBeforeRun(
  playbook: Playbook,
  vars: Record<string, unknown> = {},
  givenVars?: Record<string, unknown>,
): HttpSettings | undefined {
  if (!playbook.http) return undefined;
  const scope = { variables: Variables.create(new Redactor()), policy: ALLOW_ALL, settings: { givenVars } };
  scope.variables.define(vars);
  startVariables(playbook, scope);
  return httpOf(playbook, scope);
}
