import { count } from "../base/index.ts";
import { loadProject, type RunOptions } from "../project/index.ts";
import { colorsFor, formatErrors } from "../reporters/index.ts";
import { listedLine, Loader, selectTests } from "../runner/index.ts";
import { EXIT, printJson, printLine, printWarning } from "./output.ts";

/** `run --list`. Returns the exit code. */
export async function listTests(options: RunOptions, json: boolean): Promise<number> {
  const project = await loadProject(options);
  const { tests, warnings = [] } = await selectTests(project, new Loader(project));
  const valid = tests.filter(({ playbook }) => playbook);
  const errors = tests.flatMap((test) => test.errors);
  if (json) printJson(valid.map(({ info, playbook }) => ({ ...info, skip: playbook?.skip })));
  else printLine([...valid.map(listedLine), "", count(valid.length, "test")].join("\n"));
  warnings.forEach(printWarning);
  if (errors.length === 0) return EXIT.ok;
  process.stderr.write(formatErrors(errors, project.cwd, colorsFor(process.stderr)));
  return EXIT.usage;
}
