// Selecting tests by their path, name and tags.
import { listOf, matchWithin, SnaprefError } from "../../base/index.ts";
import { grepPattern, type Project } from "../../project/index.ts";
import { isWholeFile, readPlace, testsAt } from "./place.ts";
import type { Test } from "./suite.ts";

const GREP_MS = 3000;

function hasWantedTags(tags: string[], wanted: string[]): boolean {
  const needed = wanted.filter((tag) => !tag.startsWith("!"));
  if (tags.some((tag) => wanted.includes(`!${tag}`))) return false;
  return needed.length === 0 || needed.some((tag) => tags.includes(tag));
}

/** Applies paths that name a part of a file, `--grep` and `--tag`. An invalid file stays, as nobody can tell whether it would match. */
export function filterTests(
  tests: Test[],
  { paths = [], grep, tag }: Pick<Project, "grep" | "tag"> & { paths?: string[] },
): Test[] {
  const places = paths.map(readPlace);
  const partly = new Set(places.filter((place) => !isWholeFile(place)).map(({ file }) => file));
  const candidates = tests.filter(({ file }) => partly.has(file));
  const named = new Set(places.flatMap((place) => testsAt(place, candidates)));
  const isNamed = (test: Test): boolean => !partly.has(test.file) || named.has(test);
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
