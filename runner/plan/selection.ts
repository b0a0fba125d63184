import { existsSync } from "node:fs";
import {
  count,
  hashOf,
  isInside,
  listOf,
  matchWithin,
  nearestName,
  shownPath,
  SnaprefError,
} from "../../base/index.ts";
import { grepPattern, parseShard, type Project } from "../../project/index.ts";
import type { RunInfo } from "../../reporters/index.ts";
import { splitRow } from "./discovery.ts";
import { type Durations, lastFailures, statedDurations } from "./history.ts";
import { splitTests } from "./shards.ts";
import type { Loader, Test } from "./suite.ts";
import { unmatchedWarnings } from "./unmatched.ts";

const GREP_MS = 3000;

export interface Selection {
  tests: Test[];
  shard?: RunInfo["shard"];
  durations?: Durations;
  /** About paths, tags and quarantine entries that match nothing. */
  warnings?: string[];
}

function hasWantedTags(tags: string[], wanted: string[]): boolean {
  const needed = wanted.filter((tag) => !tag.startsWith("!"));
  if (tags.some((tag) => wanted.includes(`!${tag}`))) return false;
  return needed.length === 0 || needed.some((tag) => tags.includes(tag));
}

/** Applies `file#row` paths, `--grep` and `--tag`. An invalid file stays, as nobody can tell whether it would match. */
export function filterTests(tests: Test[], { paths, grep, tag }: Pick<Project, "paths" | "grep" | "tag">): Test[] {
  const places = paths.map(splitRow);
  const rows = places.filter(({ row }) => row !== undefined);
  const isNamed = ({ file, info }: Test): boolean =>
    !rows.some((place) => place.file === file) ||
    places.some((place) => isInside(place.file, file) && (place.row ?? info.row) === info.row);
  const isGrepped = grepped(tests, grep);
  return tests.filter(
    (test) => !test.playbook || (isNamed(test) && isGrepped.has(test) && hasWantedTags(test.info.tags, listOf(tag))),
  );
}

function grepped(tests: Test[], grep: Project["grep"]): Set<Test> {
  if (grep === undefined) return new Set(tests);
  const pattern = grepPattern(grep);
  try {
    return new Set(matchWithin(GREP_MS, () => tests.filter(({ info }) => pattern.test(info.name))));
  } catch (thrown) {
    const { message, details } = SnaprefError.from(thrown);
    throw new SnaprefError("usage", `--grep: ${message}`, details);
  }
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

/** Loads the tests that this command should run. It is an error to match none, but not for a shard to get none. */
export async function selectTests(project: Project, loader: Loader): Promise<Selection> {
  const failures = project.lastFailed ? await lastFailures(project) : undefined;
  const files =
    failures && listOf(project.given.paths).length === 0
      ? [...new Set(failures.map(({ file }) => file))].filter((file) => existsSync(file))
      : await loader.discover();
  const all = await loader.tests(files);
  const matching = filterTests(all, project);
  if (matching.length === 0 && failures?.length !== 0) throw nothingMatched(all, project);

  const durations = await statedDurations(project);
  if (failures) {
    // The last run was one shard's already, so its failures are not split again.
    const failed = new Set(failures.map(({ file, row }) => `${row ?? ""}#${file}`));
    const tests = matching.filter(({ file, info }) => failed.has(`${info.row}#${file}`) || failed.has(`#${file}`));
    return { tests, durations };
  }
  const warnings = await unmatchedWarnings(all, project);
  if (project.shard === undefined) return { tests: matching, durations, warnings };
  const shard = parseShard(project.shard);
  const durationOf = ({ playbook, info }: Test): number | undefined =>
    playbook && playbook.skip === undefined ? durations?.get(info.id) : 0;
  const shards = splitTests(matching, shard.total, durationOf);
  const split = hashOf(matching.map((test) => [test.info.id, shards.get(test)])).slice(0, 16);
  return {
    tests: matching.filter((test) => shards.get(test) === shard.index),
    shard: { ...shard, split },
    durations,
    warnings,
  };
}
