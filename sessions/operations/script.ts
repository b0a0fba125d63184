import { randomBytes } from "node:crypto";
import path from "node:path";
import { ensureHomeFolder, recordEvents, SnaprefError, writeWhole } from "../../base/index.ts";
import {
  attemptEvents,
  describeWarning,
  noticesOf,
  type Observer,
  policyFor,
  runPlaybook,
  toReceipt,
  warningsOf,
} from "../../dsl/index.ts";
import type { Operations, ScriptOutcome } from "../client/protocol.ts";
import type { CallerLine, HeldSession } from "./operations.ts";

/** Runs a playbook file on the session: once, or once for each of its `tests` and `each` rows. A skipped one gives no outcome. */
export async function runScript(
  { file, cwd, grants, vars: givenVars, maxSteps, baseUrl }: Operations["script"]["request"],
  { name, session }: HeldSession,
  { parent, onStep }: CallerLine,
): Promise<ScriptOutcome[]> {
  const { loadPlaybookFile } = await import("../../dsl/index.ts");
  const policy = policyFor(grants);
  const { limits, secrets, vars, artifactFolder } = session.settings;
  const { playbooks, errors } = await loadPlaybookFile(path.resolve(cwd, file), {
    verbs: session.verbs,
    limits,
    policy,
    secrets,
    vars: { ...vars, ...givenVars },
  });
  if (errors[0]) throw SnaprefError.fromData(errors[0]);

  const outcomes: ScriptOutcome[] = [];
  for (const playbook of playbooks.filter(({ skip }) => skip === undefined)) {
    if (parent.reason && outcomes.some(({ ok }) => !ok)) break;
    // An agent's playbook cannot apply these keys to a session that is already open. `script run` deals with them
    // itself.
    const unused = (["login", "emulate", "http"] as const).filter((key) => grants.confinement && playbook[key]);
    const unusable = playbook.users ? ["users"] : [];
    if (unused.includes("login")) policy.require("drive", "a playbook's login");
    const cannotWait = playbook.waitForWork === true && session.settings.waitForWork === false;
    const settings = {
      baseUrl,
      givenVars,
      outputFolder: cwd,
      artifactFolder: path.join(artifactFolder, `script-${randomBytes(4).toString("hex")}`),
      limits: { ...limits, maxSteps: Math.min(maxSteps ?? Infinity, limits.maxSteps) },
    };
    const observers: Observer[] = [{ afterStep: ({ result }) => (result.inner ? undefined : onStep(result)) }];
    const attempt = await runPlaybook({ ...playbook, session: name }, session, { parent, policy, settings, observers });
    const { ok, run_id, steps, outputs } = attempt;
    const warnings = [
      ...(playbook.entry && playbook === playbooks[0] ? ["the playbook's tests all run in this one session"] : []),
      ...[...unused, ...unusable].map((key) => `the playbook's ${key} is not applied to an open session`),
      ...(cannotWait
        ? ["the playbook's wait_for_work: true is not applied to a session that was opened with it off"]
        : []),
      ...warningsOf(attempt).map((warning) => describeWarning(warning, cwd)),
    ];
    const receipt = path.join(ensureHomeFolder("scripts"), `${run_id}.json`);
    writeWhole(receipt, `${JSON.stringify(toReceipt(playbook, attempt), undefined, 2)}\n`, { mode: 0o600 });
    recordEvents(attemptEvents(playbook.name, attempt));
    outcomes.push({ ok, run_id, receipt, steps, outputs, warnings, notices: noticesOf(attempt) });
  }
  return outcomes;
}
