// `snapref fix`: replays the last run's failures, and works out the repairs with which they pass.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { count, type Deadline, edited, hashOf, listOf, type Redactor, shownPath } from "../../base/index.ts";
import { type Project, redactorFor } from "../../project/index.ts";
import type { TestInfo } from "../../reporters/index.ts";
import { playbookToRun } from "../execute/scheduler.ts";
import type { TestBed } from "../execute/test-bed.ts";
import type { Test } from "../plan/suite.ts";
import { writeChanges } from "./editing/file-change.ts";
import type { TargetEdit } from "./editing/target-edit.ts";
import type { FixResult, RemainingFailure, Repair } from "./fix-result.ts";
import { type LastRun, readLastRun, stakeIn } from "./last-run.ts";
import { memoryOrder, readMemory } from "./memory.ts";
import { replayTests } from "./replay-tests.ts";
import { counts, type PlannedRepair, settle, type Settled, siteOf } from "./settle.ts";

export interface FixOptions {
  /** Writes the repairs, as `applyRepairs` does. */
  apply?: boolean;
  /** A test's replay begins. */
  onReplay?: (test: TestInfo) => void;
}

function describe({ use, repair, edit }: PlannedRepair): Repair {
  const line = edit ? edit.text.slice(0, edit.edits[0]?.start).split("\n").length : use.position.line;
  return { file: edit?.file ?? use.position.file, line, from: repair.from, to: repair.to, why: repair.why };
}

const onePerSite = (repairs: PlannedRepair[]): PlannedRepair[] => [
  ...new Map(repairs.map((each) => [siteOf(each), each])).values(),
];

/** Stops a repair that would break a test which passes. Returns, for each site, the tests that nothing is known of. */
async function weighOthers(settled: Settled[], lastRun: LastRun): Promise<Map<string, string[]>> {
  const repairs = settled.flatMap((each) => (counts(each) ? each.repairs : []));
  const untried = new Map<string, string[]>();
  if (repairs.length === 0) return untried;
  const replayed = new Set(settled.map(({ test }) => test.info.id));
  const others = (await lastRun.allTests()).filter(({ info }) => !replayed.has(info.id));
  for (const repair of repairs) {
    const withStake = (stake: string): string[] =>
      others.filter((test) => stakeIn(repair, test, lastRun) === stake).map(({ info }) => info.id);
    const [needing] = withStake("needs");
    if (needing) repair.obstacle = `${needing} uses the same target, and passed with it in the last run`;
    untried.set(siteOf(repair), withStake("may"));
  }
  return untried;
}

function remainingOf(test: Test, settled: Settled | undefined, project: Project): RemainingFailure {
  const failure = { test: test.info.id, name: test.info.name };
  if (!test.playbook) return { ...failure, why: "its file is invalid", error: test.errors[0], tried: [] };
  if (!settled) return { ...failure, why: "it was not replayed", tried: [] };
  const tried = onePerSite(settled.repairs).map((each) => ({ ...describe(each), obstacle: each.obstacle }));
  const error = settled.replay.attempt.steps.find(({ ok }) => !ok)?.error;
  if (!error) return { ...failure, why: "it passes with a repair that has to be made by hand", tried };
  const isUnknown = error.class === "selector" && readMemory(memoryOrder(test.playbook, project)).length === 0;
  const why =
    tried.length > 0
      ? `it still fails with ${count(tried.length, "repair")}, so none counts`
      : error.meant
        ? "no element is clearly the same one"
        : isUnknown
          ? "no passing run of it is remembered in .snapref/, so nothing can be compared"
          : "no repair of a target mends it";
  return { ...failure, why, error, tried };
}

function byFile(edits: TargetEdit[]): TargetEdit[] {
  const files = new Map<string, TargetEdit>();
  for (const edit of edits)
    files.set(edit.file, { ...edit, edits: [...(files.get(edit.file)?.edits ?? []), ...edit.edits] });
  return [...files.values()];
}

