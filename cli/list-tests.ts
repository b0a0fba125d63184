import { count } from "../base/index.ts";
import { loadProject, type RunOptions } from "../project/index.ts";
import { formatErrors, printable, withoutCiCommands } from "../reporters/index.ts";
import { Loader, selectTests, type Test } from "../runner/index.ts";
import { EXIT, printJson, printLine, printWarning } from "./output.ts";

function lineFor({ info, playbook }: Test): string {
  const tags = info.tags.length > 0 ? [`[${info.tags.join(", ")}]`] : [];
  const skip = playbook?.skip === undefined ? [] : [`(skipped: ${playbook.skip})`];
  return withoutCiCommands(printable([info.id, info.name, ...tags, ...skip].join("  "), 1000));
}

/** `run --list`. Returns the exit code. */
export async function listTests(options: RunOptions, json: boolean): Promise<number> {
  const project = await loadProject(options);
  const { tests, warnings = [] } = await selectTests(project, new Loader(project));
  const valid = tests.filter(({ playbook }) => playbook);
  const errors = tests.flatMap((test) => test.errors);
  if (json) printJson(valid.map(({ info, playbook }) => ({ ...info, skip: playbook?.skip })));
  else printLine([...valid.map(lineFor), "", count(valid.length, "test")].join("\n"));
  warnings.forEach(printWarning);
  if (errors.length === 0) return EXIT.ok;
  process.stderr.write(formatErrors(errors, project.cwd, process.stderr));
  return EXIT.usage;
}
