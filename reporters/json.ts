import { VERSION, writeWhole } from "../base/index.ts";
import { REPORT_FORMAT, REPORT_VERSION } from "./events.ts";
import type { Counts, Report, Reporter, RunInfo, RunOutcome, TestResult } from "./events.ts";
import type { OutputFolder } from "./output-folder.ts";
import { countIn } from "./results.ts";

export const REPORT_FILE = "report.json";

export function noCounts(): Counts {
  return { passed: 0, failed: 0, flaky: 0, skipped: 0, invalid: 0, quarantined: 0, not_run: 0 };
}

// By code unit, not by locale: every machine must give the same order.
function inReportOrder(a: TestResult, b: TestResult): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  const byNumber = (key: "line" | "row" | "repeat"): number => (a[key] ?? 0) - (b[key] ?? 0);
  const byId = a.id === b.id ? 0 : a.id < b.id ? -1 : 1;
  return byNumber("line") || byNumber("row") || byId || byNumber("repeat");
}

export function buildReport(run: RunInfo, outcome: RunOutcome, tests: readonly TestResult[]): Report {
  const counts = { ...noCounts(), not_run: Math.max(0, run.planned - tests.length) };
  for (const test of tests) countIn(counts, test);
  const endedAt = outcome.ended_at ?? new Date().toISOString();
  return {
    format: REPORT_FORMAT,
    version: REPORT_VERSION,
    build_version: VERSION,
    ...run,
    ...outcome,
    ended_at: endedAt,
    duration_ms: Math.max(0, Date.parse(endedAt) - Date.parse(run.started_at)),
    counts,
    tests: tests.toSorted(inReportOrder),
  };
}

export function jsonReporter(output: OutputFolder): Reporter {
  const file = output.claim(REPORT_FILE, `"${REPORT_FORMAT}"`);
  return {
    // One test a line: half the size of indented JSON, and still fit for grep and diff.
    onRunEnd({ tests, ...run }) {
      const lines = tests.map((test) => JSON.stringify(test)).join(",\n");
      writeWhole(file, `${JSON.stringify(run).slice(0, -1)},"tests":[\n${lines}\n]}\n`);
    },
  };
}
