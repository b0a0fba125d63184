import path from "node:path";
import { SnaprefError } from "../../base/errors.ts";
import { mapEntries, textOf } from "../../base/plain-data.ts";
import { Deadline } from "../../base/time/deadline.ts";
import { unblock } from "../../browser/model/unblock.ts";
import { type Call, type CallHooks, createCall } from "../engine/call.ts";
import type { Session } from "../engine/session.ts";
import type { Playbook } from "../playbook/playbook.ts";
import { maskText, maskVariable } from "../results/masking.ts";
import { type AttemptResult, newRunId } from "../results/result.ts";
import type { SessionSettings } from "../step/verb.ts";
import { Variables } from "../variables/variables.ts";
import { Observer } from "./page-watcher.ts";
import type { PlaybookHost } from "./playbook-host.ts";
import { type Program, programOf } from "./program.ts";

const PLAYBOOK_TIMEOUT_MS = 120_000;
const TEARDOWN_TIMEOUT_MS = 60_000;

export interface PlaybookTerms extends Pick<
  PlaybookHost,
  "parent" | "policy" | "vars" | "overrides" | "secrets" | "trace" | "onStep"
> {
  /** In place of the session's own. */
  settings?: Partial<SessionSettings>;
  hooks?: Omit<CallHooks, "verify">;
  /** Keep a picture of the page at the first failure. Default true. */
  failureScreenshot?: boolean;
  /** Runs before the playbook's time starts. A throw fails the attempt. */
  prepare?(): Promise<void>;
  /** Runs between failed steps and teardown, in the time of neither. */
  onFailure?(): Promise<void>;
  /** Runs after teardown. A throw fails the attempt. */
  finish?(ok: boolean): Promise<void>;
}

/** Runs a playbook, with variables of its own, on a session that stays open. Every failure is in the result. */
export async function runOnSession(playbook: Playbook, session: Session, terms: PlaybookTerms): Promise<AttemptResult> {
  const [startedAt, began] = [new Date(), performance.now()];
  const { call, observer, stage } = watchedCall(playbook, session, terms);
  const { log } = call;
  let vars: Record<string, unknown> = {};
  let program: Program | undefined;

  await stage("setup", async () => {
    vars = startVariables(playbook, terms, call);
    await terms.prepare?.();
    program = await programOf(playbook);
  });
  if (log.ok) {
    const deadline = terms.parent.child(playbook.timeoutMs ?? PLAYBOOK_TIMEOUT_MS, "the playbook");
    await stage("script", async () => program?.run({ ...call, parent: deadline }));
    deadline.dispose();
    if (!log.ok) await stage("pause", async () => terms.onFailure?.());
    // Not a child of the parent: it runs after Ctrl-C too.
    const budget = new Deadline(TEARDOWN_TIMEOUT_MS, "teardown");
    const hooks = teardownHooks(call);
    await stage("teardown", async () =>
      program?.teardown({ ...call, parent: budget, teardown: true, hooks }, (part) => stage("teardown", part)),
    );
    budget.dispose();
  }
  await stage("finish", async () => terms.finish?.(log.ok));

  const runId = newRunId(startedAt);
  const duration = Math.round(performance.now() - began);
  const outputs = program?.outputs?.map((row) =>
    mapEntries(row, (value, name) => session.redactor.value(value, call.variables.isSecret(name))),
  );
  const findings = observer.findings();
  const printed = (program?.printed ?? []).map((line) => maskText(line, session.redactor));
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
    warnings: [...printed, ...findings.warnings],
  };
}

/** After a failure, teardown's first step finds its page unblocked, unless that step is the one to answer a dialog. */
function teardownHooks({ hooks, log, session }: Call): CallHooks {
  const blocked = new Set(log.ok ? [] : session.contexts.values());
  return {
    ...hooks,
    verify: undefined,
    async before(ready) {
      await hooks.before?.(ready);
      const context = session.contexts.get(ready.user);
      if (context && blocked.delete(context) && !ready.verb.skipsQueue) await unblock(context, ready.deadline);
    },
  };
}

/** The playbook's call, and `stage`, which records what `work` throws as a failed step of that name. */
function watchedCall(
  playbook: Playbook,
  session: Session,
  terms: PlaybookTerms,
): { call: Call; observer: Observer; stage: (name: string, work: () => Promise<unknown>) => Promise<void> } {
  const settings = { ...session.settings, ...terms.settings };
  settings.screenshotMode = playbook.screenshotMode ?? settings.screenshotMode;
  const observer = new Observer(session, settings, playbook.pageErrors);
  const noteFailure = (): Promise<void> => observer.noteFailure(terms.failureScreenshot ?? true);
  const call: Call = createCall(session, {
    parent: terms.parent,
    policy: terms.policy,
    settings,
    substitute: playbook.source !== "star",
    folder: path.dirname(playbook.file),
    variables: Variables.create(session.redactor, session.targets),
    hooks: {
      before: (ready) => terms.hooks?.before?.(ready),
      verify: () => observer.checkPageErrors(),
      async after(outcome) {
        const { index, ok, skipped } = outcome.result;
        observer.user = outcome.user;
        if (!ok) await noteFailure();
        const picture = terms.trace && !skipped ? await observer.savePicture(`trace/step-${index}.png`) : undefined;
        if (picture) call.log.attach(index, { role: "trace", path: picture });
        await terms.hooks?.after?.(outcome);
        terms.onStep?.(outcome.result);
      },
    },
  });
  const stage = async (name: string, work: () => Promise<unknown>): Promise<void> => {
    try {
      await work();
    } catch (thrown) {
      const result = call.log.addFailure(name, SnaprefError.from(thrown), name === "teardown");
      await noteFailure();
      terms.onStep?.(result);
    }
  };
  return { call, observer, stage };
}

/** From weakest to strongest: the config's variables, the playbook's, the row's, and `--var`. */
function startVariables(
  playbook: Playbook,
  terms: PlaybookTerms,
  { variables, policy }: Call,
): Record<string, unknown> {
  const [row, overrides] = [playbook.row?.values ?? {}, terms.overrides ?? {}];
  variables.declareSecrets([...(terms.secrets ?? []), ...playbook.secrets]);
  variables.define(terms.vars ?? {});
  variables.define(row, { foreign: true });
  variables.define(overrides);
  const own = Object.fromEntries(
    Object.entries(playbook.vars).filter(([name]) => !Object.hasOwn(row, name) && !Object.hasOwn(overrides, name)),
  );
  if (playbook.source === "star") variables.define(own);
  else variables.defineWritten(own, policy);
  return variables.values();
}
