// Decides which of the repairs that replays tried may be written. A test's repairs count together or not at all.
import { hashOf, messageOf, SnaprefError, textOf } from "../../base/index.ts";
import type { Project } from "../../project/index.ts";
import { loginsOf, type Test } from "../plan/suite.ts";
import { changedBytes } from "./editing/file-change.ts";
import { type TargetEdit, targetEdit } from "./editing/target-edit.ts";
import { Uneditable } from "./editing/written-value.ts";
import type { Replayed } from "./replay-tests.ts";
import type { TargetUse } from "./replay.ts";

export interface PlannedRepair {
  use: TargetUse;
  repair: NonNullable<TargetUse["repair"]>;
  edit?: TargetEdit;
  /** Why it cannot be written. */
  obstacle?: string;
}

export interface Settled {
  test: Test;
  replay: Replayed;
  /** Its own, and those of its login and of the run's setup. */
  repairs: PlannedRepair[];
}

const stepOf = ({ position: { file, line, column }, field }: TargetUse): string =>
  JSON.stringify([file, line, column, field]);

/** The same for all uses of one piece of text. */
export const siteOf = ({ use, edit }: PlannedRepair): string =>
  edit?.name === undefined ? stepOf(use) : `targets.${edit.name}`;

function plan(use: TargetUse, project: Project): PlannedRepair[] {
  const { repair } = use;
  if (!repair) return [];
  try {
    const edit = targetEdit(use, repair.written, project);
    changedBytes({ ...edit, hash: hashOf(edit.text) });
    return [{ use, repair, edit }];
  } catch (thrown) {
    if (!(thrown instanceof Uneditable || thrown instanceof SnaprefError)) throw thrown;
    return [{ use, repair, obstacle: messageOf(thrown) }];
  }
}

/** Whether a use, which passed with its target as it is, would be changed by the repair. */
function reaches({ use: repaired, edit }: PlannedRepair, use: TargetUse): boolean {
  if (edit?.name === undefined) return stepOf(use) === stepOf(repaired);
  const isInScript = use.position.file.endsWith(".star") && /\btargets\b/.test(use.position.source ?? "targets");
  return textOf(use.written).includes(`targets.${edit.name}}`) || (isInScript && use.shown.includes(repaired.shown));
}

function conflictOf(planned: PlannedRepair, all: PlannedRepair[], replays: Replayed[]): string | undefined {
  const differs = (other: PlannedRepair): boolean => textOf(other.edit?.edits) !== textOf(planned.edit?.edits);
  if (all.some((other) => siteOf(other) === siteOf(planned) && differs(other)))
    return "the same target needs another repair where it is used again";
  const kept = replays.flatMap(({ uses }) => uses).find((use) => !use.repair && reaches(planned, use));
  if (!kept) return undefined;
  return kept.isAbsence
    ? "a check for absence uses the same target, and would then expect something else"
    : "the same target still finds an element where it is used again";
}

/** Whether a test rests on a playbook that is no test. Every test rests on the setup. */
function restsOn({ playbook, project }: Test, side: Replayed): boolean {
  const filesOf = (names: string[]): unknown[] =>
    names.flatMap((name) => [project.logins?.[name]?.playbook, project.logins?.[name]?.check]);
  const { file } = side.playbook;
  return [project.setup, project.teardown, ...filesOf(loginsOf(playbook))].includes(file);
}

export function settle(replays: Replayed[], project: Project): Settled[] {
  const planned = new Map(
    replays.map((replay) => [replay, replay.uses.flatMap((use) => plan(use, replay.test?.project ?? project))]),
  );
  const all = [...planned.values()].flat();
  for (const each of all) each.obstacle ??= conflictOf(each, all, replays);
  return replays.flatMap((replay) => {
    const { test } = replay;
    if (!test) return [];
    const sides = replays.filter((side) => !side.test && side.attempt.ok && restsOn(test, side));
    return { test, replay, repairs: [...sides, replay].flatMap((each) => planned.get(each) ?? []) };
  });
}

export const counts = ({ replay, repairs }: Settled): boolean =>
  replay.attempt.ok && repairs.every(({ obstacle }) => obstacle === undefined);
