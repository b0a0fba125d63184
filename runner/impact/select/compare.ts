// Which of one record's tests the changes since then can reach.
import { entryOf } from "../../../base/index.ts";
import type { Test } from "../../plan/suite.ts";
import { changedParts, counterpartOf, type Outline, outlineOf } from "../code/outline.ts";
import { fingerprintOf, placesAbove, type Repository } from "../repository.ts";
import { type Group, type ImpactRecord, type RecordedSource, TestSet } from "../store.ts";
import { type Judge, RunEverything } from "./judge.ts";

/** The revision after `--changed`, and the files that differ from it. */
export interface Revision {
  commit: string;
  changed: string[];
}

export interface Comparison {
  repository: Repository;
  judge: Judge;
  revision: Revision | undefined;
  changedSince: Repository["changedSince"];
}

/** The parts of a source that are not in every version as they were recorded. */
async function differingParts(
  name: string,
  source: RecordedSource,
  { repository, judge, revision }: Comparison,
): Promise<number[]> {
  const refuse = (why: string): never => {
    throw new RunEverything(`${repository.shown(name)} ${why}`);
  };
  if (judge.code.text(name) === undefined) refuse("was deleted or renamed");
  const now = judge.code.outline(name);
  // A bundler that meets a syntax error builds nothing at all.
  const versions: (Outline | undefined)[] = [now ?? refuse("changed, and cannot be parsed")];
  if (revision?.changed.includes(name)) {
    const text = await repository.textAt(revision.commit, name);
    versions.push(text === undefined ? undefined : outlineOf(name, text.replace(/^\ufeff/, "")));
  }
  if (versions.some((version) => version && version.styles !== source.styles)) refuse("changed in its styles");
  return versions.flatMap((version) => (version ? changedParts(source, version) : [0]));
}

function describe(part: number, name: string, source: RecordedSource, { repository, judge }: Comparison): string {
  const shown = repository.shown(name);
  if (part === 0) return `loaded ${shown}, which changed outside its functions`;
  const now = judge.code.outline(name);
  const found = now && counterpartOf(part, source.parents, now);
  const line = found && `:${judge.code.text(name)?.slice(0, found.head).split("\n").length}`;
  const called = found?.names[0] ? `${found.names[0]} in ${shown}` : `a function in ${shown}${line ?? ""}`;
  return `${source.untraced?.includes(part) ? "may have run" : "ran"} ${called}, which changed`;
}

/** The reason for each of `tests` that has to run. They are given by their indexes in the record. */
export async function compareWith(
  record: ImpactRecord,
  tests: Map<Test, number>,
  comparison: Comparison,
): Promise<Map<Test, string>> {
  const { repository, judge, revision } = comparison;
  const reasons = new Map<Test, string>();
  const select = (group: Group | undefined, reason: string): void => {
    const set = new TestSet(record.groups[group ?? -1] ?? "");
    for (const [test, index] of tests) if (set.has(index) && !reasons.has(test)) reasons.set(test, reason);
  };
  const since = await comparison.changedSince(record);
  if (!since) {
    const missing = `the record's commit ${record.commit.slice(0, 7)} is not in this clone: fetch it, or record again`;
    return new Map([...tests.keys()].map((test) => [test, missing]));
  }

  select(record.failed, "did not pass when it was recorded");
  for (const name of new Set([...since, ...(revision?.changed ?? [])])) {
    const [{ isSource, mapped }, shown] = [await judge.meaningOf(name), repository.shown(name)];
    for (const place of placesAbove(name)) select(entryOf(record.reads, place)?.by, `uses ${shown}, which changed`);
    for (const test of mapped)
      if (tests.has(test) && !reasons.has(test)) reasons.set(test, `changed.map gives it ${shown}`);
    if (!isSource) continue;
    const source = entryOf(record.sources, name);
    // Only a later record knows it. A glob or a router may have brought it to these tests with no other change.
    if (!source && !Object.hasOwn(record.dirty, name) && (await repository.textAt(record.commit, name)) === undefined)
      throw new RunEverything(`${shown} is newer than the record`);
    const parts = source && (await differingParts(name, source, comparison));
    if (source) for (const part of parts ?? []) select(source.ran[part], describe(part, name, source, comparison));
    for (const [script, group] of parts?.length === 0 ? [] : Object.entries(record.opaque))
      select(group, `loaded ${script}, which no source map explains, and ${shown} changed`);
  }
  for (const [name, { by, fingerprint }] of Object.entries(record.reads))
    if (fingerprint && fingerprint !== fingerprintOf(repository.fileOf(name)))
      select(by, `uses ${repository.shown(name)}, which changed`);
  for (const [name, group] of Object.entries(record.stale))
    select(group, `was recorded on a build from another version of ${repository.shown(name)}`);
  return reasons;
}
