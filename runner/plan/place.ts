// A path that may go on to name some of a file's tests, as a test's id or an error's position does.
import { existsSync } from "node:fs";
import { isInside } from "../../base/index.ts";
import type { Test } from "./suite.ts";

const WITH_PARTS = /^(.+?\.\w+)(?::(\d+)(?::\d+)?|(?:::([^#@/\\]+))?(?:#(\d+))?(?:@([^/\\]+))?)$/s;

export interface Place {
  /** A file, a folder or a glob. */
  file: string;
  line?: number;
  entry?: string;
  row?: number;
  project?: string;
}

/** Reads `cart.yaml:12`, or `cart.yaml::adds-an-item#2@phone` with any of its parts. A file of that name comes first. */
export function readPlace(given: string): Place {
  const [, file = given, line, entry, row, project] = WITH_PARTS.exec(given) ?? [];
  if (file === given || existsSync(given)) return { file: given };
  const numberOf = (digits: string | undefined): number | undefined =>
    digits === undefined ? undefined : Number(digits);
  return { file, line: numberOf(line), entry, row: numberOf(row), project };
}

export const isWholeFile = ({ line, entry, row, project }: Place): boolean =>
  (line ?? entry ?? row ?? project) === undefined;

/** Those of `tests` that a place names. A line that is in none of a file's `tests` is shared by them all. */
export function testsAt({ file, line, entry, row, project }: Place, tests: Test[]): Test[] {
  const named = tests.filter(
    ({ file: own, info }) =>
      isInside(file, own) &&
      (entry ?? info.entry) === info.entry &&
      (row ?? info.row) === info.row &&
      (project ?? info.project) === info.project,
  );
  if (line === undefined) return named;
  const around = named.filter(
    ({ playbook }) => playbook?.entry && playbook.entry.line <= line && line <= playbook.entry.lastLine,
  );
  return around.length > 0 ? around : named;
}

/** The file or folder that a path names, or for a glob the folder that it searches. */
export function searchedPlace(given: string): string {
  return readPlace(given).file.replace(/[/\\][^/\\]*[*?{].*$/s, "");
}
