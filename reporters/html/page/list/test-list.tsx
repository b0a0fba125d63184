import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../../../../base/index.ts";
import type { TestResult } from "../../../events.ts";
import { verdictOf } from "../../../results.ts";
import { placeAfter } from "../parts/choices.tsx";
import { TestRow } from "./test-row.tsx";

const PAGE_SIZE = 100;
/** Later failures get one line each, so that a run in which everything failed can still be read. */
const MOST_IN_FULL = 10;

interface TestListProps {
  tests: TestResult[];
  /** How many tests there are before filtering. */
  total: number;
  /** The test that the reader comes back from. It gets the focus. */
  returnTo?: TestResult;
  linkTo: (test: TestResult) => string;
  showWarnings: boolean;
}

const linksIn = (list: Element | null): HTMLElement[] => [...(list?.querySelectorAll<HTMLElement>(".test-link") ?? [])];

export function TestList({ tests, total, returnTo, linkTo, showWarnings }: TestListProps): VNode {
  const list = useRef<HTMLUListElement>(null);
  // The row to go on from: the list reaches a page beyond it.
  const [resume, setResume] = useState({ tests, at: returnTo ? tests.indexOf(returnTo) : -1 });
  const at = resume.tests === tests ? resume.at : -1;
  useLayoutEffect(() => linksIn(list.current)[at]?.focus(), [resume]);

  function moveByKey(event: KeyboardEvent): void {
    const links = linksIn(list.current);
    const from = links.findIndex((link) => link === event.target);
    if (from >= 0) links[placeAfter(event, from, links.length) ?? -1]?.focus();
  }
  const shown = tests.slice(0, Math.max(0, at) + PAGE_SIZE);
  const inFull = shown.filter((test) => ["failed", "invalid"].includes(verdictOf(test))).slice(0, MOST_IN_FULL);
  return (
    <>
      {shown.length > 0 && (
        <ul class="tests" aria-label="Tests" ref={list} onKeyDown={moveByKey}>
          {shown.map((test) => (
            <TestRow test={test} href={linkTo(test)} inFull={inFull.includes(test)} showWarnings={showWarnings} />
          ))}
        </ul>
      )}
      <div class={shown.length > 0 ? "bar" : "empty no-match"}>
        <p role="status" class="soft grows">
          {shown.length > 0 ? `Showing ${shown.length} of ${count(total, "test")}` : "No test matches"}
        </p>
        {shown.length < tests.length && (
          <button onClick={() => setResume({ tests, at: shown.length })}>Show more</button>
        )}
      </div>
    </>
  );
}
