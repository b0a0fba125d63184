import { type Address, searchFor } from "../../../reporters/html/page/index.ts";
import type { ListedTest } from "../../protocol.ts";
import type { Standings } from "../state/server.ts";
import { hasFailed, outcomeOf } from "./condition.tsx";

export const NO_FILTER = { q: "", status: "", tag: "", project: "" } satisfies Address;

export const isFiltered = (address: Address): boolean =>
  Object.keys(NO_FILTER).some((key) => address[key as keyof Address]);

export const STATUSES: { name: string; label: string; holds: (test: ListedTest, standings: Standings) => boolean }[] = [
  { name: "", label: "All", holds: () => true },
  { name: "failed", label: "Failed", holds: hasFailed },
  { name: "passed", label: "Passed", holds: (...of) => ["passed", "flaky", "resumed"].includes(outcomeOf(...of)) },
  { name: "not_run", label: "Not run", holds: (...of) => ["not_run", "skipped"].includes(outcomeOf(...of)) },
];

/** The tests that the search, the tag and the project leave. */
export function findTests(tests: ListedTest[], { q = "", tag, project }: Address): ListedTest[] {
  const isFound = searchFor(q);
  return tests.filter(
    (test) =>
      (!tag || test.tags.includes(tag)) &&
      (!project || test.project === project) &&
      (!q || isFound({ ...test, attempts: [] })),
  );
}

export function withStatus(tests: ListedTest[], status: string | undefined, standings: Standings): ListedTest[] {
  const wanted = status && STATUSES.find(({ name }) => name === status);
  return wanted ? tests.filter((test) => wanted.holds(test, standings)) : tests;
}
