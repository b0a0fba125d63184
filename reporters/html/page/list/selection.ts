import type { TestResult } from "../../../events.ts";
import { type Verdict, verdictOf, VERDICTS } from "../../../results.ts";
import { searchFor } from "./search.ts";

export interface Filter {
  search: string;
  /** A verdict, or `all`. */
  status: string;
  /** Empty for every project. */
  project: string;
  order: string;
}

type Compare = (a: TestResult, b: TestResult) => number;

const worstFirst: Compare = (a, b) => VERDICTS.indexOf(verdictOf(a)) - VERDICTS.indexOf(verdictOf(b));

export const ORDERS: { name: string; label: string; compare: Compare }[] = [
  { name: "", label: "Failures first", compare: worstFirst },
  { name: "slowest", label: "Slowest first", compare: (a, b) => b.duration_ms - a.duration_ms },
  { name: "file", label: "By file", compare: () => 0 },
];

export interface Selection {
  tests: TestResult[];
  /** How many tests each status would show, with the rest of the filter as it is. */
  counts: Partial<Record<Verdict | "all", number>>;
}

export function selectTests(all: TestResult[], { search, status, project, order }: Filter): Selection {
  const found = all.filter((test) => !project || test.project === project).filter(searchFor(search));
  const counts: Selection["counts"] = { all: found.length };
  for (const verdict of found.map(verdictOf)) counts[verdict] = (counts[verdict] ?? 0) + 1;
  const tests = found.filter((test) => status === "all" || verdictOf(test) === status);
  return { tests: tests.sort(ORDERS.find(({ name }) => name === order)?.compare ?? worstFirst), counts };
}
