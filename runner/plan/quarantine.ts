import path from "node:path";

import type { TestResult } from "../../reporters/index.ts";
import type { Project, QuarantineEntry } from "../../project/index.ts";
import { readPlace, testsAt } from "./place.ts";
import type { Test } from "./suite.ts";

/** `folder` is the config's. */
export function covers(entry: QuarantineEntry, test: Test, folder: string): boolean {
  const place = readPlace(path.resolve(folder, entry.test));
  // A line would come to mean another test as the file changes.
  return entry.test === test.info.name || (place.line === undefined && testsAt(place, [test]).length > 0);
}

/** The config's quarantine as it stands today. An entry past its last day covers nothing, and is warned about. */
export function readQuarantine(project: Project): { warnings: string[]; of(test: Test): TestResult["quarantine"] } {
  const today = new Date().toISOString().slice(0, 10);
  const entries = project.quarantine ?? [];
  return {
    warnings: entries
      .filter(({ until }) => until < today)
      .map(({ test, until }) => `the quarantine of ${test} ended on ${until}, so its failures count again`),
    of(test) {
      const entry = entries.find((candidate) => candidate.until >= today && covers(candidate, test, project.folder));
      return entry && { reason: entry.reason, until: entry.until };
    },
  };
}
