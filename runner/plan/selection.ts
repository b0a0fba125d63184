import { existsSync } from "node:fs";
import { count, hashOf, listOf, nearestName, shownPath, SnaprefError } from "../../base/index.ts";
import { parseShard, type Project } from "../../project/index.ts";
import { type Report, type RunInfo, testId } from "../../reporters/index.ts";
import { filterTests } from "./filters.ts";
import { type Durations, failuresIn, finishedReport, statedDurations } from "./history.ts";
import { splitTests } from "./shards.ts";
import { type Loader, locksOf, type Test } from "./suite.ts";
import { emptyProjects, unmatchedWarnings } from "./unmatched.ts";

export interface Selection {
  tests: Test[];
  shard?: RunInfo["shard"];
  durations?: Durations;
  /** About paths, tags and quarantine entries that match nothing. */
  warnings?: string[];
  notices?: string[];
  /** Under `--changed`, why each test runs. */
  reasons?: Map<Test, string>;
}

export function nothingMatched(all: Test[], { paths, cwd, grep, tag }: Project): SnaprefError {
  const where = paths.map((file) => shownPath(cwd, file)).join(", ");
  if (all.length === 0) {
    return new SnaprefError("usage", `no playbooks were found in ${where}`, {
      hint: "a playbook's name ends in .yaml, .yml, .json or .star, and does not start with _ or a dot",
    });
  }
  const filters = [...(grep ? [`--grep ${String(grep)}`] : []), ...listOf(tag).map((name) => `--tag ${name}`)];
  const known = new Set(all.flatMap(({ info }) => info.tags));
  const unknown = listOf(tag).find((name) => !known.has(name));
  const nearest = unknown && nearestName(unknown, known);
  return new SnaprefError("usage", `nothing matches ${filters.join(" ") || where} among ${count(all.length, "test")}`, {
    hint: nearest ? `did you mean --tag ${nearest}?` : "see their names and tags with `snapref run --list`",
  });
}

/**
 * Loads the tests that this command should run. It is an error to match none, but not for a shard to get none.
 * `lastReport` is for a caller that has already read it.
 */
export async function selectTests(project: Project, loader: Loader, lastReport?: Report): Promise<Selection> {
  const report = project.lastFailed ? (lastReport ?? (await finishedReport(project))) : undefined;
  const failures = report && failuresIn(report, project);
  const files =
    failures && listOf(project.given.paths).length === 0
      ? [...new Set(failures.map(({ file }) => file))].filter((file) => existsSync(file))
      : await loader.discover();
  const all = await loader.tests(files);
  const [empty] = all.length === 0 && files.length > 0 && !failures ? emptyProjects(all, project) : [];
  if (empty) throw new SnaprefError("usage", empty);
  const matching = filterTests(all, project);
  if (matching.length === 0 && failures?.length !== 0) throw nothingMatched(all, project);

  const durations = await statedDurations(project);
  if (failures) {
    // The last run was one shard's already, so its failures are not split again.
    const failed = new Set(failures.map(testId));
    // A file that was invalid had no rows, tests or projects yet.
    const tests = matching.filter(
      ({ file, info }) =>
        failed.has(testId({ ...info, file })) ||
        failed.has(file) ||
        (!info.hash && failures.some((other) => other.file === file)),
    );
    if (failures.length === 0) return { tests, durations, notices: ["nothing failed in the last run"] };
    const message = `the last run left ${count(failures.length, "test")} to run again, but this command selects none of them`;
    return { tests, durations, warnings: tests.length === 0 ? [message] : undefined };
  }
  const warnings = await unmatchedWarnings(all, project);
  // The whole suite is split first, so shards agree even if their records or last failures differ.
  const share = project.shard === undefined ? { tests: matching } : shareOf(project.shard, matching, durations);
  const isNarrowed = project.changed !== undefined && project.changed !== false && !project.lastFailed;
  const reached =
    isNarrowed && (await (await import("../impact/select/select.ts")).reachedTests(share.tests, all, project, loader));
  return { ...share, durations, warnings, ...reached };
}

function shareOf(given: string, matching: Test[], durations: Durations | undefined): Selection {
  const shard = parseShard(given);
  const durationOf = ({ playbook, info }: Test): number | undefined =>
    playbook && playbook.skip === undefined ? durations?.get(info.id) : 0;
  const shards = splitTests(matching, shard.total, durationOf, locksOf);
  const split = hashOf(matching.map((test) => [test.info.id, shards.get(test)])).slice(0, 16);
  return {
    tests: matching.filter((test) => shards.get(test) === shard.index),
    shard: { ...shard, split },
  };
}