function diffOf({ file, text, edits }: TargetEdit, root: string, redactor: Redactor): string {
  const [name, options] = [shownPath(root, file), { context: 0, headerOptions: FILE_HEADERS_ONLY }];
  const [before, after] = [redactor.text(text), redactor.text(edited(text, edits))];
  return createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, options);
}

function warningsOf(repair: PlannedRepair, settled: Settled[], untried: string[] = [], root: string): string[] {
  const { file, line, from } = describe(repair);
  const absences = settled
    .flatMap(({ replay }) => replay.uses)
    .filter((use) => use.isAbsence && use.shown === repair.use.shown)
    .map(({ position }) => `${shownPath(root, position.file)}:${position.line}`)
    .map((place) => `${place} still has ${from} in a negative check, which may now hold whatever the page shows`);
  const sharers = `${count(untried.length, "test")} that may use ${shownPath(root, file)}:${line} did not pass or fail here`;
  return [...absences, ...(untried.length > 0 ? [`${sharers}, such as ${untried[0]}: run the suite again`] : [])];
}

/** Replays the last run's failures that the project's paths and filters select. It prints nothing, and leaves `bed` open. */
export async function fixTests(bed: TestBed, { apply, onReplay }: FixOptions, stop: Deadline): Promise<FixResult> {
  const { project } = bed;
  const lastRun = await readLastRun(bed);
  const failed = lastRun.failed.filter((test) => !test.playbook || playbookToRun(test));
  const { replays, errors } = await replayTests(bed, failed.filter(playbookToRun), stop, onReplay);
  stop.throwIfEnded();
  const settled = settle(replays, project);
  const untried = await weighOthers(settled, lastRun);
  const mended = settled.filter(counts);
  const repairs = onePerSite(failed.flatMap((test) => mended.find((each) => each.test === test)?.repairs ?? []));
  const files = byFile(repairs.flatMap(({ edit }) => listOf(edit)));

  const redactor = redactorFor([project.vars, project.given.vars], project.secrets ?? []);
  for (const secret of replays.flatMap(({ uses }) => uses.flatMap(({ repair }) => repair?.secrets ?? [])))
    redactor.add(secret, { declared: true });
  const testsWith = (repair: PlannedRepair): string[] =>
    mended.filter((each) => each.repairs.some((own) => siteOf(own) === siteOf(repair))).map(({ test }) => test.info.id);
  const remaining = failed
    .filter((test) => !mended.some((each) => each.test === test))
    .map((test) =>
      remainingOf(
        test,
        settled.find((each) => each.test === test),
        project,
      ),
    );
  const warnings = repairs.flatMap((repair) => warningsOf(repair, settled, untried.get(siteOf(repair)), project.cwd));
  const result: FixResult = {
    ok: remaining.length + errors.length + repairs.length + lastRun.warnings.length === 0,
    applied: false,
    root: project.cwd,
    repairs: repairs.map((repair) => ({ ...describe(repair), tests: testsWith(repair).sort() })),
    diff: files.map((file) => diffOf(file, project.cwd, redactor)).join(""),
    passed: mended.flatMap((each) => (each.repairs.length === 0 ? each.test.info.id : [])).sort(),
    remaining,
    errors: errors.map((error) => error.toData()),
    warnings: [...new Set([...lastRun.warnings, ...warnings])],
    changes: files.map(({ file, text, edits }) => ({ file, hash: hashOf(text), edits })),
  };
  return apply ? applyRepairs(result) : result;
}

/** Writes the files of `result.changes`, or none of them if one has changed since. Returns the result as it is then. */
export function applyRepairs(result: FixResult): FixResult {
  if (result.applied || result.changes.length === 0) return result;
  writeChanges(result.changes);
  return { ...result, applied: true, ok: result.remaining.length + result.errors.length === 0 };
}
