import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { TestResult } from "../../../events.ts";
import { verdictOf } from "../../../results.ts";
import { Mark, TestBadges, Time } from "../parts/badges.tsx";
import { Icon } from "../parts/icon.tsx";
import { useShortcuts } from "../parts/keys.ts";
import { ThemeButton } from "../parts/theme.tsx";
import { nameOf, placeOfTest } from "./words.ts";

interface TestHeaderProps {
  test: TestResult;
  /** The addresses of the list, and of the tests around this one in it. */
  list: string;
  previous?: string;
  next?: string;
}

export function TestHeader({ test, list, previous, next }: TestHeaderProps): VNode {
  const go = (href: string | undefined) => () => href && location.assign(href);
  useShortcuts({ Escape: go(list), k: go(previous), j: go(next) });
  useLayoutEffect(() => {
    const { title } = document;
    document.title = `${nameOf(test)} · ${title}`;
    return () => void (document.title = title);
  }, [test]);
  return (
    <header class="test-header">
      <a class="button" href={list} title="All tests (Escape)" aria-keyshortcuts="Escape">
        <Icon name="left" />
        Tests
      </a>
      <div class="test-name grows">
        <h1>
          <Mark kind={verdictOf(test)} />
          {nameOf(test)}
        </h1>
        <span class="path">{placeOfTest(test)}</span>
        <TestBadges test={test} />
        {test.attempts.length > 0 && <Time ms={test.duration_ms} />}
      </div>
      <nav class="bar" aria-label="Other tests">
        {previous && (
          <a class="button square" href={previous} aria-label="Previous test" title="Previous test (k)">
            <Icon name="up" />
          </a>
        )}
        {next && (
          <a class="button square" href={next} aria-label="Next test" title="Next test (j)">
            <Icon name="down" />
          </a>
        )}
      </nav>
      <ThemeButton />
    </header>
  );
}
