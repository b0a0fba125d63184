import { count } from "../base/index.ts";
import { loadProject, type RunOptions } from "../project/index.ts";
import { colorsFor, formatErrors, printable } from "../reporters/index.ts";
import { listedLine, Loader, selectTests } from "../runner/index.ts";
import { EXIT, printJson, printLine, printWarning } from "./output.ts";

/** `run --list`. Returns the exit code. */
export async function listTests(options: RunOptions, json: boolean): Promise<number> {
  const project = await loadProject(options);
  const { tests, warnings = [], notices = [], reasons } = await selectTests(project, new Loader(project));
  const valid = tests.filter(({ playbook }) => playbook);
  const errors = tests.flatMap((test) => test.errors);
  if (json) printJson(valid.map((test) => ({ ...test.info, skip: test.playbook?.skip, reason: reasons?.get(test) })));
  else {
    const lines = valid.map((test) => listedLine(test, reasons?.get(test)));
    printLine(
      [...lines, "", ...notices.map((notice) => printable(notice, 500)), count(valid.length, "test")].join("\n"),
    );
  }
  warnings.forEach(printWarning);
  if (errors.length === 0) return EXIT.ok;
  process.stderr.write(formatErrors(errors, project.cwd, colorsFor(process.stderr)));
  return EXIT.usage;
}
