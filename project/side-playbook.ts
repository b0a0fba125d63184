// The playbooks that a config names and that are no tests: those of logins, and the run's setup and teardown.
import path from "node:path";
import { describeError, shownPath, SnaprefError } from "../base/index.ts";
import { type AttemptResult, describeWarning, loadPlaybookFile, type Playbook, warningsOf } from "../dsl/index.ts";
import type { Attempted, AttemptOrder } from "./attempt.ts";
import type { Project } from "./config/project.ts";
import { createRegistry } from "./verbs.ts";

/** Runs such a playbook under a project, wherever the caller runs its tests. */
export type RunSidePlaybook = (
  playbook: Playbook,
  extras: Pick<AttemptOrder, "login" | "keepStorage" | "keepVariables" | "awaitedVariables">,
  project: Project,
) => Promise<Attempted>;

/** The files behind the config's logins, setup and teardown. */
export function sideFiles(config: Project): { playbooks: string[]; others: string[] } {
  const logins = [config, ...config.named].flatMap((project) => Object.values(project.logins ?? {}));
  const paths = (all: unknown[]): string[] => [...new Set(all.filter((file) => typeof file === "string"))];
  return {
    playbooks: paths([...logins.flatMap(({ playbook, check }) => [playbook, check]), config.setup, config.teardown]),
    others: paths(logins.map(({ storageState }) => storageState)),
  };
}

/** `why` says why it cannot be several tests, as in "a login is one user". */
export async function loadSidePlaybook(file: string, project: Project, why: string): Promise<Playbook> {
  const { verbs, limits, secrets, cwd } = project;
  const { playbooks, errors } = await loadPlaybookFile(file, { verbs: createRegistry(verbs), limits, secrets });
  const [[playbook], [error]] = [playbooks, errors];
  if (error) throw SnaprefError.fromData(error);
  if (playbook && !playbook.row && !playbook.entry) return playbook;
  throw new SnaprefError("usage", `${shownPath(cwd, file)} has \`${playbook?.entry ? "tests" : "each"}\`, but ${why}`);
}

/** A failed attempt as one error, with all that a report would have shown of it. */
export function failureOf(attempt: AttemptResult, { cwd, output }: Project, prefix = ""): SnaprefError {
  const { steps, evidence, failure_screenshot: picture } = attempt;
  const failed = steps.find((step) => !step.ok);
  const { errorClass, message, details } = SnaprefError.fromData(failed?.error ?? { class: "internal", message: "" });
  const where = [
    evidence && evidence.url !== "about:blank" && `\nat ${evidence.url}`,
    picture && `\nscreenshot: ${shownPath(cwd, path.resolve(output, picture))}`,
  ];
  // The candidates go on from the message, so they come before the place.
  const { candidates, ...others } = details;
  return new SnaprefError(
    errorClass,
    prefix + describeError({ message, candidates }) + where.filter(Boolean).join(""),
    {
      position: failed?.position,
      ...others,
    },
  );
}

/** It is no test, so its warnings are the run's. `when` is a phrase such as "while signing in". */
export function runWarningsOf(attempt: AttemptResult, { cwd }: Project, when: string): string[] {
  return warningsOf(attempt).map((warning) => `${when}: ${describeWarning(warning, cwd)}`);
}
