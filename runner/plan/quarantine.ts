import path from "node:path";
import { isInside } from "../../base/index.ts";
import type { TestResult } from "../../reporters/index.ts";
import type { Project, QuarantineEntry } from "../../project/index.ts";
import { splitRow } from "./discovery.ts";
import type { Test } from "./suite.ts";

/** `folder` is the config's. */
export function covers(entry: QuarantineEntry, { file, info }: Test, folder: string): boolean {
  const place = splitRow(path.resolve(folder, entry.test));
  return entry.test === info.name || (isInside(place.file, file) && (place.row ?? info.row) === info.row);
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
