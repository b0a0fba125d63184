import type { ErrorData, Warning } from "../../base/index.ts";
import { onceEach } from "../../dsl/index.ts";
import { loadProject, type RunOptions, sideFiles } from "../../project/index.ts";
import { nothingMatched } from "./selection.ts";
import { Loader } from "./suite.ts";
import { unmatchedWarnings } from "./unmatched.ts";

export interface CheckResult {
  files: number;
  tests: number;
  /** How many of the files have errors. */
  invalid: number;
  errors: ErrorData[];
  warnings: Warning[];
  /** There are no errors, and under `failOnWarning` no warnings either. */
  ok: boolean;
}

/** Validates the config and the playbooks, those of its logins, setup and teardown too, with no browser and no application. */
export async function checkPlaybooks(options: RunOptions): Promise<CheckResult> {
  const project = await loadProject(options);
  const loader = new Loader(project);
  const found = await loader.discover();
  if (found.length === 0) throw nothingMatched([], project);
  const side = sideFiles(project).playbooks.filter((file) => !found.includes(file));
  const tests = await loader.tests(found);
  const loaded = [...tests, ...(await Promise.all(side.map((file) => loader.testsOf(file)))).flat()];
  const invalid = loaded.filter(({ playbook }) => !playbook).length;
  const warnings = onceEach([
    ...(await unmatchedWarnings(loaded, project)).map((message) => ({ message })),
    ...loaded.flatMap(({ playbook }) => (playbook ? loader.warningsOf(playbook) : [])),
  ]);
  return {
    ok: invalid === 0 && !(project.failOnWarning && warnings.length > 0),
    files: found.length + side.length,
    tests: tests.filter(({ playbook }) => playbook).length,
    invalid,
    errors: loaded.flatMap(({ errors }) => errors),
    warnings,
  };
}
