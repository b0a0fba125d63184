import { randomBytes } from "node:crypto";
import path from "node:path";
import { ensureHomeFolder, recordEvents, SnaprefError, writeWhole } from "../../base/index.ts";
import {
  allSteps,
  attemptEvents,
  describeWarning,
  noticesOf,
  type Observer,
  type Playbook,
  policyFor,
  rootOf,
  runPlaybook,
  toReceipt,
  variablesIn,
  warningsOf,
} from "../../dsl/index.ts";
import type { Operations, ScriptOutcome } from "../client/protocol.ts";
import type { CallerLine, HeldSession } from "./operations.ts";

/** The variables that a playbook's own lines use. A fragment's are left out, because it may have defaults for them. */
function namesRead({ vars, steps, teardown, file }: Playbook): string[] {
  const own = allSteps([...steps, ...teardown]).filter(({ position }) => position?.file === file);
  return variablesIn([vars, own.map(({ fragment: _fragment, ...step }) => step)]).map(rootOf);
}

/** Runs a playbook file on the session: once, or once for each of its `tests` and `each` rows. A skipped one gives no outcome. */
export async function runScript(
  { file, cwd, grants, vars: givenVars, maxSteps, baseUrl }: Operations["script"]["request"],
  { name, session, test }: HeldSession,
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
    // A person's playbook may read the whole environment, so what it holds is not left for the session's next caller.
    const shared = grants.confinement && (test?.variables ?? session.variables);
    const variables = session.newVariables();
    if (shared)
      variables.adopt(
        shared,
        namesRead(playbook).filter((one) => shared.has(one) && !variables.has(one)),
      );
    const before = variables.values();
    const options = { parent, policy, settings, observers, variables };
    const attempt = await runPlaybook({ ...playbook, session: name }, session, options);
    shared?.adopt(
      variables,
      Object.keys(variables.values()).filter((one) => variables.get(one) !== before[one]),
    );
    shared?.adoptUnique(variables);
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
