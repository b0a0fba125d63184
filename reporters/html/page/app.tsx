import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Report, TestResult } from "../../events.ts";
import { hrefOf, placeIn, testAt, useAddress, withTest } from "./address.ts";
import { selectTests } from "./list/selection.ts";
import { RunNotices, Summary } from "./list/summary.tsx";
import { TestList } from "./list/test-list.tsx";
import { Toolbar } from "./list/toolbar.tsx";
import { TestHeader } from "./test/test-header.tsx";
import { TestView } from "./test/test-view.tsx";

/** The list of a run's tests, or the one test that the address names. */
export function App({ report }: { report: Report }): VNode {
  const [address, change] = useAddress();
  const { q: search = "", status = "all", order = "", project = "" } = address;
  const filter = { search, status, order, project };
  const selection = useMemo(() => selectTests(report.tests, filter), [report, search, status, order, project]);
  const test = testAt(address, report.tests);
  const lastOpen = useRef<TestResult | undefined>(undefined);
  const linkTo = (to: TestResult | undefined): string => hrefOf(withTest(address, to));

  if (test) {
    lastOpen.current = test;
    const at = selection.tests.indexOf(test);
    const [previous, next] = [at - 1, at + 1].map((place) => (at < 0 ? undefined : selection.tests[place]));
    return (
      <div class="test-page" key={report.tests.indexOf(test)}>
        <TestHeader
          test={test}
          list={linkTo(undefined)}
          previous={previous && linkTo(previous)}
          next={next && linkTo(next)}
        />
        <TestView test={test} {...placeIn(address, change)} />
      </div>
    );
  }
  return (
    <div class="list-page">
      <Summary report={report} />
      <main>
        {address.test && <p class="notice flaky">This report has no test {address.test}.</p>}
        <RunNotices report={report} />
        <Toolbar
          tests={report.tests}
          filter={filter}
          counts={selection.counts}
          onChange={(to) => {
            lastOpen.current = undefined;
            const { search: q, status: kind, ...rest } = to;
            change({ ...rest, q, status: kind === "all" ? "" : kind, test: "", step: "" });
          }}
        />
        <TestList
          tests={selection.tests}
          total={report.tests.length}
          returnTo={lastOpen.current}
          linkTo={linkTo}
          showWarnings={report.fail_on_warning === true}
        />
      </main>
    </div>
  );
}
