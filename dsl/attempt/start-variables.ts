import { Redactor } from "../../base/index.ts";
import type { HttpSettings } from "../../browser/index.ts";
import type { Call } from "../engine/call.ts";
import { httpOf } from "../playbook/http.ts";
import type { Playbook } from "../playbook/playbook.ts";
import { ALLOW_ALL } from "../policy/policy.ts";
import { Variables } from "../variables/variables.ts";

type Scope = Pick<Call, "variables" | "policy"> & { settings: Pick<Call["settings"], "givenVars"> };

/** From weakest to strongest: the config's variables, the playbook's, the row's, and `--var`. */
export function startVariables(playbook: Playbook, scope: Scope): Record<string, unknown> {
  const { variables, settings } = scope;
  variables.declareSecrets(playbook.secrets);
  variables.define(playbook.row?.values ?? {}, { foreign: true });
  variables.define(settings.givenVars ?? {});
  defineOwnVariables(playbook, scope);
  return variables.values();
}

/** Those of the playbook's `vars` that nothing stronger replaces. */
export function defineOwnVariables({ vars, row, source }: Playbook, { variables, policy, settings }: Scope): void {
  const stronger = { ...row?.values, ...settings.givenVars };
  const own = Object.fromEntries(Object.entries(vars).filter(([name]) => !Object.hasOwn(stronger, name)));
  if (source === "star") variables.define(own);
  else variables.defineWritten(own, policy);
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
