import path from "node:path";
import { SnaprefError } from "../../base/index.ts";
import { allSteps, type Line, type Step, stepsOf } from "../../dsl/index.ts";
import { readPlace } from "./place.ts";
import type { Test } from "./suite.ts";

/** Where the step begins that `--pause-at FILE:LINE` means: the last one to begin on that line or above it. */
export function stepAt(given: string, tests: Test[], cwd: string): Line {
  const place = readPlace(given);
  const [file, line] = [path.resolve(cwd, place.file), place.line ?? 1];
  const refusal = (why: string, hint: string): SnaprefError =>
    new SnaprefError("usage", `--pause-at ${given}: ${why}`, { hint });
  const playbooks = tests.flatMap(({ playbook }) => playbook ?? []);
  const linesOf = (steps: Step[]): number[] =>
    steps.flatMap(({ position }) => (position?.file === file ? position.line : []));
  const lines = linesOf(playbooks.flatMap(stepsOf)).sort((a, b) => a - b);
  const start = lines.findLast((each) => each <= line) ?? lines[0];
  if (start === undefined) {
    // A script's steps, and what it includes, are known only as it runs. An invalid playbook has errors of its own.
    if (
      tests.some((test) => test.file === file || test.dependencies.includes(file) || test.playbook?.source === "star")
    )
      return { file, line };
    throw refusal("none of the chosen tests has a step in that file", "name a playbook, or a file that one includes");
  }
  if (linesOf(allSteps(playbooks.flatMap(({ steps }) => steps))).includes(start)) return { file, line: start };
  throw refusal("a test cannot pause in its teardown or in an overlay", "name a line under steps");
}
