import path from "node:path";
import type { RunnerTask, RunnerTestCase } from "vitest";
import { safeFileName } from "../../base/index.ts";
import type { Prepared } from "./keeper-link.ts";

/** The test's name, after those of the suites around it. */
export function nameOf({ name, suite }: RunnerTask): string {
  return suite && suite !== suite.file ? `${nameOf(suite)} > ${name}` : name;
}

const testsIn = (task: RunnerTask): RunnerTask[] => (task.type === "suite" ? task.tasks.flatMap(testsIn) : [task]);
const folderNameOf = (test: RunnerTask): string => safeFileName(nameOf(test).toLowerCase());

/** `vitest/FILE/TEST` in the output folder. No other test, and no other try of this one, has the same. */
export function folderOf(test: Readonly<RunnerTestCase>, { outputFolder }: Prepared["setup"]): string {
  const name = folderNameOf(test);
  const namesakes = testsIn(test.file).filter((other) => folderNameOf(other) === name);
  const place = namesakes.findIndex(({ id }) => id === test.id);
  const { retryCount = 0, repeatCount = 0 } = test.result ?? {};
  const tries = retryCount + repeatCount;
  return path.join(
    outputFolder,
    "vitest",
    ...[test.file.projectName ?? [], test.file.name.split("/")]
      .flat()
      .filter(Boolean)
      .map((part) => safeFileName(part)),
    place > 0 ? `${name}~${place + 1}` : name,
    tries > 0 ? `attempt-${tries + 1}` : "",
  );
}
