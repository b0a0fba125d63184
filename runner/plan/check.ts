import type { ErrorData } from "../../base/errors.ts";
import { loadProject, type RunOptions } from "../../project/config/project.ts";
import { nothingMatched } from "./selection.ts";
import { Loader } from "./suite.ts";

export interface CheckResult {
  files: number;
  tests: number;
  /** How many of the files have errors. */
  invalid: number;
  errors: ErrorData[];
}

/** Validates the config and the playbooks, those of its logins too, with no browser and no application. */
export async function checkPlaybooks(options: RunOptions): Promise<CheckResult> {
  const project = await loadProject(options);
  const loader = new Loader(project);
  const found = await loader.discover();
  if (found.length === 0) throw nothingMatched([], project);
  const logins = Object.values(project.logins ?? {}).flatMap(({ playbook, check }) =>
    [playbook ?? [], check ?? []].flat(),
  );
  const files = new Set([...found, ...logins]);
  const loaded = await loader.tests([...files]);
  const named = new Set(found);
  return {
    files: files.size,
    tests: loaded.filter(({ playbook, file }) => playbook && named.has(file)).length,
    invalid: loaded.filter(({ playbook }) => !playbook).length,
    errors: loaded.flatMap(({ errors }) => errors),
  };
}
