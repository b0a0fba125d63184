// A filter with a slip in it leaves tests out, and the rest still pass.
import { existsSync } from "node:fs";
import path from "node:path";
import { isInside, listOf, nearestName, shownPath } from "../../base/index.ts";
import { PLAYBOOK_EXTENSION } from "../../dsl/index.ts";
import { chosenProjects, type Project } from "../../project/index.ts";
import { discoverPlaybooks } from "./discovery.ts";
import { isWholeFile, readPlace, testsAt } from "./place.ts";
import { covers } from "./quarantine.ts";
import type { Test } from "./suite.ts";

/** Warnings for each path, tag and quarantine entry that matches none of `tests`, which are all that the paths gave. */
export async function unmatchedWarnings(tests: Test[], project: Project): Promise<string[]> {
  // Nobody can tell the tags, names and rows of an invalid file, and the run fails anyway.
  if (tests.some(({ playbook }) => !playbook)) return [];
  const isWholeSuite = listOf(project.given.paths).length === 0 && listOf(project.project).length === 0;
  return [
    ...(await unmatchedPaths(tests, project)),
    // The config's tags are meant for the whole suite.
    ...unmatchedTags(tests, listOf(isWholeSuite ? project.tag : project.given.tag)),
    ...unmatchedQuarantine(tests, project, isWholeSuite),
    ...(listOf(project.given.paths).length === 0 ? emptyProjects(tests, project) : []),
  ];
}

async function unmatchedPaths(tests: Test[], project: Project): Promise<string[]> {
  const warnings: string[] = [];
  // A single path that matches nothing is an error already.
  for (const given of project.paths.length > 1 ? project.paths : []) {
    const place = readPlace(given);
    const matches = isWholeFile(place)
      ? (await discoverPlaybooks({ ...project, paths: [given] })).length > 0
      : testsAt(place, tests).length > 0;
    if (!matches) warnings.push(`${shownPath(project.cwd, given)} matches no test`);
  }
  return warnings;
}

export function emptyProjects(tests: Test[], config: Project): string[] {
  return chosenProjects(config)
    .filter((project) => project !== config && !tests.some((test) => test.project === project))
    .map(({ projectName }) => `the project ${projectName} has no tests: check its paths, tag and grep`);
}

function unmatchedTags(tests: Test[], wanted: string[]): string[] {
  const known = new Set(tests.flatMap(({ info }) => info.tags));
  return wanted
    .map((tag) => tag.replace(/^!/, ""))
    .filter((tag) => !known.has(tag))
    .map((tag) => {
      const nearest = nearestName(tag, known);
      return `no test has the tag ${tag}${nearest ? `: did you mean ${nearest}?` : ""}`;
    });
}

function unmatchedQuarantine(tests: Test[], project: Project, isWholeSuite: boolean): string[] {
  const { quarantine = [], folder } = project;
  return quarantine
    .filter((entry) => !tests.some((test) => covers(entry, test, folder)))
    .filter((entry) => {
      // In a part of the suite, an entry may be for a test that was not loaded.
      const { file, project: under } = readPlace(path.resolve(folder, entry.test));
      if (under !== undefined && !tests.some(({ info }) => info.project === under)) return isWholeSuite;
      const isGone = PLAYBOOK_EXTENSION.test(file) && !existsSync(file) && entry.test.includes("/");
      return isWholeSuite || isGone || tests.some((test) => isInside(file, test.file));
    })
    .map(({ test }) => `the quarantine entry ${test} matches no test: correct it or remove it`);
}
